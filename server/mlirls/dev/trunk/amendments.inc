// How the overlay says what trunk has changed in the last release's `.td` files. trunk_overlay.py applies these to
// TableGen's records, in the order of their lines.
//
// A name is an op's ("arith.addf"), a type's or an attribute's with its sigil ("!llvm.ptr", "#gpu.dim"), or any
// record's ("SPIRV_Scalar"), and may have `*` in it. An op, type or attribute that the overlay defines needs no
// amendment: it takes the place of one with the same name.

#ifndef MLIRLS_AMENDMENTS
#define MLIRLS_AMENDMENTS

include "mlir/IR/OpBase.td"

class Amendment<list<string> targets> {
  list<string> names = targets;
}

// Each field that is set here, or declared in the body, takes the place of the definition's own.
class Amend<list<string> targets> : Amendment<targets> {
  string assemblyFormat = ?;
  // Formats that the op had at some commit since the release. They are read too.
  list<string> otherFormats = ?;
  bit hasCustomAssemblyFormat = ?;
  bit hasVerifier = ?;
  bit genVerifyDecl = ?;
  string opName = ?;
  string mnemonic = ?;
  dag arguments = ?;
  dag results = ?;
  dag regions = ?;
  dag parameters = ?;

  // Entries that take the place of those with the same names, or else go last.
  dag setArguments = ?;
  dag setResults = ?;
  dag setParameters = ?;
  // Arguments, results or parameters, by name.
  list<string> dropParts = ?;
  list<Trait> addTraits = ?;
  // By the name of the record, the trait or the interface, or by a part of the summary.
  list<string> dropTraits = ?;
}

// Changes a part of the format. Space counts as one blank.
class Respell<list<string> targets, string before, string after> : Amendment<targets> {
  string old = before;
  string new = after;
}

// Changes a part of the summary, which is in the words of errors, in each of the records that has it.
class Reword<list<string> targets, string before, string after> : Amendment<targets> {
  string old = before;
  string new = after;
}

// Puts another type constraint, attribute constraint or enum in a record's place, wherever that is used.
class Replace<string target, string replacement> : Amendment<[target]> {
  string with = replacement;
}

class Drop<list<string> targets> : Amendment<targets>;

class DropDialect : Amendment<[]>;

// What follows holds in every dialect, and is applied before a dialect's own amendments.

// The builtin `token` type. Only ops with these traits may give or take one, so `AnyType` needs no new predicate.
def Token : Type<CPred<"::llvm::isa<::mlir::TokenType>($_self)">, "token", "::mlir::TokenType">,
            BuildableType<"$_builder.getType<::mlir::TokenType>()">;
def TokenProducerTrait : NativeOpTrait<"TokenProducerTrait">;
def TokenConsumerTrait : NativeOpTrait<"TokenConsumerTrait">;
def : Reword<["*"], "any type", "any non-token type">;
def : Reword<["*"], "any non-token type attribute", "any type attribute">;

def F8E5M3FNU : Type<CPred<"::llvm::isa<::mlir::Float8E5M3FNUType>($_self)">, "f8E5M3FNU type">,
                BuildableType<"$_builder.getType<Float8E5M3FNUType>()">;

#endif
