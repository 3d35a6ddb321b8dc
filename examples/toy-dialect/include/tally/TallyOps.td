include "tally/TallyBase.td"

class Tally_Op<string mnemonic, list<Trait> traits = []> : Op<Tally_Dialect, mnemonic, traits>;

def Tally_NewOp : Tally_Op<"new"> {
  let summary = "Makes a counter";
  let description = [{
    Makes a counter that starts at `start`.
  }];
  let arguments = (ins ConfinedAttr<I64Attr, [IntNonNegative]>:$start);
  let results = (outs Tally_Counter:$counter);
  let assemblyFormat = "attr-dict `:` qualified(type($counter))";
}

def Tally_AddOp : Tally_Op<"add", [AllTypesMatch<["counter", "result"]>]> {
  let summary = "Adds to a counter";
  let description = [{
    Gives a counter that is `amount` further on.
  }];
  let arguments = (ins Tally_Counter:$counter, AnyTypeOf<[I8, I32]>:$amount, Tally_Overflow:$overflow);
  let results = (outs Tally_Counter:$result);
  let assemblyFormat = "$overflow $counter `,` $amount attr-dict `:` qualified(type($counter)) `,` type($amount)";
}

def Tally_ReadOp : Tally_Op<"read"> {
  let summary = "Gives a counter's value";
  let arguments = (ins Tally_Counter:$counter);
  let results = (outs Index:$value);
  let assemblyFormat = "$counter attr-dict `:` qualified(type($counter))";
}

// C++ would read this op, so mlirls checks only its generic form.
def Tally_ReportOp : Tally_Op<"report", [HasParent<"::mlir::func::FuncOp">]> {
  let summary = "Prints counters";
  let arguments = (ins Variadic<Tally_Counter>:$counters);
  let hasCustomAssemblyFormat = 1;
}
