// The ops of x86vector and amx, under new names.

include "amendments.inc"
include "mlir/Dialect/AMX/AMX.td"
include "mlir/Dialect/X86Vector/X86Vector.td"

def X86_Dialect : Dialect {
  let name = "x86";
  let cppNamespace = "::mlir::x86";
  let useDefaultTypePrinterParser = 1;
}

def : Amend<["x86vector.*"]> { Dialect opDialect = X86_Dialect; }

defvar Elements = [F32, F16, BF16, I32, I8, F8E4M3FN, F8E5M2];
def TileType : TypeDef<X86_Dialect, "AMXTile", [ShapedTypeInterface, ValueSemantics]> {
  let mnemonic = "amx.tile";
  let parameters = (ins ArrayRefParameter<"int64_t">:$shape, AnyTypeOf<Elements>:$elementType);
  let hasCustomAssemblyFormat = 1;
}

class TileOf<list<Type> elements>
    : ShapedContainerType<elements, And<[TileType.predicate, HasAnyRankOfPred<[2]>]>, "tile", "::mlir::x86::AMXTileType">;
defvar AnyTile = TileOf<Elements>;
defvar FloatTile = TileOf<[F16, BF16, F8E4M3FN, F8E5M2]>;

class TileOp<string name, dag takes, dag gives> : Amend<["amx." # name]> {
  Dialect opDialect = X86_Dialect;
  let opName = "amx." # name;
  let setArguments = takes;
  let setResults = gives;
}
def : TileOp<"tile_zero", (ins), (outs AnyTile:$res)>;
def : TileOp<"tile_load", (ins), (outs AnyTile:$res)>;
def : TileOp<"tile_store", (ins AnyTile:$val), (outs)>;
def : TileOp<"tile_mulf", (ins FloatTile:$lhs, FloatTile:$rhs, TileOf<[F32]>:$acc), (outs TileOf<[F32]>:$res)>;
def : TileOp<"tile_muli", (ins TileOf<[I8]>:$lhs, TileOf<[I8]>:$rhs, TileOf<[I32]>:$acc), (outs TileOf<[I32]>:$res)>;

def WideDotOp : Op<X86_Dialect, "avx10.dot.i8", [AllTypesMatch<["a", "b"]>, AllTypesMatch<["w", "dst"]>]> {
  defvar Words = VectorOfLengthAndType<[16], [I32]>;
  defvar Bytes = VectorOfLengthAndType<[64], [I8]>;
  let arguments = (ins Words:$w, Bytes:$a, Bytes:$b);
  let results = (outs Words:$dst);
  let assemblyFormat = DotInt8Op.assemblyFormat;
}
