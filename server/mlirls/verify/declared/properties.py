"""Names of properties that an op does not declare."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from mlirls.ir.definitions import OpDef
from mlirls.ir.problems import Code, Fix, Part, Problem, Severity
from mlirls.ir.tree import Signature
from mlirls.support.spelling import distance

SEGMENT_TRAITS = {"operand": "AttrSizedOperandSegments", "result": "AttrSizedResultSegments"}
_WORD = re.compile(r"[A-Z]?[a-z0-9]+|[A-Z]+(?![a-z])")
_COST_OF_A_WORD = 3


def segment_names(side: str) -> tuple[str, str]:
    """Today's name, and the one that MLIR still reads."""
    return f"{side}SegmentSizes", f"{side}_segment_sizes"


def declared_names(definition: OpDef) -> list[str]:
    sides = [side for side, trait in SEGMENT_TRAITS.items() if trait in definition.traits]
    return [*definition.attributes, *(name for side in sides for name in segment_names(side))]


def _gap(written: str, declared: str) -> int | None:
    """How far a name is from one that it may stand for: by a few letters, or by one word."""
    most = 1 if len(declared) < 5 else 2
    letters = distance(written.replace("_", "").lower(), declared.replace("_", "").lower(), most)
    if letters <= most:
        return letters
    fewer, more = sorted(([word.lower() for word in _WORD.findall(name)] for name in (written, declared)), key=len)
    lacks_a_word = any(fewer == more[:at] + more[at + 1 :] for at in range(len(more)))
    return _COST_OF_A_WORD if lacks_a_word and len(fewer) > 1 else None


def _nearest(written: str, candidates: Iterable[str]) -> list[str]:
    gaps = {name: gap for name in candidates if (gap := _gap(written, name)) is not None}
    return [name for name, gap in gaps.items() if gap == min(gaps.values())]


def _absent(signature: Signature, declared: list[str]) -> list[str]:
    return [name for name in declared if name not in signature.attributes]


def intended_property(signature: Signature, missing_name: str) -> str | None:
    """The undeclared name, written in the op, that likely stands for one that is missing."""
    declared = declared_names(signature.definition) if signature.definition else []
    absent = _absent(signature, declared)
    for written in (*signature.property_names, *signature.attributes):
        if written not in declared and missing_name in _nearest(written, absent):
            return written
    return None


def _rename(written: str, intended: str) -> Fix:
    return Fix.replace(Part("attribute_name", written), intended)


def misspelt_property(signature: Signature, written: str, intended: str) -> Problem:
    """The error for a misspelt name whose property the op needs."""
    message = f"'{signature.name}' op requires attribute '{intended}', and has no property '{written}'"
    at, fixes = Part("attribute_name", written), (_rename(written, intended),)
    return Problem(Code.UNKNOWN_PROPERTY, message, at, fixes=fixes, meant=intended)


def unknown_properties(signature: Signature, declared: list[str]) -> Iterator[Problem]:
    """MLIR drops these in silence."""
    for written in signature.property_names:
        if written not in declared:
            intended = next(iter(_nearest(written, _absent(signature, declared))), None)
            yield Problem(
                Code.UNKNOWN_PROPERTY,
                f"'{signature.name}' op has no property '{written}'",
                Part("attribute_name", written),
                Severity.WARNING,
                (_rename(written, intended),) if intended else (),
                meant=intended,
            )
