"""The rule and the hover of `llvm.mlir.constant`."""

from __future__ import annotations

from collections.abc import Iterator

from mlirls.dialects.llvm import CONSTANT_CODE, dialect
from mlirls.dialects.llvm.constant_table import row_for, table_of
from mlirls.ir.attributes import Attribute, ElementsAttr
from mlirls.ir.problems import Part, Problem, Undecided
from mlirls.ir.types import Type
from mlirls.ir.versions import BASE, Versions, listed
from mlirls.verify.hooks import Explanation
from mlirls.verify.view import Op

_LONGEST_SHOWN = 80


@dialect.rule("llvm.mlir.constant")
def constant_fits_its_type(op: Op) -> Iterator[Problem]:
    """A constant's attribute suits its result type in kind, element type and number of elements."""
    value, type = op.require("value", Attribute), op.result_type
    first, last = (row_for(value, type, version) for version in op.versions)
    fault = first.fault(value, type)
    if bool(fault) != bool(last.fault(value, type)):
        raise Undecided
    if fault:
        yield op.error(fault, "value", fix=first.mend(value, type), code=CONSTANT_CODE)


def _brief(shown: Attribute | Type) -> str:
    text = str(shown)
    if len(text) > _LONGEST_SHOWN and isinstance(shown, ElementsAttr):
        text = f"{text.partition('<')[0]}<...> : {shown.type}"
    text = text.replace("`", "\\60")  # A backtick in a string would end the span of code.
    return text if len(text) <= _LONGEST_SHOWN else f"{text[:_LONGEST_SHOWN]}..."


def _sentence(text: str) -> str:
    return f"{text[0].upper()}{text[1:].removesuffix('.')}."


def _verdicts(value: Attribute, type: Type, pair: str, shown: int, versions: Versions) -> Iterator[str]:
    row = row_for(value, type, shown)
    fault = row.fault(value, type)
    yield _sentence(row.rule)
    yield _sentence(f"it does not hold for {pair}: {fault}" if fault else f"it holds for {pair}")
    for version in sorted(set(versions) - {shown}):
        other = row_for(value, type, version)
        if bool(other.fault(value, type)) != bool(fault):
            outcome = "holds" if fault else "does not hold"
            yield f"In {listed([version])}, where {other.rule}, it {outcome}. Set `mlirVersion` to say which you use."


@dialect.explains("llvm.mlir.constant")
def explain_the_rule(op: Op, part: Part) -> list[Explanation]:
    shown = min(max(BASE, op.versions.since), op.versions.until)
    table = Explanation(
        f"All constant rules for {listed([shown])}: the first row that applies decides",
        [f"They follow MLIR {BASE}'s: MLIR {shown} itself lets more mistakes through."] if shown < BASE else [],
        [("when", "the rule"), *((row.when, row.rule) for row in table_of(shown))],
    )
    # Read from the signature, so that a constant which fails a declared check is explained too.
    value, types = op.as_written.attributes.get("value"), op.as_written.result_types
    if value is None or len(types) != 1:
        return [table]
    pair = f"`{_brief(value)}` as `{_brief(types[0])}`"
    if value.is_foreign or types[0].is_foreign:
        return [Explanation("Constant rule", [f"{pair} is not checked: part of it has no known definition."]), table]
    title = f"Constant rule: {row_for(value, types[0], shown).when}"
    return [Explanation(title, list(_verdicts(value, types[0], pair, shown, op.versions))), table]
