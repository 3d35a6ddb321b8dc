include "amendments.inc"
include "mlir/Dialect/EmitC/IR/EmitC.td"

defvar Value = AnyTypeOf<[EmitCType, EmitC_LValueType]>;

def : Drop<["emitc.apply"]>;
foreach name = ["add", "div", "mul", "rem", "sub"] in
  def EmitC_ # name # _assign : EmitC_Op<name # "_assign"> {
    let arguments = EmitC_AssignOp.arguments;
    let assemblyFormat = EmitC_AssignOp.assemblyFormat;
    let hasVerifier = 1;
  }
foreach name = ["post_decrement", "post_increment", "pre_decrement", "pre_increment"] in
  def EmitC_ # name : EmitC_Op<name, [CExpressionInterface, TypesMatchWith<"input and result reference the same type",
      "operand", "result", "::llvm::cast<LValueType>($_self).getValueType()">]> {
    let arguments = (ins EmitC_LValueType:$operand);
    let results = (outs EmitCType:$result);
    let assemblyFormat = "$operand attr-dict `:` type($operand)";
  }
def EmitC_MemberCallOpaqueOp : EmitC_Op<"member_call_opaque", [CExpressionInterface]> {
  let arguments = (ins EmitCType:$receiver, StrAttr:$callee, OptionalAttr<ArrayAttr>:$args,
    OptionalAttr<ArrayAttr>:$template_args, Variadic<Value>:$arg_operands);
  let results = (outs Variadic<EmitCType>);
  let assemblyFormat = [{$receiver $callee `(` $arg_operands `)` prop-dict attr-dict
    `:` type($receiver) `,` functional-type($arg_operands, results)}];
  let hasVerifier = 1;
}

def : Amend<["emitc.dereference", "emitc.get_field", "emitc.get_global", "emitc.literal", "emitc.member",
    "emitc.member_of_ptr", "emitc.subscript"]> {
  let addTraits = [CExpressionInterface];
}
def : Amend<["emitc.expression"]> { let setResults = (outs Value:$result); }
def : Amend<["emitc.yield"]> { let setArguments = (ins Optional<Value>:$result); }
def : Amend<["emitc.member"]> {
  let setArguments = (ins AnyTypeOf<[EmitC_OpaqueType, EmitC_LValueOf<[EmitC_OpaqueType]>]>:$operand);
  let results = (outs Value);
  let hasVerifier = 1;
}
def : Amend<["emitc.call_opaque"]> { let setArguments = (ins Variadic<Value>:$operands); }
def : Respell<["emitc.call_opaque"], "attr-dict", "prop-dict attr-dict">;
def : Respell<["emitc.call"], "attr-dict",
  "(`arg_attrs` `=` $arg_attrs^)? (`,` `res_attrs` `=` $res_attrs^)? attr-dict">;
def : Amend<["emitc.cast"]> { let setArguments = (ins UnitAttr:$pure); }
def : Respell<["emitc.cast"], "attr-dict", "(`pure` $pure^)? attr-dict">;

def ClassTypeAttr : I32EnumAttr<"ClassType", "C++ aggregate type keyword",
    [I32EnumAttrCase<"class_", 0, "class">, I32EnumAttrCase<"struct_", 1, "struct">, I32EnumAttrCase<"union_", 2, "union">]> {
  let cppNamespace = "::mlir::emitc";
}
def : Amend<["emitc.class"]> { let setArguments = (ins DefaultValuedAttr<ClassTypeAttr, "ClassType::class_">:$class_type); }
def : Respell<["emitc.class"], "(`final`", "($class_type^)? (`final`">;
def : Amend<["emitc.class", "emitc.field", "emitc.func", "emitc.global"]> {
  let setArguments = (ins OptionalAttr<StrAttr>:$sym_visibility);
}
def : Respell<["emitc.class", "emitc.field", "emitc.global"], "$sym_name", "($sym_visibility^)? $sym_name">;
