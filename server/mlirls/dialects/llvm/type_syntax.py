"""The syntax of LLVM's types, inside which `!llvm.` may be left out."""

from __future__ import annotations

from functools import partial

from mlirls.dialects.llvm import dialect
from mlirls.dialects.shared.llvm_types import (
    SIMPLE_TYPES,
    array_type,
    byte_type,
    function_type,
    is_compatible_float,
    is_llvm,
    old_vector_type,
    pointer_type,
    struct_type,
)
from mlirls.ir.attributes import quoted
from mlirls.ir.base import comma
from mlirls.ir.problems import Code
from mlirls.ir.types import TOKEN, DialectType, IntegerType, Type, TypeReference
from mlirls.ir.versions import BASE, TRUNK, Versions
from mlirls.support.spelling import nearest
from mlirls.syntax.errors import ParseError, Unreadable
from mlirls.syntax.reader import Reader

Enclosing = tuple[str, ...]
"""The names of the identified structs whose bodies are being read."""

_PREFIX = "!llvm."
_NOT_RECURSIVE = "struct without a body only allowed in a recursive struct"
_NOT_DATA = ("void", "label", "metadata", "func", "token")
_TOO_MANY_BITS = 1 << 23
_VECTOR_FORMS = "expected '? x <integer> x <type>' or '<integer> x <type>'"
_LIFETIMES = {
    "x86_mmx": Versions(until=19),
    "vec": Versions(until=20),
    "x86_amx": Versions(since=20),
    "token": Versions(until=BASE),
    "byte": Versions(since=TRUNK),
}


def _exists(mnemonic: str, r: Reader) -> bool:
    versions = _LIFETIMES.get(mnemonic)
    return versions is None or (r.since(versions.since) and r.until(versions.until))


def _inner_type(r: Reader, enclosing: Enclosing) -> Type:
    start, saved = r.position, r.save()
    if r.at(_PREFIX):
        r.advance(start + len(_PREFIX))
    if (mnemonic := r.optional_keyword(_MNEMONICS)) and _exists(mnemonic, r):
        return _after_mnemonic(mnemonic, r, enclosing)
    r.restore(saved)
    if not r.values.starts_type(r):
        word = r.keyword()
        near = nearest(word, [each for each in _MNEMONICS if _exists(each, r)])
        raise ParseError(f"unknown LLVM type: {word}", start, r.end, Code.INVALID_TYPE, near, meant=near)
    try:
        return r.read_type()
    except ParseError as error:
        # A reference to an enclosing struct from inside another dialect's type, whose parser cannot see its name.
        if enclosing and _NOT_RECURSIVE in error.message:
            raise Unreadable from error
        raise


def _member(r: Reader, enclosing: Enclosing, role: str, forbidden: tuple[str, ...]) -> Type:
    start = r.position
    found = _inner_type(r, enclosing)
    if is_llvm(found, *forbidden) or (found is TOKEN and "token" in forbidden):
        r.fail(f"invalid {role} type: '{found}'", start, Code.INVALID_TYPE)
    return found


def _pointer(r: Reader, enclosing: Enclosing) -> Type:
    if not r.accept("<"):
        return pointer_type()
    space = r.integer(32) % (1 << 32)
    r.expect(">")
    return pointer_type(space)


def _array(r: Reader, enclosing: Enclosing) -> Type:
    r.expect("<")
    count = r.integer() % (1 << 64)
    r.expect("x")
    element = _member(r, enclosing, "array element", _NOT_DATA)
    r.expect(">")
    return array_type(count, element)


def _byte(r: Reader, enclosing: Enclosing) -> Type:
    r.expect("<")
    start, width = r.position, r.integer(32)
    if width <= 0:
        r.fail("bitwidth must be greater than 0", start, Code.INVALID_TYPE)
    if width >= _TOO_MANY_BITS:
        r.fail(f"bitwidth must be less than {_TOO_MANY_BITS}, but got {width}", start, Code.INVALID_TYPE)
    r.expect(">")
    return byte_type(width)


def _vector(r: Reader, enclosing: Enclosing) -> Type:
    r.expect("<")
    start, sizes = r.position, r.dimensions()
    count = sizes[-1] if sizes else None
    if count is None or sizes[:-1] not in ((), (None,)):
        r.fail(_VECTOR_FORMS, start, Code.INVALID_TYPE)
    if not count:
        r.fail("the number of vector elements must be positive", start, Code.INVALID_TYPE)
    start, element = r.position, _inner_type(r, enclosing)
    if not (is_llvm(element, "ptr", "ppc_fp128") or element.is_foreign):
        is_builtin = isinstance(element, IntegerType) or is_compatible_float(element)
        advice = "cannot use !llvm.vec for built-in primitives, use 'vector' instead"
        r.fail(advice if is_builtin else "invalid vector element type", start, Code.INVALID_TYPE)
    r.expect(">")
    return old_vector_type(count, element, len(sizes) == 2)


def _function(r: Reader, enclosing: Enclosing) -> Type:
    r.expect("<")
    result = _member(r, enclosing, "function result", ("func", "metadata", "label"))
    r.expect("(")
    inputs: list[Type] = []
    is_variadic = False
    while not is_variadic and (r.accept(",") if inputs else not r.at(")")):
        if not (is_variadic := r.accept("...")):
            inputs.append(_member(r, enclosing, "function argument", ("void", "func")))
    r.expect(")", ">")
    return function_type(result, inputs, is_variadic)


def _struct(r: Reader, enclosing: Enclosing) -> Type:
    r.expect("<")
    start = r.position
    name = r.optional_string()
    if name is not None:
        if r.at(">"):
            if name not in enclosing:
                r.fail(_NOT_RECURSIVE, start, Code.INVALID_TYPE)
            r.expect(">")
            return TypeReference("llvm.struct", f"<{quoted(name)}>", name)
        if name in enclosing:
            r.fail("identifier already used for an enclosing struct", start, Code.INVALID_TYPE)
        r.expect(",")
        enclosing = (*enclosing, name)
    if r.accept("opaque"):
        if name is None:
            r.fail("only identified structs can be opaque", start, Code.INVALID_TYPE)
        r.expect(">")
        return struct_type(None, name)
    packed = r.accept("packed")
    body = r.enclosed("(", lambda: _member(r, enclosing, "LLVM structure element", _NOT_DATA))
    r.expect(">")
    return struct_type(body, name or "", packed)


def _target(r: Reader, enclosing: Enclosing) -> Type:
    r.expect("<")
    name = r.string()
    types: list[Type] = []
    numbers: list[int] = []
    while r.accept(","):
        if r.peek()[:1].isdigit() or r.at("-"):
            numbers.append(r.integer(32) % (1 << 32))
        elif numbers:
            r.fail("failed to parse parameter list for target extension type: types come before integers")
        else:
            types.append(_inner_type(r, enclosing))
    r.expect(">")
    params = (("extTypeName", name), ("typeParams", tuple(types)), ("intParams", tuple(numbers)))
    return DialectType("llvm.target", params, f"!llvm.target<{comma([quoted(name), *types, *numbers])}>")


_READERS = {
    "ptr": _pointer,
    "array": _array,
    "func": _function,
    "struct": _struct,
    "target": _target,
    "byte": _byte,
    "vec": _vector,
}
_MNEMONICS = (*_READERS, *SIMPLE_TYPES)


def _after_mnemonic(mnemonic: str, r: Reader, enclosing: Enclosing = ()) -> Type:
    return SIMPLE_TYPES.get(mnemonic) or _READERS[mnemonic](r, enclosing)


for _mnemonic in _MNEMONICS:
    _since, _until = _LIFETIMES.get(_mnemonic, Versions())
    dialect.type_syntax(f"llvm.{_mnemonic}", since=_since, until=_until)(partial(_after_mnemonic, _mnemonic))
