"""The string in `llvm.data_layout`: specifications such as `i64:64`, with `-` between them."""

from __future__ import annotations

import re
from collections.abc import Iterator

from mlirls.dialects.llvm import dialect
from mlirls.ir.attributes import Attribute, StringAttr
from mlirls.ir.problems import Fix, Problem
from mlirls.ir.versions import BASE
from mlirls.verify.view import Op

_ATTRIBUTE = "llvm.data_layout"
_SIZED, _SPACE = r"([^:]*):([^:]*)(?::([^:]*))?", ("<address space>", "(.+)", "space")
_FORMS = {
    "ni": (":<address space>[:<address space>]...", ":(.*)", "spaces"),
    **dict.fromkeys("ifv", ("<size>:<abi>[:<pref>]", _SIZED, "size", "ABI", "preferred")),
    "a": (":<abi>[:<pref>]", _SIZED, "zero", "ABI or zero", "preferred"),
    "p": (
        "[<n>]:<size>:<abi>[:<pref>[:<idx>]]",
        r"([^:]*):([^:]*):([^:]*)(?::([^:]*))?(?::([^:]*))?",
        *("pointer", "pointer size", "ABI", "preferred", "index size"),
    ),
    "n": ("<size>[:<size>]...", "(.*)", "sizes"),
    "S": ("<size>", "(.+)", "stack natural"),
    "F": ("<type><abi>", "(.)(.*)", "function", "ABI"),
    "m": (":<mangling>", ":(.+)", "mangling"),
    "s": ("", ".*"),
    **dict.fromkeys("eE", ("", "")),
    **dict.fromkeys("PAG", _SPACE),
}
"""For each specifier: how LLVM describes the rest, a pattern for the rest, and the role of each of its groups."""
_POINTER_FLAGS = re.compile(r"p([A-Za-z]*)[0-9]*(\()?").match
_LAX_IN_19 = re.compile("[eE]|S0+$|[ifv]0*:").match


def _number(text: str, bits: int) -> int | None:
    found = re.fullmatch("0*([0-9]{1,8})", text)
    return int(found[1]) if found and int(found[1]) < 1 << bits else None


def _space_faults(text: str) -> Iterator[str]:
    if not text:
        yield "address space component cannot be empty"
    if _number(text, 24) is None:
        yield "address space must be a 24-bit integer"


def _size_faults(role: str, text: str) -> Iterator[str]:
    if not text:
        yield f"{role} component cannot be empty"
    if not _number(text, 24):
        yield f"{role} must be a non-zero 24-bit integer"


def _alignment_faults(role: str, text: str) -> Iterator[str]:
    subject, bits = f"{role.removesuffix(' or zero')} alignment", _number(text, 16)
    if not text:
        yield f"{subject} component cannot be empty"
    elif bits is None:
        yield f"{subject} must be a 16-bit integer"
    elif not bits and not role.endswith("zero"):
        yield f"{subject} must be non-zero"
    elif bits and (bits < 8 or bits.bit_count() != 1):
        yield f"{subject} must be a power of two times the byte width"


def _pointer_faults(text: str) -> Iterator[str]:
    """Flags, then an address space, then its name in parentheses. Each may be left out."""
    flags = re.split("[^A-Za-z]", text, maxsplit=1)[0]
    yield from (f"'{flag}' is not a valid pointer specification flag" for flag in flags if flag not in "eu")
    space, opening, name = text[len(flags) :].partition("(")
    if opening and not name.endswith(")"):
        yield "Expected `( address space name )`"
    if space:
        yield from _space_faults(space)
    if flags and not _number(space, 24):
        yield "address space 0 cannot be unstable or have external state"


def _component_faults(role: str, text: str) -> Iterator[str]:
    if role in ("space", "spaces"):
        for space in text.split(":") if role == "spaces" else (text,):
            yield from _space_faults(space)
            if role == "spaces" and not _number(space, 24):
                yield "address space 0 cannot be non-integral"
    elif role == "sizes":
        yield from (fault for size in text.split(":") for fault in _size_faults("size", size))
    elif role.endswith("size"):
        yield from _size_faults(role, text)
    elif role == "pointer":
        yield from _pointer_faults(text)
    elif role == "zero":
        if text.strip("0"):
            yield "size must be zero"
    elif role == "function":
        if text not in "in":
            yield f"unknown function pointer alignment type '{text}'"
    elif role == "mangling":
        if len(text) > 1 or text not in "aelmowx":
            yield "unknown mangling mode"
    else:
        yield from _alignment_faults(role, text)


def _faults(specification: str) -> Iterator[str]:
    """Only the first counts."""
    specifier = "ni" if specification.startswith("ni") else specification[:1]
    if specifier not in _FORMS:
        yield f"unknown specifier '{specifier}'" if specifier else "empty specification is not allowed"
        return
    form, pattern, *roles = _FORMS[specifier]
    if not (found := re.fullmatch(pattern, specification[len(specifier) :], re.DOTALL)):
        wanted = f'of the form "{specifier}{form}"' if form else "just 'e' or 'E'"
        yield f"malformed specification, must be {wanted}"
        return
    numbers: dict[str, int] = {}
    for role, text in zip(roles, found.groups(), strict=True):
        if text is None:
            break
        yield from _component_faults(role, text)
        numbers[role] = _number(text, 24) or 0
        if role == "ABI" and specifier == "i" and numbers["size"] == 8 != numbers[role]:
            yield "i8 must be 8-bit aligned"
        if role == "preferred" and numbers[role] < numbers.get("ABI", numbers.get("ABI or zero", 0)):
            yield "preferred alignment cannot be less than the ABI alignment"
        if role == "index size" and numbers[role] > numbers["pointer size"]:
            yield "index size cannot be larger than the pointer size"


def _faults_in_version(op: Op, specification: str) -> Iterator[str]:
    if (_LAX_IN_19(specification) and op.until(19)) or (specification == "ve" and not op.until(BASE)):
        return
    flagged = _POINTER_FLAGS(specification)
    flags = flagged[1] if flagged else ""
    if flagged and (flags or flagged[2]) and op.until(21):
        yield "address space must be a 24-bit integer"
    # On trunk, a flag may say whether a null pointer is all zeros or all ones.
    if (nulls := flags.count("z") + flags.count("o")) and not op.until(BASE):
        if nulls > 1:
            yield "only one of 'z' or 'o' may be specified"
        specification = re.sub("[zo]", "", specification, count=1)
    yield from _faults(specification)


def _shortening(op: Op, specification: str) -> Fix | None:
    """Leaves out a faulty last component that is optional, so that it takes its default."""
    shorter = specification.rpartition(":")[0]
    is_alignment = specification[:1] in "ifvap" and shorter and not any(_faults_in_version(op, shorter))
    return Fix.reword(op.part(_ATTRIBUTE), specification, shorter) if is_alignment else None


@dialect.discardable_rule(_ATTRIBUTE)
def data_layout_is_well_formed(op: Op, layout: Attribute) -> Iterator[Problem]:
    """`llvm.data_layout` is a string of LLVM's layout specifications, such as `i64:64`, with `-` between them."""
    if not isinstance(layout, StringAttr):
        yield op.error(f"expected '{_ATTRIBUTE}' to be a string attributes", _ATTRIBUTE)
        return
    for specification in layout.value.split("-") if layout.value else ():
        for fault in _faults_in_version(op, specification):
            place = f", in '{specification}'" if specification else ""
            yield op.error(
                f"invalid data layout descriptor: {fault}{place}", _ATTRIBUTE, fix=_shortening(op, specification)
            )
