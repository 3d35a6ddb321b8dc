"""Ops whose loops are described by `indexing_maps` and `iterator_types`."""

from __future__ import annotations

from mlirls.ir.affine import AffineMap
from mlirls.ir.attributes import ArrayAttr, Attribute, DialectAttr, DictionaryAttr, StringAttr
from mlirls.ir.base import EnumValue
from mlirls.ir.problems import Code, Undecided
from mlirls.support.spelling import nearest
from mlirls.syntax.errors import Unreadable
from mlirls.syntax.op_parser import OpParser
from mlirls.verify.view import Op

_ITERATORS = ("parallel", "reduction")


def read_trait_dictionary(p: OpParser, iterator_attribute: str) -> None:
    """A dictionary or an alias of one, in which `iterator_types` are strings. They become the dialect's attributes."""
    start = p.position
    if p.at("{"):
        p.attr_dict()
    else:
        aliased = p.attribute()
        if not isinstance(aliased, DictionaryAttr):
            if aliased.is_foreign:
                raise Unreadable
            p.fail("invalid kind of attribute specified", start)
        for name, value in aliased.entries:
            p.set(name, value, start)
    iterators = p.attributes.get("iterator_types")
    if not isinstance(iterators, ArrayAttr):
        if iterators and iterators.is_foreign:
            raise Unreadable
        p.fail('expected "iterator_types" array attribute', start)

    def converted(item: Attribute) -> Attribute:
        word = item.value if isinstance(item, StringAttr) else str(item)
        if word not in _ITERATORS:
            hint = "" if (meant := nearest(word, _ITERATORS)) else '; expected "parallel" or "reduction"'
            p.fail(f"unexpected iterator_type ({word}){hint}", start, Code.INVALID_ATTRIBUTE, meant=meant)
        return p.values.make_attribute(iterator_attribute, value=EnumValue(_ITERATORS.index(word), (word,)))

    p.attributes["iterator_types"] = ArrayAttr(tuple(map(converted, iterators.items)))


def iterator_types(op: Op) -> list[str]:
    return [str(item["value"]) for item in op.array("iterator_types") if isinstance(item, DialectAttr)]


def stated_maps(op: Op, attribute: str = "indexing_maps") -> list[AffineMap]:
    items = op.array(attribute)
    maps = [item for item in items if isinstance(item, AffineMap)]
    if len(maps) != len(items):
        raise Undecided
    return maps
