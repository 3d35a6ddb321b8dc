"""Ops that define, call and return from functions: their syntax, and the rules of `FunctionOpInterface`."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial

from mlirls.dialects.shared import dialect
from mlirls.dialects.shared.symbols import resolve
from mlirls.ir.attributes import ArrayAttr, DictionaryAttr, StringAttr, SymbolRefAttr, TypeAttr
from mlirls.ir.comparing import surely_differ
from mlirls.ir.problems import Code, Fix, Part, Problem, Remedy, Undecided
from mlirls.ir.tree import Argument, Region
from mlirls.ir.types import DialectType, FunctionType, Type, is_dialect_type
from mlirls.syntax.op_parser import OpParser
from mlirls.verify.view import Op

_NO_ATTRIBUTES = DictionaryAttr(())
_WITH_OWN_BODY_RULE = ("gpu.func", "spirv.func", "spirv.ARM.Graph", "wasmssa.func")


@dataclass(eq=False, repr=False)
class FunctionSignature:
    """As written. `arguments` is empty when the inputs have no names."""

    start: int
    arguments: list[Argument] = field(default_factory=list)
    inputs: list[Type] = field(default_factory=list)
    results: list[Type] = field(default_factory=list)
    input_attributes: list[DictionaryAttr] = field(default_factory=list)
    result_attributes: list[DictionaryAttr] = field(default_factory=list)
    is_variadic: bool = False

    @property
    def type(self) -> FunctionType:
        return FunctionType(tuple(self.inputs), tuple(self.results))


def optional_dictionary(p: OpParser) -> DictionaryAttr:
    return p.attribute_of_kind(DictionaryAttr) if p.at("{") else _NO_ATTRIBUTES


def read_visibility(p: OpParser) -> None:
    """An optional `public`, `private` or `nested`, as `sym_visibility`."""
    start = p.position
    if visibility := p.optional_keyword(("public", "private", "nested")):
        p.set("sym_visibility", StringAttr(visibility), start)


def read_signature(
    p: OpParser, allow_variadic: bool = False, result_type: Callable[[FunctionSignature], Type] | None = None
) -> FunctionSignature:
    """`(%a: type {attributes} loc(...), ...) -> (type {attributes})`, with all of the inputs named or none."""
    signature = FunctionSignature(p.position)

    def parameter() -> None:
        if signature.is_variadic:
            p.fail("variadic arguments must be in the end of the argument list")
        if allow_variadic and p.accept("..."):
            signature.is_variadic = True
            return
        if p.initial == "%":
            if signature.inputs and not signature.arguments:
                p.fail("expected type instead of SSA identifier")
            argument = p.argument()
            argument.type = p.colon_type()
            signature.arguments.append(argument)
            signature.inputs.append(argument.type)
        elif signature.arguments:
            p.fail("expected SSA identifier")
        else:
            signature.inputs.append(p.read_type())
        if p.initial in (",", ")"):
            signature.input_attributes.append(_NO_ATTRIBUTES)
        else:
            signature.input_attributes.append(optional_dictionary(p))
            p.optional_location()

    p.enclosed("(", parameter)
    if p.accept("->"):
        _read_results(p, signature, partial(result_type, signature) if result_type else p.read_type)
    return signature


def read_call_signature(p: OpParser) -> FunctionSignature:
    """`(type {attributes}, ...) -> (type {attributes}, ...)`."""
    signature = FunctionSignature(p.position)
    _read_attributed_types(p, signature.inputs, signature.input_attributes, p.read_type)
    if p.accept("->"):
        _read_results(p, signature, p.read_type)
    return signature


def _read_attributed_types(
    p: OpParser, types: list[Type], attributes: list[DictionaryAttr], read: Callable[[], Type]
) -> None:
    for type, dictionary in p.enclosed("(", lambda: (read(), optional_dictionary(p))):
        types.append(type)
        attributes.append(dictionary)


def _read_results(p: OpParser, signature: FunctionSignature, read: Callable[[], Type]) -> None:
    if p.at("("):
        _read_attributed_types(p, signature.results, signature.result_attributes, read)
    else:
        signature.results.append(read())
        signature.result_attributes.append(_NO_ATTRIBUTES)


def set_parameter_attributes(p: OpParser, signature: FunctionSignature) -> None:
    """`arg_attrs` and `res_attrs`, each only if it holds anything. Call it right after the signature."""
    for name, dictionaries in (("arg_attrs", signature.input_attributes), ("res_attrs", signature.result_attributes)):
        if dictionaries.count(_NO_ATTRIBUTES) < len(dictionaries):
            p.set(name, ArrayAttr(tuple(dictionaries)), signature.start)


def set_signature(p: OpParser, signature: FunctionSignature, type: Type | None = None) -> None:
    """`function_type`, by default the builtin one, and the parameters' attributes."""
    p.set("function_type", TypeAttr(type or signature.type), signature.start)
    set_parameter_attributes(p, signature)


def read_body(p: OpParser, arguments: Sequence[Argument]) -> Region:
    """Adds the body, which a declaration lacks."""
    start = p.position
    if not arguments and p.at("{"):
        saved = p.save()
        if p.accept("{") and p.accept("}"):
            p.fail("expected non-empty function body", start)
        p.restore(saved)
    return p.add_region(p.optional_region(arguments))


def read_function(
    p: OpParser, allow_variadic: bool = False, make_type: Callable[[FunctionSignature], Type] | None = None
) -> None:
    """The whole of an op that is written like `func.func`."""
    read_visibility(p)
    p.define_symbol()
    signature = read_signature(p, allow_variadic)
    set_signature(p, signature, make_type(signature) if make_type else None)
    start = p.position
    written = p.attr_dict(keyword=True)
    for name in ("sym_visibility", "sym_name", "function_type"):
        if name in written:
            message = "is an inferred attribute and should not be specified in the explicit attribute dictionary"
            p.fail(f"'{name}' {message}", start)
    read_body(p, signature.arguments)


def signature_of(function: Op) -> FunctionType:
    """The inputs and results of a function-like op, `llvm.func` included."""
    type = function.type_attr("function_type")
    if isinstance(type, DialectType) and type.name == "llvm.func":
        result = type["returnType"]
        return FunctionType(tuple(type.get("params", ())), () if is_dialect_type(result, "llvm.void") else (result,))
    if not isinstance(type, FunctionType):
        raise Undecided
    return type


differ = surely_differ


def first_difference(found: Sequence[Type], expected: Sequence[Type]) -> int | None:
    """The first position that both have, and at which they differ."""
    if found == expected:
        return None
    return next((at for at, pair in enumerate(zip(found, expected, strict=False)) if differ(*pair)), None)


@dialect.trait_rule("FunctionOpInterface")
def parameter_attributes_fit_the_signature(op: Op) -> Iterator[Problem]:
    """`arg_attrs` and `res_attrs` have a dictionary for each argument and result, and every name in them starts with a
    dialect's.
    """
    for name, kind in (("arg_attrs", "argument"), ("res_attrs", "result")):
        if (dictionaries := op.get(name, ArrayAttr)) is None:
            continue
        signature = signature_of(op)
        types = signature.results if kind == "result" else signature.inputs
        if len(dictionaries.items) != len(types):
            yield op.error(
                f"expects {kind} attribute array to have the same number of elements as the number of function "
                f"{kind}s, got {len(dictionaries.items)}, but expected {len(types)}",
                name,
            )
        for dictionary, type in zip(dictionaries.items, types, strict=True):
            for key, value in dictionary.entries if isinstance(dictionary, DictionaryAttr) else ():
                if "." not in key:
                    yield op.error(f"{kind}s may only have dialect attributes, but '{key}' has no dialect prefix", name)
                if rule := op.parameter_rule(key):
                    yield from rule(op, key, value, type, kind == "result")


@dialect.trait_rule("FunctionOpInterface", foreign=True)
def entry_block_fits_the_signature(op: Op) -> Iterator[Problem]:
    """A function's first block takes exactly the inputs of the function's type."""
    if op.name in _WITH_OWN_BODY_RULE or not op.regions or (entry := op.regions[0].entry) is None:
        return
    found, inputs = entry.argument_types, signature_of(op).inputs
    fix = None
    if found != inputs and op.is_generic and isinstance(stated := op.type_attr("function_type"), FunctionType):
        fix = Fix.replace(Part("attribute", "function_type"), str(FunctionType(found, stated.results)))
    if len(found) != len(inputs):
        yield op.error(
            f"entry block must have {len(inputs)} arguments to match function signature", "function_type", fix=fix
        )
    if (at := first_difference(found, inputs)) is not None:
        yield op.error(
            f"type of entry block argument #{at}('{found[at]}') must match the type of the corresponding argument "
            f"in function signature('{inputs[at]}')",
            "function_type",
            fix=fix,
        )


def declaration_is_not_public(op: Op) -> Iterator[Problem]:
    """A function without a body is `private` or `nested`."""
    if op.regions[0].entry is None and op.string("sym_visibility") in (None, "public"):
        fix = Fix.replace(Part("attribute", "sym_name"), f"private {SymbolRefAttr((op.symbol_name or '',))}")
        can_mend = not op.has("sym_visibility") and not op.is_generic
        yield op.error("symbol declaration cannot have public visibility", "sym_name", fix=fix if can_mend else None)


def check_call(op: Op, *kinds: str, noun: str = "function") -> Iterator[Problem]:
    """That `callee` names an op of one of the kinds, and that the call has its signature: `func.call`'s rule."""
    reference = op.require("callee", SymbolRefAttr)
    callee = yield from resolve(op, "callee", reference, kinds, f"'{reference.leaf}' does not reference a valid {noun}")
    yield from check_call_types(op, callee)


def check_call_types(op: Op, callee: Op) -> Iterator[Problem]:
    signature, operands, results = signature_of(callee), op.operand_types, op.result_types
    note = (f"the callee has type '{signature}'", callee)
    if len(operands) != len(signature.inputs):
        counts = f"expected {len(signature.inputs)}, but got {len(operands)}"
        yield op.error(f"incorrect number of operands for callee: {counts}", "callee", note=note)
    elif (at := first_difference(operands, signature.inputs)) is not None:
        yield op.error(
            f"operand type mismatch: expected operand type '{signature.inputs[at]}', but provided '{operands[at]}' "
            f"for operand number {at}",
            Part("operand", at),
            code=Code.TYPE_MISMATCH,
            note=note,
        )
    elif len(results) != len(signature.results):
        counts = f"expected {len(signature.results)}, but got {len(results)}"
        yield op.error(f"incorrect number of results for callee: {counts}", "callee", note=note)
    elif (at := first_difference(results, signature.results)) is not None:
        yield op.error(
            f"result type mismatch at index {at}: expected '{signature.results[at]}', got '{results[at]}'",
            Part("result_type", at),
            fix=Fix.replace(Part("result_type", at), str(signature.results[at])),
            code=Code.TYPE_MISMATCH,
            note=note,
        )


def check_return(
    op: Op, function: Op, results: Sequence[Type] | None = None, verb: str = "return"
) -> Iterator[Problem]:
    """That an op's operands are the function's results: `func.return`'s rule."""
    expected, found = signature_of(function).results if results is None else results, op.operand_types
    name, note = function.symbol_name, ("the function is declared here", function, Remedy.CHANGE_THE_DECLARED_RESULTS)
    if len(found) != len(expected):
        yield op.error(
            f"has {len(found)} operands, but enclosing function (@{name}) {verb}s {len(expected)}", note=note
        )
    elif (at := first_difference(found, expected)) is not None:
        yield op.error(
            f"type of {verb} operand {at} ('{found[at]}') doesn't match function result type ('{expected[at]}') "
            f"in function @{name}",
            Part("operand", at),
            code=Code.TYPE_MISMATCH,
            plain=True,
            note=note,
        )
