"""Building composites and taking them apart; vectors and matrices."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from mlirls.dialects.shared.functions import differ
from mlirls.dialects.spirv import dialect, types
from mlirls.dialects.spirv.types import component_count, component_type
from mlirls.ir.attributes import ArrayAttr, IntegerAttr
from mlirls.ir.problems import Code, Fix, Part, Problem
from mlirls.ir.types import UNKNOWN, FloatType, ForeignType, IntegerType, Type, VectorType
from mlirls.ir.versions import TRUNK
from mlirls.syntax.errors import ParseError
from mlirls.syntax.op_parser import OpParser
from mlirls.verify.view import Op

_RESULT = Part("result_type")
_UNDEFINED_COMPONENT = 0xFFFFFFFF
_COOPERATIVE_USES = {"a": "MatrixA", "b": "MatrixB", "c": "MatrixAcc"}


def _member_at(type: Type, indices: Sequence[int]) -> Type | str:
    """The type that the indices lead to, or what is wrong with them."""
    if not indices:
        return "expected at least one index for spirv.CompositeExtract"
    for index in indices:
        if isinstance(type, ForeignType):
            return UNKNOWN
        if not types.is_composite(type):
            return f"cannot extract from non-composite type '{type}' with index {index}"
        if (count := types.member_count(type)) is not None and not 0 <= index < count:
            return f"index {index} out of bounds for '{type}'"
        type = types.member_type(type, index)
    return type


@dialect.syntax("spirv.CompositeExtract")
def read_extract(p: OpParser) -> None:
    composite, start, indices = p.operand(), p.position, p.attribute()
    if not isinstance(indices, ArrayAttr):
        p.fail("expected a 32-bit integer array attribute for 'indices'", start, Code.INVALID_ATTRIBUTE)
    for index in indices.items:
        if not isinstance(index, IntegerAttr):
            p.fail(f"expected an 32-bit integer for index, but found '{index}'", start, Code.INVALID_ATTRIBUTE)
    p.set("indices", indices)
    indices_end, type = p.end, p.colon_type()
    member = _member_at(type, [index.value for index in indices.items if isinstance(index, IntegerAttr)])
    if isinstance(member, str):
        raise ParseError(member, start, indices_end, Code.VERIFIER)
    p.add_operand(composite, type)
    p.add_results(member)


@dialect.syntax("spirv.CompositeInsert")
def read_insert(p: OpParser) -> None:
    member = p.operand()
    p.expect(",")
    composite = p.operand()
    p.set("indices", p.attribute())
    p.add_operand(member, p.colon_type())
    p.expect("into")
    type = p.read_type()
    p.add_operand(composite, type)
    p.add_results(type)


@dialect.rule("spirv.CompositeExtract", "spirv.CompositeInsert")
def indices_lead_to_the_member(op: Op) -> Iterator[Problem]:
    """The indices lead to a member of the composite, and what is extracted or inserted has that member's type."""
    composite, result = op.type("composite"), op.result_type
    member = _member_at(composite, op.integers("indices"))
    if isinstance(member, str):
        yield op.error(member, "indices", plain=True)
    elif op.name == "spirv.CompositeExtract":
        yield from types.check_result_type(
            op, member, f"invalid result type: expected '{member}' but provided '{result}'"
        )
    elif differ(op.type("object"), member):
        message = f"object operand type should be '{member}', but found '{op.type('object')}'"
        yield op.error(message, op.type_part("object"), code=Code.TYPE_MISMATCH)
    else:
        message = f"result type should be the same as the composite type, but found '{composite}' vs '{result}'"
        yield from types.check_result_type(op, composite, message)


@dialect.rule("spirv.CompositeConstruct")
def constituents_fill_the_composite(op: Op) -> Iterator[Problem]:
    """There is an operand for each member, of its type. A vector may also be built from shorter vectors, and a
    cooperative matrix takes one scalar.
    """
    given, result = op.operand_types, op.result_type
    is_cooperative = types.is_a(result, types.COOPERATIVE_MATRIX, types.JOINT_MATRIX)
    count = 1 if is_cooperative else types.member_count(result) or 0
    if len(given) == count:
        for at, type in enumerate(given):
            if differ(type, expected := types.member_type(result, at)):
                message = f"operand type mismatch: expected operand type '{expected}', but provided '{type}'"
                yield op.error(message, Part("operand", at), code=Code.TYPE_MISMATCH)
    elif is_cooperative:
        yield op.error(f"has incorrect number of operands: expected 1, but provided {len(given)}")
    elif isinstance(result, VectorType):
        yield from _pieces_fill_the_vector(op, result)
    else:
        yield op.error(
            "expected to return a vector or cooperative matrix when the number of constituents is less than what the "
            f"result needs: '{result}' has {count} members, and {len(given)} are given"
        )


def _pieces_fill_the_vector(op: Op, vector: VectorType) -> Iterator[Problem]:
    for at, type in enumerate(op.operand_types):
        if not isinstance(type, VectorType | IntegerType | FloatType):
            message = f"expected operand to have a scalar or vector type, but provided '{type}'"
            yield op.error(f"operand type mismatch: {message}", Part("operand", at), code=Code.TYPE_MISMATCH)
        if component_type(type) is not vector.element:
            message = f"expected to be '{vector.element}', but provided '{component_type(type)}'"
            yield op.error(f"operand element type mismatch: {message}", Part("operand", at), code=Code.TYPE_MISMATCH)
    if (total := sum(map(component_count, op.operand_types))) != vector.element_count:
        message = f"has incorrect number of operands: expected {vector.element_count}, but provided {total}"
        yield op.error(message, fix=types.resizing_fix(op, total) if total > 1 else None)


@dialect.rule("spirv.VectorShuffle")
def selectors_pick_each_component(op: Op) -> Iterator[Problem]:
    """There is a selector for each component of the result, and each picks a component of the two vectors or is
    `0xffffffff`.
    """
    selectors, count = op.integers("components"), component_count(op.result_type)
    if len(selectors) != count:
        message = f"mismatch with the number of component selectors ({len(selectors)})"
        fix = types.resizing_fix(op, len(selectors)) if len(selectors) > 1 else None
        yield op.error(f"result type element count ({count}) {message}", "components", fix=fix)
    available = sum(map(component_count, op.operand_types))
    for selector in (selector % 2**32 for selector in selectors):
        if available <= selector != _UNDEFINED_COMPONENT:
            message = f"component selector {selector} out of range: expected to be in [0, {available}) or 0xffffffff"
            yield op.error(message, "components")


@dialect.rule("spirv.VectorTimesScalar")
def scaling_keeps_the_vector_type(op: Op) -> Iterator[Problem]:
    """The result has the vector's type, and the scalar that of its components."""
    yield from types.check_result_type(op, op.type("vector"), "vector operand and result type mismatch")
    if op.type("scalar") is not component_type(op.result_type):
        yield op.error("scalar operand and result element type match: they differ", "scalar")


def _columns(matrix: Type) -> int | None:
    return types.member_count(matrix)


def _rows(matrix: Type) -> int:
    return component_count(types.member_type(matrix))


def _size(op: Op, subject: str) -> int | None:
    """`matrix rows`, `matrix columns` or `vector elements`, of a named operand or result."""
    name, measure = subject.split()
    return {"rows": _rows, "columns": _columns, "elements": component_count}[measure](op.type(name))


_RESULT_SIZES = {
    "spirv.Transpose": ("matrix rows", "matrix columns"),
    "spirv.MatrixTimesVector": ("matrix rows",),
    "spirv.VectorTimesMatrix": ("matrix columns",),
    "spirv.MatrixTimesMatrix": ("rightmatrix columns", "leftmatrix rows"),
    "spirv.OuterProduct": ("vector2 elements", "vector1 elements"),
}
"""Where a resulting vector has its length from, or a matrix its columns and rows."""


def _product_fix(op: Op) -> Fix | None:
    """The result that follows from the operands, if they have one type of component."""
    element, *others = {component_type(type) for type in op.operand_types}
    if others or op.name not in _RESULT_SIZES or types.is_a(op.result_type, types.COOPERATIVE_MATRIX):
        return None
    *columns, rows = (_size(op, subject) for subject in _RESULT_SIZES[op.name])
    if not all(size in (2, 3, 4) for size in (*columns, rows)):
        return None
    vector = f"vector<{rows}x{element}>"
    return types.result_fix(f"!spirv.matrix<{columns[0]} x {vector}>" if columns else vector)


def _agree(op: Op, one: str, other: str, words: str = "", plain: bool = False) -> Iterator[Problem]:
    """`words` are those of MLIR 22, with `{0}` and `{1}` for the sizes."""
    if (sizes := (_size(op, one), _size(op, other)))[0] != sizes[1]:
        at = "result" if one.startswith("result") else other.split()[0]
        problem = op.error(words.format(*sizes), at, fix=_product_fix(op) if at == "result" else None, plain=plain)
        yield types.reworded(op, problem, f"{one} count matches {other} count")


def _share_components(op: Op, names: str, odd_one: str, words: str, plain: bool = False) -> Iterator[Problem]:
    """`names` are all that must share them, of which `odd_one` is compared with the last."""
    last = names.rpartition(" ")[2]
    if component_type(op.type(odd_one)) is not component_type(op.type(last)):
        yield types.reworded(
            op, op.error(words, last, fix=_product_fix(op), plain=plain), f"all of {{{names}}} have same element type"
        )


@dialect.rule("spirv.MatrixTimesScalar")
def scalar_is_a_component(op: Op) -> Iterator[Problem]:
    """The scalar has the type of the matrix's components."""
    words = "input matrix components' type and scaling value must have the same type"
    yield from _share_components(op, "matrix, scalar", "matrix", words)


@dialect.rule("spirv.Transpose")
def transposing_swaps_rows_and_columns(op: Op) -> Iterator[Problem]:
    """The result has a row for each column of the matrix and a column for each row, with the same components."""
    for one, other in (("rows", "columns"), ("columns", "rows")):
        words = f"input matrix {one} count must be equal to output matrix {other} count"
        yield from _agree(op, f"matrix {one}", f"result {other}", words, plain=True)
    words = "input and output matrices must have the same component type"
    yield from _share_components(op, "matrix, result", "matrix", words, plain=True)


@dialect.rule("spirv.MatrixTimesVector")
def matrix_times_vector_conforms(op: Op) -> Iterator[Problem]:
    """The vector has a component for each column of the matrix, and the result has one for each row, of the matrix's
    component type.
    """
    yield from _agree(
        op, "matrix columns", "vector elements", "matrix columns ({0}) must match vector operand size ({1})"
    )
    yield from _agree(op, "matrix rows", "result elements", "result size ({1}) must match the matrix rows ({0})")
    yield from _share_components(op, "matrix, result", "matrix", "matrix and result element types must match")


@dialect.rule("spirv.VectorTimesMatrix")
def vector_times_matrix_conforms(op: Op) -> Iterator[Problem]:
    """The vector has a component for each row of the matrix, and the result has one for each column, of the matrix's
    component type.
    """
    words = "number of components in vector must equal the number of components in each column in matrix"
    yield from _agree(op, "matrix rows", "vector elements", words)
    words = "number of columns in matrix must equal the number of components in result"
    yield from _agree(op, "matrix columns", "result elements", words)
    words = "matrix must be a matrix with the same component type as the component type in result"
    yield from _share_components(op, "matrix, result", "matrix", words)


@dialect.rule("spirv.MatrixTimesMatrix")
def matrix_product_conforms(op: Op) -> Iterator[Problem]:
    """The left matrix has a column for each row of the right one. The result has the left one's rows and the right
    one's columns, and all have one component type.
    """
    words = "left matrix columns' count must be equal to the right matrix rows' count"
    yield from _agree(op, "leftmatrix columns", "rightmatrix rows", words, plain=True)
    words = "right and result matrices must have equal columns' count"
    yield from _agree(op, "rightmatrix columns", "result columns", words, plain=True)
    for side in ("right", "left"):
        words = f"{side} and result matrices' component type must be the same"
        yield from _share_components(op, "leftmatrix, rightmatrix, result", f"{side}matrix", words, plain=True)
    words = "left and result matrices must have equal rows' count"
    yield from _agree(op, "leftmatrix rows", "result rows", words, plain=True)


@dialect.rule("spirv.OuterProduct", since=TRUNK)
def outer_product_conforms(op: Op) -> Iterator[Problem]:
    """The result has a row for each component of the first vector, and a column for each of the second."""
    if len({component_type(type) for type in (*op.operand_types, op.result_type)}) > 1:
        yield types.unmet(op, "all of {vector1, vector2, result} have same element type", _RESULT, _product_fix(op))
    yield from _agree(op, "result rows", "vector1 elements")
    yield from _agree(op, "result columns", "vector2 elements")


@dialect.rule("spirv.KHR.CooperativeMatrixMulAdd")
def cooperative_product_conforms(op: Op) -> Iterator[Problem]:
    """The operands are an M×K `MatrixA`, a K×N `MatrixB` and an M×N `MatrixAcc` in one scope. Matrix operands are only
    for integers.
    """
    a, b, c = matrices = [types.as_a(op.type(name), types.COOPERATIVE_MATRIX) for name in _COOPERATIVE_USES]
    for at, (matrix, use) in enumerate(zip(matrices, _COOPERATIVE_USES.values(), strict=True)):
        if str(matrix["use"]) != use:
            yield op.error(f"operand #{at} must be of use '{use}'", Part("operand", at))
    if not a["scope"] == b["scope"] == c["scope"]:
        yield op.error("matrix scope mismatch")
    sizes = {"M": (a["rows"], c["rows"]), "N": (b["columns"], c["columns"]), "K": (a["columns"], b["rows"])}
    for dimension, (one, other) in sizes.items():
        if one != other:
            yield op.error(f"matrix size mismatch on dimension '{dimension}': {one} and {other}")
    if op.has("matrix_operands") and not all(isinstance(component_type(each), IntegerType) for each in matrices):
        yield op.error("Matrix Operands require all matrix element types to be Integer Types", "matrix_operands")
