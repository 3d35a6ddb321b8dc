"""C++ conditions, translated and then asked about values."""

import pytest

from marks import ENGINE
from mlirls.catalog.importer.classes import Class, Classes
from mlirls.catalog.importer.translation import translate
from mlirls.catalog.predicates import MOST_REMEMBERED, accepts, derive, verdicts_of
from mlirls.ir.definitions import TypeConstraint
from mlirls.ir.types import UNKNOWN, IntegerType

CLASSES = Classes([], [("shop::CartType", Class("type", "shop.cart"))])
VALUES = ENGINE.language.values
VECTOR = "::llvm::cast<::mlir::VectorType>($_self)"
EVEN_LENGTH = (
    f"[&]() -> bool {{ auto v = {VECTOR}; if (v.getRank() != 1) return false; return v.getDimSize(0) % 2 == 0; }}()"
)
NO_EMPTY_SIZE = "llvm::all_of(cast<ShapedType>($_self).getShape(), [](auto size) { return size != 0; })"


def constraint(condition):
    return TypeConstraint("", translate(condition, CLASSES, "::shop"))


@pytest.mark.parametrize(
    ("condition", "type", "verdict"),
    [
        ("$_self.isSignlessInteger(8)", "i8", True),
        ("$_self.isSignlessInteger(8)", "ui8", False),
        ("$_self.isInteger(8)", "ui8", True),
        ("::llvm::isa<::mlir::MemRefType, ::mlir::VectorType>($_self)", "vector<2xf32>", True),
        ("::llvm::isa<::mlir::MemRefType>($_self)", "memref<*xf32>", False),
        ("isa<CartType>($_self)", "!llvm.ptr", False),
        (f"{VECTOR}.getRank() < 2 && {VECTOR}.getRank() > 0", "vector<2xf32>", True),
        (f"{VECTOR}.getShape() == ArrayRef<int64_t>({{2, 3}})", "vector<3x2xf32>", False),
        (EVEN_LENGTH, "vector<4xi8>", True),
        (EVEN_LENGTH, "vector<3xi8>", False),
        (EVEN_LENGTH, "vector<4x4xi8>", False),
        (NO_EMPTY_SIZE, "tensor<?x1xi8>", True),
        (NO_EMPTY_SIZE, "tensor<?x0xi8>", False),
        ("isFancy($_self)", "i8", None),
        ("isFancy($_self) || $_self.isF32()", "f32", True),
        ("isFancy($_self) || $_self.isF32()", "f16", None),
        ("isFancy($_self) && $_self.isF32()", "f16", False),
        ("!(isFancy($_self))", "f16", None),
        ("(switch @ case) || $_self.isF32()", "f32", True),
        ("((unbalanced", "f32", None),
        (f"{VECTOR}.getRank() == 1", "f32", None),
        ("$_self.isF32()", "!other.thing", None),
        ("$_self.isF32()", "tensor<2x!other.thing>", None),
    ],
)
def test_verdict(condition, type, verdict):
    assert accepts(constraint(condition), VALUES.parse_type(type)) is verdict


@pytest.mark.parametrize(
    ("transform", "source", "derived"),
    [
        ("getI1SameShape($_self)", "vector<[4]xf32>", "vector<[4]xi1>"),
        ("getI1SameShape($_self)", "!other.thing", None),
        (f"{VECTOR}.getElementType()", "vector<4xf32>", "f32"),
        (f"{VECTOR}.getElementType()", "f32", None),
        (f"VectorType(VectorType::Builder({VECTOR}).dropDim(0))", "vector<2x[4]xi8>", "vector<[4]xi8>"),
        (f"IntegerType::get($_self.getContext(), {VECTOR}.getShape()[0] * 2)", "vector<8xf32>", "i16"),
        ("fancyType($_self)", "f32", None),
    ],
)
def test_derived_type(transform, source, derived):
    found = derive(translate(transform, CLASSES, "::shop"), VALUES.parse_type(source))
    assert found is (derived and VALUES.parse_type(derived))


def test_an_attribute_gives_its_type_and_an_unknown_type_nothing():
    assert derive(["self"], VALUES.parse_attribute("1 : i8")) is IntegerType(8)
    assert derive(["self"], UNKNOWN) is None


def test_remembered_verdicts_are_bounded():
    integers = constraint("$_self.isInteger()")
    assert all(accepts(integers, IntegerType(width)) for width in range(1, 3 * MOST_REMEMBERED))
    assert len(verdicts_of(integers)) <= MOST_REMEMBERED
