"""`check`, `init` and `catalog` in a project that has its own dialect."""

import json
import os
import shutil
from pathlib import Path

import pytest

from tally import COUNT, MLIR_INCLUDE, OPS, TBLGEN, copy_example, needs_tblgen, rewrite

pytestmark = needs_tblgen
MISSPELT = COUNT.replace("tally.read", "tally.raed")
MLIR_19 = Path("/usr/lib/llvm-19/include")


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    return copy_example(tmp_path, monkeypatch)


@pytest.fixture
def no_programs():
    return {**os.environ, "PATH": ""}


def test_the_example_is_clean(mlirls):
    done = mlirls("check", "--stats", "count.mlir")
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (MISSPELT, "did you mean 'tally.read'?"),
        (COUNT.replace("tally.read", "tally.total"), "custom op 'tally.total' is unknown"),
        (COUNT.replace("i8", "f32"), "'tally.add' op operand #1 must be 8-bit signless integer or 32-bit"),
        (COUNT.replace("{start = 0}", ""), "'tally.new' op requires attribute 'start'"),
        (COUNT.replace("start = 0", "start = -1"), "whose value is non-negative"),
        (COUNT.replace("saturate", "saturat"), "saturate"),
        ('"tally.report"() : () -> ()', "expects parent op 'func.func'"),
    ],
)
def test_mistakes_are_caught(mlirls, text, words):
    done = mlirls("check", "-", input=text)
    assert (done.returncode, words in done.stdout, "1 error" in done.stdout) == (1, True, True)


def test_the_cache_saves_running_tblgen_until_a_file_changes(mlirls, project):
    counting = project / "counting-tblgen"
    counting.write_text(f'#!/bin/sh\necho run >> "{project}/runs"\nexec "{TBLGEN}" "$@"\n')
    counting.chmod(0o755)

    def runs():
        assert mlirls("check", "--tblgen", str(counting), "count.mlir").returncode == 0
        return (project / "runs").read_text().count("run")

    assert (runs(), runs()) == (1, 1)
    rewrite(project / "include/tally/TallyBase.td", "fixed width", "given width")
    assert runs() == 2


def test_a_broken_file_gets_one_line_and_the_last_good_dialect_stays(mlirls, project):
    assert mlirls("check", "count.mlir").returncode == 0
    line = rewrite(project / OPS, "outs Index:", "outs Idnex:")
    done = mlirls("check", "-", input=MISSPELT)
    [complaint] = done.stderr.splitlines()
    assert f"TallyOps.td:{line}: " in complaint and "Idnex" in complaint
    assert (done.returncode, "did you mean 'tally.read'?" in done.stdout) == (2, True)


@pytest.mark.parametrize(
    ("table", "words"),
    [
        ('files = ["gone/*.td"]', "mlirls.toml:2: no .td file matches 'gone/*.td'"),
        ('build = "gone"', "mlirls.toml:2: cannot read"),
        ('catalog = "gone.json"', "gone.json: no such file"),
        ('catalog = "count.mlir"', "count.mlir:1: not valid JSON"),
    ],
)
def test_a_wrong_path_gets_one_line(mlirls, table, words):
    done = mlirls("check", "count.mlir", files={"mlirls.toml": f"[dialects]\n{table}\n"})
    [complaint] = done.stderr.splitlines()
    assert (done.returncode, words in complaint) == (2, True)


def test_without_tblgen_it_says_what_is_needed(mlirls, no_programs):
    assert "need llvm-tblgen" in mlirls("check", "count.mlir", env=no_programs).stderr


def test_init_finds_the_files_and_never_overwrites(mlirls, project):
    (project / "mlirls.toml").unlink()
    passes = 'include "mlir/Pass/PassBase.td"\ninclude "tally/TallyOps.td"\ndef Fold : Pass<"fold">;\n'
    assert mlirls("init", files={"include/tally/Passes.td": passes}).returncode == 0
    written = (project / "mlirls.toml").read_text()
    assert f'files = [\n  "{OPS}",\n]\nincludes = [\n  "include",\n]' in written
    assert mlirls("init").returncode == 2
    assert (project / "mlirls.toml").read_text() == written


def test_init_prefers_the_list_that_a_build_wrote(mlirls, project):
    (project / "mlirls.toml").unlink()
    entry = f'--- !FileInfo:\n  filepath: "{project / OPS}"\n  includes: "{project / "include"};{MLIR_INCLUDE}"\n'
    mlirls("init", files={"build/tablegen_compile_commands.yml": entry * 2})
    assert 'build = "build"' in (project / "mlirls.toml").read_text()
    assert "did you mean 'tally.read'?" in mlirls("check", "-", input=MISSPELT).stdout


def test_an_exported_catalogue_needs_no_tblgen(mlirls, project, no_programs):
    rewrite(project / "mlirls.toml", "[dialects]\n", '[dialects]\ncatalog = "tally.json"\n')
    assert mlirls("catalog").returncode == 0
    assert str(project) not in (project / "tally.json").read_text()
    done = mlirls("check", "-", input=MISSPELT, env=no_programs)
    assert (done.stderr, "did you mean 'tally.read'?" in done.stdout) == ("", True)


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        (lambda content: content.update(version=99), "format version 1, not 99"),
        (lambda content: content["dialects"]["tally"]["ops"]["tally.add"].update(format=3), "'tally.add' is damaged"),
        (lambda content: content["dialects"]["tally"].update(constraints=[]), "is damaged"),
    ],
)
def test_a_damaged_catalogue_is_refused(mlirls, project, damage, words):
    mlirls("catalog", "-o", "tally.json")
    content = json.loads((project / "tally.json").read_text())
    damage(content)
    files = {"tally.json": json.dumps(content), "mlirls.toml": '[dialects]\ncatalog = "tally.json"\n'}
    assert words in mlirls("check", "count.mlir", files=files).stderr


def test_an_extension_adds_to_an_upstream_dialect(mlirls):
    extension = 'include "mlir/Dialect/Math/IR/MathBase.td"\ndef Own : Op<Math_Dialect, "own">;\n'
    files = {"own/Own.td": extension, "mlirls.toml": '[dialects]\nfiles = ["own/Own.td"]\n'}
    text = '%0 = "math.own"() : () -> i8\n%1 = math.sqrt %0 : i8\n'
    found = mlirls("check", "-", files=files, input=text).stdout
    assert "'math.own' op requires zero results" in found and "'math.sqrt' op operand #0 must be" in found


def test_a_copy_of_upstream_replaces_ours_and_rules_of_changed_ops_stand_down(mlirls, project):
    shutil.copytree(MLIR_INCLUDE / "mlir/Dialect/Complex", project / "own/mlir/Dialect/Complex")
    files = {"mlirls.toml": '[dialects]\nfiles = ["own/**/*.td"]\nincludes = ["own"]\n'}
    one_part = '%0 = "complex.constant"() <{NAME = [1.0]}> : () -> complex<f64>\n'
    assert mlirls("check", "-", files=files, input=one_part.replace("NAME", "value")).returncode == 1
    ops = project / "own/mlir/Dialect/Complex/IR/ComplexOps.td"
    rewrite(ops, "(ins ArrayAttr:$value)", "(ins ArrayAttr:$parts)")
    rewrite(ops, "$value attr-dict", "$parts attr-dict")
    rewrite(ops, '"conj"', '"mirror"')
    assert mlirls("check", "--stats", "-", input=one_part.replace("NAME", "parts")).returncode == 0
    assert "'complex.conj' is unknown" in mlirls("check", "-", input="complex.conj\n").stdout


@pytest.mark.skipif(not (MLIR_19 / "mlir/IR/OpBase.td").exists(), reason="needs the .td files of MLIR 19")
def test_mlir_19_imports(mlirls):
    files = {"mlirls.toml": f'[dialects]\nfiles = ["{MLIR_19}/mlir/**/*.td"]\nincludes = ["{MLIR_19}"]\n'}
    text = (
        "func.func @f(%a: tensor<4xf32>, %b: tensor<2x2xf32>) {\n"
        "  %0 = OP.pack %a inner_dims_pos = [0] inner_tiles = [2] into %b : tensor<4xf32> -> tensor<2x2xf32>\n"
        "  return\n}\n"
    )
    assert mlirls("check", "-", files=files, input=text.replace("OP", "tensor")).returncode == 0
    assert "'linalg.pack' is unknown" in mlirls("check", "-", input=text.replace("OP", "linalg")).stdout


def test_what_ods_gained_after_22(mlirls):
    ops = """
    include "mlir/IR/OpBase.td"
    include "mlir/IR/EnumAttr.td"
    def D : Dialect { let name = "my"; }
    def Kind : I32Enum<"Kind", "", [I32EnumCase<"near", 0>, I32EnumCase<"far", 1>]>;
    def KindAttr : EnumAttr<D, Kind, "kind"> { let assemblyFormat = "`<` $value `>`"; }
    class My<string name, dag parts, string format> : Op<D, name> {
      let arguments = parts;
      let assemblyFormat = format # " attr-dict";
    }
    def P : My<"prop", (ins I64Attr:$n, UnitAttr:$fast), "prop-dict">;
    def E : My<"enum", (ins KindAttr:$k), "enum($k)">;
    def L : My<"list", (ins OptionalAttr<I64Attr>:$x, UnitAttr:$y), "oilist<`,`>(`x` `=` $x | `y` $y)">;
    """
    text = "my.prop <{n = 1}>\nmy.prop <n = 1, fast>\nmy.enum far\nmy.list y, x = 2\nmy.prop <fast>\nmy.enum zzz\n"
    files = {"mlirls.toml": '[dialects]\nfiles = ["New.td"]\n', "New.td": ops}
    result = json.loads(mlirls("check", "--format", "json", "--stats", "-", files=files, input=text).stdout)
    assert [(each["line"], each["code"]) for each in result["diagnostics"]] == [
        (5, "missing-attribute"),
        (6, "invalid-attribute"),
    ]
    assert result["stats"]["dialects"]["my"]["opaque"] == 0
