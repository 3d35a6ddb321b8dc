"""`import mlirls`."""

from concurrent.futures import ThreadPoolExecutor

import pytest

import mlirls

TEXT = 'func.func @f(%count: i32) -> i32 {\n"é.😀"() : () -> () return %cuont : i32\n}\n'
OLD = "%v = arith.constant dense<0> : vector<i32>\n%e = vector.extractelement %v[] : vector<i32>\n"


def test_check_gives_plain_values():
    message = "use of undeclared SSA value name '%cuont'; did you mean '%count'?"
    assert mlirls.check(TEXT) == [mlirls.Diagnostic(2, 27, 2, 33, message, "error", *["undefined-value"] * 2)]
    assert str(mlirls.check(TEXT)[0]) == f"2:27: error: {message} [undefined-value]"
    assert mlirls.check("\ufeff" + TEXT.replace("\n", "\r\n")) == mlirls.check(TEXT)


def test_check_takes_a_version_and_dialects_to_ignore():
    def levels(**options):
        return [each.severity for each in mlirls.check(OLD, **options)]

    assert (levels(), levels(mlir_version=21), levels(mlir_version="22")) == (["hint"], [], ["error"])
    assert levels(mlir_version=22, ignored_dialects=["vector"]) == []
    with pytest.raises(ValueError, match="from 19 on"):
        levels(mlir_version=7)


def test_with_a_path_the_project_counts(tmp_path):
    (config := tmp_path / "mlirls.toml").write_text('severity.undefined-value = "warning"')
    assert [each.severity for each in mlirls.check(TEXT, path=tmp_path / "made" / "a.mlir")] == ["warning"]
    config.write_text("[severity")
    for _ in range(2):
        with pytest.raises(ValueError, match="not valid TOML"):
            mlirls.check(TEXT, path=tmp_path / "a.mlir")


def test_threads_may_call_at_once():
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(mlirls.check, [TEXT] * 20)) == [mlirls.check(TEXT)] * 20


def test_format():
    assert (
        mlirls.format("module {\r\nfunc.func private @f()  \r\n}\r\n")
        == "module {\r\n  func.func private @f()\r\n}\r\n"
    )
