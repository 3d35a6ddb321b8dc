"""Which MLIR a file is judged by, and `check --fix`."""

import json
import sys

import pytest

from platforms import needs_posix

OLD = """func.func @f(%v: vector<4xf32>, %i: index) -> f32 {
  %e = vector.extractelement %v[%i : index] : vector<4xf32>
  return %e : f32
}
"""
NEW = OLD.replace("extractelement %v[%i : index] :", "extract %v[%i] : f32 from")


def checkout(folder, major, minor, suffix=""):
    parts = {"MAJOR": major, "MINOR": minor, "PATCH": 0, "SUFFIX": suffix}
    lines = (f"if(NOT DEFINED LLVM_VERSION_{k})\n  set(LLVM_VERSION_{k} {v})\nendif()\n" for k, v in parts.items())
    return {f"{folder}/cmake/Modules/LLVMVersion.cmake": "".join(lines)}


def judged(mlirls, files, *flags, name="p/test/a.mlir"):
    done = mlirls("check", "--format", "json", "--stats", name, *flags, files={name: OLD, "p/.git": "", **files})
    result = json.loads(done.stdout)
    [version] = result["stats"].get("mlirVersions", [{}])
    return version.get("version"), [each["severity"] for each in result["diagnostics"]]


def test_told_nothing_dropped_syntax_gets_a_hint_that_names_the_versions(mlirls):
    done = mlirls("check", "--format", "json", "a.mlir", files={"a.mlir": OLD})
    [hint] = json.loads(done.stdout)["diagnostics"]
    assert (done.returncode, hint["severity"], hint["code"]) == (0, "hint", "version")
    assert hint["message"] == "'vector.extractelement' is in MLIR 19, 20 and 21, and was dropped in 22"


@pytest.mark.parametrize(
    ("setting", "wanted"),
    [
        ("21", ("21", [])),
        ('"22"', ("22", ["error"])),
        ('"trunk"', ("trunk", ["warning"])),
        ("25", ("trunk", ["warning"])),
    ],
)
def test_the_setting(mlirls, setting, wanted):
    assert judged(mlirls, {"p/mlirls.toml": f"mlirVersion = {setting}", **checkout("p/llvm", 19, 1)}) == wanted


def test_the_flag_wins_and_the_statistics_say_why(mlirls):
    files = {"mlirls.toml": "mlirVersion = 22", "a.mlir": OLD}
    done = mlirls("check", "--stats", "--mlir-version", "20", "a.mlir", files=files)
    assert done.returncode == 0
    assert "1 file judged as MLIR 20: set by --mlir-version" in done.stdout


@pytest.mark.parametrize("value", ["18", "true", '"latest"', "21.1", "[21]"])
def test_a_version_that_we_do_not_know_is_refused(mlirls, value):
    for done in (
        mlirls("check", "a.mlir", files={"mlirls.toml": f"mlirVersion = {value}", "a.mlir": NEW}),
        mlirls("check", "-", "--mlir-version", value),
    ):
        assert (done.returncode, 'a number from 19 on, or "trunk"' in done.stderr) == (2, True)


@pytest.mark.parametrize(
    ("files", "wanted"),
    [
        (checkout("p", 24, 0, "git"), ("trunk", ["warning"])),
        (checkout("p/third_party/llvm-project", 22, 1), ("22", ["error"])),
        ({"p/.gitmodules": '[submodule "a"]\n\tpath = odd/place\n', **checkout("p/odd/place", 20, 1)}, ("20", [])),
        (checkout("p/llvm", 22, 0, "git"), ("22", [])),
        ({"p/llvm/llvm/CMakeLists.txt": "set(LLVM_VERSION_MAJOR 17)"}, (None, ["hint"])),
        (checkout("llvm-project", 22, 1), (None, ["hint"])),
        (
            {
                "p/build/CMakeCache.txt": "MLIR_DIR:PATH=../../x/cmake/mlir\n",
                "x/cmake/llvm/LLVMConfig.cmake": "set(LLVM_VERSION_MAJOR 21)\nset(LLVM_VERSION_MINOR 1)\n",
            },
            ("21", []),
        ),
        ({"p/cmake-build-debug/CMakeCache.txt": "MLIR_DIR:PATH=/absent/llvm-19/lib/cmake/mlir\r\n"}, ("19", [])),
        (
            {"p/build/CMakeCache.txt": "CMAKE_PROJECT_NAME:STATIC=p\nCMAKE_PROJECT_VERSION:STATIC=22.1\n"},
            (None, ["hint"]),
        ),
    ],
    ids=["inside", "vendored", "submodule", "between", "too old", "outside", "cache", "other machine", "own version"],
)
def test_the_project_s_own_evidence(mlirls, files, wanted):
    assert judged(mlirls, files) == wanted


@needs_posix
def test_a_named_opt_tells_and_one_that_is_only_in_path_does_not(mlirls, tmp_path, monkeypatch):
    (program := tmp_path / "mlir-opt").write_text(f"#!{sys.executable}\nprint('LLVM version 20.1.8')\n")
    program.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    assert judged(mlirls, {}, "--opt-path", str(program)) == ("20", [])
    assert judged(mlirls, {}, "--opt") == (None, ["hint"])


def test_fix_changes_nothing_else_in_the_file(mlirls, tmp_path):
    def saved(text):
        return ("\ufeff// é\n" + "// -----\n".join([text] * 3)).replace("\n", "\r\n").encode()

    done = mlirls("check", "--fix", ".", files={"a.mlir": saved(OLD)})
    assert (done.returncode, done.stderr) == (0, "mlirls: a.mlir: rewrote 3 places\n")
    assert (tmp_path / "a.mlir").read_bytes() == saved(NEW)


@pytest.mark.parametrize(
    ("settings", "text"),
    [
        ("mlirVersion = 21", OLD),
        ('severity.version = "off"', OLD),
        ('exclude = ["a.mlir"', OLD),
        ("mlirVersion = 22", OLD.replace("  %e =", "  // expected-error @below {{is unknown}}\n  %e =")),
        ("", NEW.replace("%e : f32", "%ee : f32")),
    ],
    ids=["current", "switched off", "broken settings", "expected", "another kind of fix"],
)
def test_fix_leaves_alone(mlirls, tmp_path, settings, text):
    mlirls("check", "--fix", "a.mlir", files={"mlirls.toml": settings, "a.mlir": text})
    assert (tmp_path / "a.mlir").read_text() == text


@pytest.mark.parametrize(("ignored", "status"), [("[]", 1), ('["llvm"]', 0)])
def test_an_ignored_dialect_s_attributes_are_not_checked(mlirls, ignored, status):
    files = {"mlirls.toml": f"ignoredDialects = {ignored}"}
    text = "func.func private @f(i32 {llvm.noalias = 1})\n"
    assert mlirls("check", "-", files=files, input=text).returncode == status
