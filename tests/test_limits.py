"""Input far past what people write gets one warning that names the limit, or is simply checked."""

import pytest

from marks import ENGINE, analysed
from mlirls.ir.problems import Code, Severity


def nested(depth):
    return '"a.b"() ({' * depth + "}) : () -> ()" * depth


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (nested(100_000), "regions nest more than 500 deep"),
        ("module {\n" * 100_000, "regions nest more than 500 deep"),
        (f"func.func private @f({'tuple<' * 10_000}{'>' * 10_000})", "200"),
        (f'{", ".join(f"%r{n}" for n in range(2000))} = my.op\n"a.b"(%r1999) : (i1) -> ()', "more than 1000 results"),
    ],
    ids=["regions", "unclosed regions", "types", "results"],
)
def test_past_a_limit_there_is_one_warning(text, words):
    (diagnostic,) = analysed(text).diagnostics()
    assert (diagnostic.code, diagnostic.severity) == (Code.LIMIT, Severity.WARNING)
    assert words in diagnostic.message


def test_just_inside_the_limit_the_innermost_op_is_checked():
    text = nested(500).replace("{})", "{ %x = arith.constant 1 : f32 })")
    assert [diagnostic.code for diagnostic in analysed(text).diagnostics()] == [Code.INVALID_ATTRIBUTE]
    assert not ENGINE.registry.failures


def test_an_unknown_op_may_have_thousands_of_arguments():
    arguments = ", ".join(f"%a{n}: i32" for n in range(3000))
    assert not analysed(f"my.func @f({arguments}) {{\n  %s = arith.addi %a0, %a2999 : i32\n}}").diagnostics()


def test_a_name_is_suggested_among_many():
    functions = "".join(f"func.func private @callee_{n}()\n" for n in range(1000))
    (diagnostic,) = analysed(f"{functions}func.call @calee_77() : () -> ()").diagnostics()
    assert diagnostic.message.endswith("did you mean '@callee_77'?")
