"""The rules of the builtin ops."""

from __future__ import annotations

from collections.abc import Iterator

from mlirls.dialects.builtin import dialect
from mlirls.dialects.shared.casts import cast_has_a_result
from mlirls.ir.attributes import DialectAttr
from mlirls.ir.problems import Part, Problem
from mlirls.ir.versions import BASE
from mlirls.verify.view import Op

_SYMBOL_ATTRIBUTES = ("sym_name", "sym_visibility")


@dialect.rule("builtin.module")
def module_attributes_belong_to_dialects(op: Op) -> Iterator[Problem]:
    """But for its name and visibility, a module's attributes have names that start with a dialect's, as in
    `app.version`.
    """
    for name in op.attributes:
        if name in op.as_written.property_names:
            continue  # MLIR drops a property that it does not know.
        if "." not in name and name not in _SYMBOL_ATTRIBUTES and (name != "dlti" or op.until(BASE)):
            message = f"can only contain attributes with dialect-prefixed names, found: '{name}'"
            yield op.error(message, Part("attribute_name", name))


@dialect.rule("builtin.module")
def data_layout_is_stated_once(op: Op) -> Iterator[Problem]:
    """At most one of a module's attributes is a data layout."""
    layouts = [
        name for name, value in op.attributes.items() if isinstance(value, DialectAttr) and value.name == "dlti.dl_spec"
    ]
    if len(layouts) > 1:
        yield op.error("expects at most one data layout attribute", Part("attribute_name", layouts[1]))


dialect.rule("builtin.unrealized_conversion_cast", foreign=True)(cast_has_a_result)
