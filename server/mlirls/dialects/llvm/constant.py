"""The rule and the hover of `llvm.mlir.constant`."""

from __future__ import annotations

from collections.abc import Iterator

from mlirls.dialects.llvm import dialect
from mlirls.dialects.llvm.constant_table import ROWS, row_for
from mlirls.ir.attributes import Attribute, ElementsAttr
from mlirls.ir.problems import Code, Part, Problem
from mlirls.ir.types import Type
from mlirls.verify.hooks import Explanation
from mlirls.verify.view import Op

_LONGEST_SHOWN = 80


@dialect.rule("llvm.mlir.constant")
def attribute_fits_the_type(op: Op) -> Iterator[Problem]:
    value, type = op.require("value", Attribute), op.result_type
    row = row_for(value, type)
    if fault := row.fault(value, type):
        yield op.error(fault, "value", fix=row.mend(value, type), code=Code.LLVM_CONSTANT)


def _brief(shown: Attribute | Type) -> str:
    text = str(shown)
    if len(text) > _LONGEST_SHOWN and isinstance(shown, ElementsAttr):
        text = f"{text.partition('<')[0]}<...> : {shown.type}"
    text = text.replace("`", "\\60")  # A backtick in a string would end the span of code.
    return text if len(text) <= _LONGEST_SHOWN else f"{text[:_LONGEST_SHOWN]}..."


@dialect.explains("llvm.mlir.constant")
def explain_the_rule(op: Op, part: Part) -> list[Explanation]:
    table = Explanation(
        "All constant rules: the first row that applies decides",
        table=[("when", "the rule"), *((row.when, row.rule) for row in ROWS)],
    )
    # Read from the signature, so that a constant which fails a declared check is explained too.
    value, types = op.node.signature.attributes.get("value"), op.node.signature.result_types
    if value is None or len(types) != 1:
        return [table]
    pair = f"`{_brief(value)}` as `{_brief(types[0])}`"
    if value.is_foreign or types[0].is_foreign:
        return [Explanation("Constant rule", [f"{pair} is not checked: part of it has no known definition."]), table]
    row = row_for(value, types[0])
    fault = row.fault(value, types[0])
    verdict = f"It does not hold for {pair}: {fault.removesuffix('.')}." if fault else f"It holds for {pair}."
    return [Explanation(f"Constant rule: {row.when}", [f"{row.rule[0].upper()}{row.rule[1:]}.", verdict]), table]
