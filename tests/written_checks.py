"""Judges written CHECK lines from outside: by the real FileCheck, on an output and on wrong variants of it."""

import re

_strings = re.compile(r'"(?:[^"\\]|\\.)*"')
_values = re.compile(r"%[\w$.-]+(?:#\d+)?")
_op = re.compile(r'\s+(?:%[^=]+= )?(?:"?\w+\.[\w.]+|return\b|call\b)')
_directive = re.compile(r"[ \t]*//+\s*[A-Z][\w-]*(?:\{LITERAL\})?:")


def code_of(text):
    """The lines that are not directives."""
    return [line for line in text.splitlines() if "RUN:" in line or not _directive.match(line)]


def with_swapped_operands(output):
    lines = output.split("\n")
    for at, line in enumerate(lines):
        plain = _strings.sub(lambda found: " " * len(found[0]), line)
        if not _op.match(line) or (line.endswith("{") and "@" in plain) or re.search(r"(?:func|import) ", plain):
            continue
        start = plain.find(" = ") if plain.lstrip().startswith("%") else 0
        # One before `=` or `:` without a space is the argument of a region, as are those of `(%i, %j) in`.
        own = r" = |:|(?:, %\w+)*\) (?:=|in) "
        uses = [each for each in _values.finditer(plain, start) if not re.compile(own).match(plain, each.end())]
        for one, other in zip(uses, uses[1:], strict=False):
            if one[0] != other[0]:
                swapped = line[: one.start()] + other[0] + line[one.end() : other.start()] + one[0]
                yield "\n".join([*lines[:at], swapped + line[other.end() :], *lines[at + 1 :]])


def with_a_dropped_op(output):
    lines = output.split("\n")
    for at, line in enumerate(lines):
        if _op.match(line):
            end, depth = at, int(line.endswith("{"))
            while depth:
                end += 1
                depth += lines[end].endswith("{") - lines[end].lstrip().startswith("}")
            yield "\n".join(lines[:at] + lines[end + 1 :])
