"""How hovers, signature help and snippets show the hand-written syntax."""

from mlirls.dialects.linalg import dialect
from mlirls.dialects.linalg.layouts import ELEMENTWISE_INPUTS, layout_of
from mlirls.dialects.sketching import Snippet
from mlirls.ir.definitions import OpDef
from mlirls.ir.versions import TRUNK

_INS_OUTS = "ins ( %inputs… : ‹types› ) outs ( %outputs… : ‹types› )"
_ONE_IN_ONE_OUT = "ins ( %input : ‹type› ) outs ( %init : ‹type› )"

dialect.sketch("linalg.generic", f"‹attributes› {_INS_OUTS} ⟦ attrs = ‹dictionary› ⟧ {{…}} ⟦ -> ‹types› ⟧")
dialect.sketch("linalg.elementwise", f"kind = #linalg.elementwise_kind < ‹kind› > {_INS_OUTS} ⟦ -> ‹types› ⟧")
dialect.sketch("linalg.elementwise", f"< ‹kind› > {_INS_OUTS} ⟦ -> ‹types› ⟧", since=TRUNK)
dialect.sketch(
    "linalg.scaled_contract",
    "indexing_maps = [ ‹maps…› ] ins ( %lhs , %lhs_scale , %rhs , %rhs_scale : ‹type› , ‹type› , ‹type› , ‹type› ) "
    "outs ( %output : ‹type› ) ⟦ -> ‹types› ⟧",
)
dialect.sketch(
    "linalg.contract",
    "indexing_maps = [ ‹maps…› ] ins ( %lhs , %rhs : ‹type› , ‹type› ) outs ( %output : ‹type› ) ⟦ -> ‹types› ⟧",
)
dialect.sketch("linalg.map", "ins ( %inputs… : ‹types› ) outs ( %init : ‹type› ) ( ‹arguments› ) {…}")
dialect.sketch(
    "linalg.reduce",
    "ins ( %inputs… : ‹types› ) outs ( %inits… : ‹types› ) dimensions = [ ‹dimensions…› ] ( ‹arguments› ) {…}",
)
dialect.sketch("linalg.broadcast", f"{_ONE_IN_ONE_OUT} dimensions = [ ‹dimensions…› ]")
dialect.sketch("linalg.transpose", f"{_ONE_IN_ONE_OUT} permutation = [ ‹permutation…› ]")
dialect.sketch("linalg.yield", "⟦ %values… : ‹types› ⟧")


def _named(definition: OpDef) -> str | None:
    name = definition.name.removeprefix("linalg.")
    layout = layout_of(name)
    count = len(layout) - 1 if layout else ELEMENTWISE_INPUTS.get(name)
    if count is None:
        return f"{_INS_OUTS} ⟦ -> ‹types› ⟧" if [*definition.groups][-2:] == ["inputs", "outputs"] else None
    inputs = ("%input",) if count == 1 else ("%lhs", "%rhs") if count == 2 else [f"%input{at}" for at in range(count)]
    return f"ins ( {' , '.join(inputs)} : {' , '.join(['‹type›'] * count)} ) outs ( %output : ‹type› ) ⟦ -> ‹type› ⟧"


dialect.sketch("linalg.*", _named)

dialect.snippet(
    "linalg.generic",
    Snippet(
        "{indexing_maps = [affine_map<(${1:d0}) -> (${1:d0})>, affine_map<(${1:d0}) -> (${1:d0})>], "
        'iterator_types = [${2:"parallel"}]} ins(${3:%input} : ${4:type}) outs(${5:%init} : ${6:type}) {\n'
        "^bb0(%in: ${7:f32}, %out: ${7:f32}):\n\tlinalg.yield ${8:%in} : ${7:f32}\n}",
        " -> ${6:type}",
    ),
)
_ONE_EACH = "ins(${1:%input} : ${2:type}) outs(${3:%init} : ${4:type})"
_BODY = "(%in: ${6:f32}, %out: ${6:f32}) {\n\tlinalg.yield ${7:%in} : ${6:f32}\n}"
dialect.snippet("linalg.map", Snippet(f"{_ONE_EACH} {_BODY}"))
dialect.snippet("linalg.reduce", Snippet(f"{_ONE_EACH} dimensions = [${{5:0}}] {_BODY}"))
