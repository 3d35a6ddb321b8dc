"""The ops that take the address of a symbol or of a block."""

from __future__ import annotations

from collections.abc import Iterator

from mlirls.dialects.llvm import dialect
from mlirls.dialects.llvm.globals import initializer_return
from mlirls.dialects.shared.functions import signature_of
from mlirls.dialects.shared.llvm_types import address_space, is_llvm, pointer_type
from mlirls.ir.attributes import DialectAttr, SymbolRefAttr
from mlirls.ir.problems import Fix, Problem
from mlirls.verify.view import Op


def check_reference(op: Op, attribute: str, kinds: tuple[str, ...], message: str) -> Iterator[Problem]:
    reference = op.require(attribute, SymbolRefAttr)
    target = op.lookup(reference)
    if target is None:
        yield op.undefined_symbol(attribute, reference, message)
    elif not target.is_a(*kinds):
        yield op.error(message, attribute, note=(f"it names this '{target.name}'", target))


def _target(op: Op, attribute: str) -> Op | None:
    return op.lookup(op.require(attribute, SymbolRefAttr))


def _space_of(symbol: Op) -> int | None:
    if symbol.name == "llvm.mlir.global":
        return symbol.optional_integer("addr_space") or 0
    if symbol.name == "llvm.mlir.alias" and (last := initializer_return(symbol)):
        return address_space(last.optional_type("arg"))
    return None


@dialect.rule("llvm.mlir.addressof")
def names_a_global_in_its_address_space(op: Op) -> Iterator[Problem]:
    """An address is that of a global, an alias, a function or an ifunc, and the pointer is in the
    same address space.
    """
    yield from check_reference(
        op,
        "global_name",
        ("llvm.mlir.global", "llvm.mlir.alias", "llvm.func", "llvm.mlir.ifunc"),
        "must reference a global defined by 'llvm.mlir.global', 'llvm.mlir.alias' or 'llvm.func' or 'llvm.mlir.ifunc'",
    )
    target = _target(op, "global_name")
    if target and (space := _space_of(target)) is not None and space != address_space(op.result_type):
        yield op.error(
            "pointer address space must match address space of the referenced global or alias",
            "res",
            fix=Fix.replace(op.type_part("res"), str(pointer_type(space))),
            note=(f"it is in address space {space}", target),
        )


@dialect.rule("llvm.dso_local_equivalent")
def names_a_function_that_is_linked(op: Op) -> Iterator[Problem]:
    """`llvm.dso_local_equivalent` names a function, or an alias of one, that is not `extern_weak`."""
    message = "must reference a global defined by 'llvm.func' or 'llvm.mlir.alias'"
    yield from check_reference(op, "function_name", ("llvm.func", "llvm.mlir.alias"), message)
    if (target := _target(op, "function_name")) is None:
        return
    for inner in target.walk() if target.name == "llvm.mlir.alias" else ():
        aliased = _target(inner, "global_name") if inner.name == "llvm.mlir.addressof" else None
        if aliased and aliased.name == "llvm.mlir.global":
            yield op.error("must reference an alias to a function", "function_name")
    if target.enum("linkage") == "extern_weak":
        yield op.error("target function with 'extern_weak' linkage not allowed", "function_name")


@dialect.rule("llvm.mlir.ifunc")
def resolver_is_a_function_that_gives_a_pointer(op: Op) -> Iterator[Problem]:
    """An ifunc's resolver is a function with a body that returns a pointer, and its stated type is a pointer in the
    ifunc's address space.
    """
    resolver, seen = _target(op, "resolver"), set()
    while resolver and resolver not in seen and resolver.is_a("llvm.mlir.alias"):
        seen.add(resolver)
        last = initializer_return(resolver)
        address = last.operands[0].owner if last and last.operands else None
        if not (address and address.is_a("llvm.mlir.addressof")):
            return
        resolver = _target(address, "global_name")
    if not (resolver and resolver.is_a("llvm.func")):
        yield op.error("must have a function resolver", "resolver")
    elif resolver.regions[0].entry is None or resolver.enum("linkage") == "available_externally":
        yield op.error("resolver must be a definition", "resolver")
    elif not any(is_llvm(type, "ptr") or type.is_foreign for type in signature_of(resolver).results):
        yield op.error("resolver must return a pointer", "resolver")
    elif address_space(op.type_attr("resolver_type")) != (space := op.optional_integer("address_space") or 0):
        fix = Fix.replace(op.part("resolver_type"), str(pointer_type(space)))
        yield op.error("resolver has incorrect type", "resolver_type", fix=fix)


def _block_tags(function: Op) -> Iterator[tuple[Op, DialectAttr]]:
    return ((op, op.require("tag", DialectAttr)) for op in function.walk() if op.is_a("llvm.blocktag"))


@dialect.rule("llvm.blockaddress")
def names_a_tagged_block(op: Op) -> Iterator[Problem]:
    """A block's address names a function, and a tag that one of its blocks has."""
    address = op.require("block_addr", DialectAttr)
    function, message = (
        op.lookup(address["function"]),
        "expects an existing block label target in the referenced function",
    )
    if function is None:
        yield op.undefined_symbol("block_addr", address["function"], message)
    elif not function.is_a("llvm.func") or all(tag is not address["tag"] for _, tag in _block_tags(function)):
        yield op.error(message, "block_addr")


@dialect.rule("llvm.blocktag")
def tag_is_unique(op: Op) -> Iterator[Problem]:
    """No two blocks of a function have the same tag."""
    own = op.require("tag", DialectAttr)
    if function := op.enclosing("llvm.func"):
        first = next((other for other, tag in _block_tags(function) if tag is own), op)
        if first != op:
            message = f"duplicate block tag '{own['id']}' in the same function: a tag names one block"
            yield op.error(message, "tag", plain=True, note=("it is first used here", first))
