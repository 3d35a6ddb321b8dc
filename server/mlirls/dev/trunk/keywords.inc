// Short ways to write enums whose cases are keywords.

#ifndef MLIRLS_KEYWORDS
#define MLIRLS_KEYWORDS

include "amendments.inc"
include "mlir/IR/EnumAttr.td"

class CasesFrom<int first, list<string> words> {
  list<I32EnumAttrCase> cases = !foreach(at, !range(words), I32EnumAttrCase<words[at], !add(first, at)>);
}

class KeywordEnum<Dialect owner, string name, string summary, list<string> words, int first = 0>
    : I32EnumAttr<name, summary, CasesFrom<first, words>.cases> {
  let genSpecializedAttr = 0;
  let cppNamespace = owner.cppNamespace;
}

class FlagEnum<Dialect owner, string name, string summary, list<string> words, list<int> values>
    : I32BitEnumAttr<name, summary, !foreach(at, !range(words), I32BitEnumAttrCase<words[at], values[at]>)> {
  let genSpecializedAttr = 0;
  let cppNamespace = owner.cppNamespace;
}

// `#dialect.name<case>`.
class KeywordAttr<Dialect owner, EnumInfo cases, string name> : EnumAttr<owner, cases, name> {
  let assemblyFormat = "`<` $value `>`";
}

// For attributes that were written `#dialect<name case>`.
class BracketCase<list<string> targets> : Amend<targets> {
  let assemblyFormat = "`<` $value `>`";
}

// For attributes that an op goes on writing as a bare case.
class BareCase<list<string> targets, string name> : Respell<targets, "$" # name, "enum($" # name # ")">;

class AppendCases<EnumInfo target, int first, list<string> words> : Amend<[!cast<string>(target)]> {
  list<EnumCase> enumerants = !listconcat(target.enumerants, CasesFrom<first, words>.cases);
}

class CaseIsOneOf<list<string> words, list<int> values> : AttrConstraint<
    CPred<"::llvm::is_contained({" # !interleave(values, ", ") # "}, $_self.getValue())">,
    "whose value is one of {" # !interleave(words, ", ") # "}">;

#endif
