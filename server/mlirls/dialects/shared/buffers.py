"""Syntax that the memref and affine dialects have in common."""

from __future__ import annotations

from mlirls.ir.attributes import FALSE, TRUE, IntegerAttr
from mlirls.ir.types import I32, MemRefType, Type
from mlirls.syntax.op_parser import OpParser


def read_ranked_memref(p: OpParser) -> MemRefType:
    start = p.position
    memref = p.type_of_kind(MemRefType)
    if memref.shape is None:
        p.fail(f"invalid kind of type specified: expected builtin.memref, but found '{memref}'", start)
    return memref


def _read_choice(p: OpParser, attribute: str, noun: str, choices: tuple[str, str], true: str) -> None:
    start = p.position
    word = p.optional_keyword(choices) or p.fail(f"{noun} has to be '{choices[0]}' or '{choices[1]}'")
    p.set(attribute, TRUE if word == true else FALSE, start)


def read_prefetch_hints(p: OpParser) -> None:
    """`, read, locality<3>, data`."""
    p.expect(",")
    _read_choice(p, "isWrite", "rw specifier", ("read", "write"), true="write")
    p.expect(",", "locality", "<")
    p.set("localityHint", p.attribute_of_kind(IntegerAttr, I32))
    p.expect(">", ",")
    _read_choice(p, "isDataCache", "cache type", ("data", "instr"), true="data")


def read_transfer_types(p: OpParser, complaint: str) -> list[Type]:
    """The types that end a DMA's start: of its source, its destination and its tag."""
    start = p.position
    types = p.colon_types()
    if len(types) != 3:
        p.fail(complaint, start)
    return types
