#ifndef TALLY_BASE_TD
#define TALLY_BASE_TD

include "mlir/IR/EnumAttr.td"
include "mlir/IR/OpBase.td"

def Tally_Dialect : Dialect {
  let name = "tally";
  let cppNamespace = "::tally";
  let summary = "Counters of a fixed width";
  let useDefaultTypePrinterParser = 1;
  let useDefaultAttributePrinterParser = 1;
}

def Tally_Counter : TypeDef<Tally_Dialect, "Counter"> {
  let mnemonic = "counter";
  let summary = "counter";
  let description = "A counter that holds so many bits.";
  let parameters = (ins "unsigned":$bits);
  let assemblyFormat = "`<` $bits `>`";
}

def Tally_Overflow : I32EnumAttr<"Overflow", "what a full counter does", [
    I32EnumAttrCase<"Wrap", 0, "wrap">,
    I32EnumAttrCase<"Saturate", 1, "saturate">]> {
  let cppNamespace = "::tally";
}

#endif
