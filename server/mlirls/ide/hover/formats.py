"""How a project can tell us the syntax of an op that we could not read."""

from __future__ import annotations

from collections.abc import Iterator

from mlirls.ide.markup import Code, Paragraph, Piece
from mlirls.ir.definitions import OpDef
from mlirls.syntax.errors import ParseError
from mlirls.syntax.formats.elements import Custom, Variable, parse_format, walk
from mlirls.syntax.target import Target


def how_to_state(definition: OpDef, target: Target) -> Iterator[Piece]:
    if directive := _lacking_directive(definition, target):
        names = [
            next((each.name for each in walk([part]) if isinstance(each, Variable)), "") for part in directive.arguments
        ]
        parameters = [f"${name}" if name and name not in names[:at] else f"$arg{at}" for at, name in enumerate(names)]
        entry = f'[formats.directives]\n"{directive.name}({", ".join(parameters)})" = "{" ".join(parameters)}"'
    else:
        entry = f'[formats.ops]\n"{definition.name}" = "{_first_draft(definition)}"'
    yield Paragraph("To have it read, state its syntax in `mlirls.toml` as an `assemblyFormat`, starting from:")
    yield Code(entry, "toml")


def _lacking_directive(definition: OpDef, target: Target) -> Custom | None:
    try:
        directives = [each for each in walk(parse_format(definition.format or "")) if isinstance(each, Custom)]
    except ParseError:
        return None
    lacking = [each for each in directives if not target.first.directive(definition.dialect, each.name)]
    return max(lacking, key=lambda each: len(each.arguments), default=None)


def _first_draft(definition: OpDef) -> str:
    required = [name for name, attribute in definition.attributes.items() if not attribute.optional]
    words = [*(f"${name}" for name in required), " `,` ".join(f"${group.name}" for group in definition.operands)]
    words += [f"${part.name}" for parts in (definition.successors, definition.regions) for part in parts]
    has_values = definition.operands or definition.results
    return " ".join(filter(None, [*words, "attr-dict", "`:` functional-type(operands, results)" if has_values else ""]))
