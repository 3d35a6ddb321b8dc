include "amendments.inc"
include "mlir/Dialect/Linalg/IR/LinalgOps.td"
include "mlir/Dialect/Linalg/IR/LinalgRelayoutOps.td"
include "mlir/Dialect/Linalg/IR/LinalgStructuredOps.td"

// `linalg.elementwise` has taken the place of these.
def : Drop<!foreach(name, [
  "abs", "add", "ceil", "div", "div_unsigned", "erf", "exp", "floor", "log", "max", "min", "mul", "negf", "powf",
  "reciprocal", "round", "rsqrt", "select", "sqrt", "square", "sub", "tanh"], "linalg." # name)>;

class Functions<string name, list<string> words>
    : I32EnumAttr<name, "", !foreach(at, !range(words), I32EnumAttrCase<words[at], at>)> {
  let cppNamespace = "::mlir::linalg";
  let genSpecializedAttr = 0;
}
defvar unary = !foreach(each, UnaryFn.enumerants, each.symbol) #
    ["sin", "cos", "tan", "acos", "acosh", "asin", "asinh", "atan", "atanh", "log10", "log1p", "log2"];
def MoreUnaryFns : Functions<"UnaryFn", unary>;
def MoreElementwiseKinds : Functions<"ElementwiseKind",
    unary # !foreach(each, BinaryFn.enumerants # TernaryFn.enumerants, each.symbol)>;
def : Replace<"UnaryFn", "MoreUnaryFns">;
def : Replace<"ElementwiseKind", "MoreElementwiseKinds">;

// On memrefs, these have no result.
def : Amend<["linalg.pack", "linalg.unpack"]> {
  let setArguments = (ins TensorOrMemRef<[AnyType]>:$source, TensorOrMemRef<[AnyType]>:$dest);
  let results = (outs Optional<AnyRankedTensor>:$result);
  let dropTraits = ["result type matches type of dest"];
}

def : Amend<["linalg.contract"]> { let results = (outs Variadic<AnyRankedTensor>:$result_tensors); }

def ScaledContractOp : LinalgStructuredBase_Op<"scaled_contract", [AttrSizedOperandSegments]> {
  let arguments = ContractOp.arguments;
  let results = ContractOp.results;
  let regions = ContractOp.regions;
  let hasCustomAssemblyFormat = 1;
  let hasVerifier = 1;
}
