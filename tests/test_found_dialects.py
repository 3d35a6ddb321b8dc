"""The search for a project's dialects, the faults of their formats, and the uses of their definitions."""

import shutil
import subprocess

import pytest

from mlirls.project import survey
from mlirls.project.discovery import discover
from mlirls.project.found_dialects import load_found
from mlirls.project.uses import UseFinder, defined_at
from tally import EXAMPLE, MLIR_INCLUDE, OPS, TBLGEN, copy_example, needs_tblgen, rewrite

BASE = "include/tally/TallyBase.td"


@pytest.fixture
def top(tmp_path, monkeypatch):
    top = copy_example(tmp_path / "p", monkeypatch)
    (top / "mlirls.toml").unlink()
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    return top


def write(path, text=""):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


@pytest.mark.parametrize("limit", ["MOST_FOLDERS", "MOST_FILES"])
def test_a_search_past_its_limit_imports_nothing(top, monkeypatch, limit):
    monkeypatch.setattr(survey, limit, 4)
    for number in range(10):
        write(top / f"z{number}" / "Other.td")
    loaded = load_found(top, "", None)
    assert "too large" in loaded.complaint and not loaded.dialects and not loaded.program
    assert discover(top).files == (OPS,)


@pytest.mark.parametrize("mark", ["mlirls.toml", ".git/HEAD", "CMakeCache.txt"])
def test_a_search_stays_out_of_other_projects_and_builds(top, mark):
    write(top / mark)
    assert survey.survey(top.parent, is_unasked=True).files == []


@pytest.mark.parametrize(
    "include", ["third_party/llvm-project/mlir/include", "llvm/mlir/include", "deps/install/include"]
)
def test_a_checkout_or_an_install_is_the_projects_mlir_and_not_its_dialects(top, include):
    write(top / include / "mlir/IR/OpBase.td")
    write(top / include / "mlir/Dialect/Up/Up.td", "def Up : Dialect;")
    keys = discover(top)
    assert (keys.files, keys.includes) == ((OPS,), ("include", include))


def test_a_checkout_of_llvm_is_a_project(tmp_path):
    write(tmp_path / "mlir/include/mlir/IR/OpBase.td")
    write(tmp_path / "mlir/include/mlir/Dialect/Up/Up.td", "def Up : Dialect;")
    write(tmp_path / "llvm/include/Asm.td", "def Intel : AsmDialect;")
    keys = discover(tmp_path)
    assert (keys.files, keys.includes) == (("mlir/include/mlir/Dialect/Up/Up.td",), ("mlir/include", "llvm/include"))


def test_a_builds_list_counts_only_if_it_has_the_projects_files(top):
    entry = '--- !FileInfo:\n  filepath: "{0}/' + OPS + '"\n  includes: "{0}/include"\n'
    write(top / "build" / survey.BUILD_LIST, entry.format("/another/machine"))
    assert discover(top).files == (OPS,)
    write(top / ".git/HEAD")
    write(top.parent / "p-build" / survey.BUILD_LIST, entry.format(top))
    write(top.parent / "p-build/CMakeCache.txt", f"CMAKE_HOME_DIRECTORY:INTERNAL={top}\n")
    assert discover(top).build == "../p-build"


@needs_tblgen
def test_the_mlir_that_the_build_names_is_used(top):
    prefix = top.parent / "install"
    shutil.copytree(MLIR_INCLUDE / "mlir/IR", prefix / "include/mlir/IR", ignore=shutil.ignore_patterns("*.h*"))
    write(top / "build/CMakeCache.txt", f"MLIR_DIR:PATH={prefix}/lib/cmake/mlir\n")
    loaded = load_found(top, TBLGEN, None)
    assert (loaded.mlir, list(loaded.dialects), loaded.faults) == (prefix / "include", ["tally"], ())


@needs_tblgen
def test_without_any_mlir_the_projects_files_are_not_blamed(top, monkeypatch):
    monkeypatch.setattr("mlirls.project.dialects.installed_includes", lambda _: [])
    loaded = load_found(top, TBLGEN, None)
    assert "need MLIR's own .td files" in loaded.complaint and not loaded.faults


@needs_tblgen
def test_a_checkout_that_lacks_a_generated_file_is_not_the_whole_truth(top, monkeypatch):
    monkeypatch.setattr("mlirls.project.dialects.installed_includes", lambda _: [])
    mlir = top.parent / "checkout/mlir/include/mlir"
    shutil.copytree(MLIR_INCLUDE / "mlir/IR", mlir / "IR", ignore=shutil.ignore_patterns("*.h*", "Builtin*"))
    text = 'include "mlir/IR/OpBase.td"\ndef D : Dialect { let name = "arith"; }\ndef A : Op<D, "a">;\n'
    write(mlir / "Dialect/D.td", text + 'include "mlir/Dialect/Generated.td"\n')
    arith = load_found(top.parent / "checkout", TBLGEN, None).dialects["arith"]
    assert list(arith["ops"]) == ["arith.a"] and "is_authoritative" not in arith["info"]


@needs_tblgen
def test_a_dialect_that_two_folders_define_differently_is_left_alone(top):
    shutil.copytree(EXAMPLE / "include/tally", top / "chapter2")
    rewrite(top / "chapter2/TallyOps.td", "tally/TallyBase.td", "TallyBase.td")
    rewrite(top / "chapter2/TallyOps.td", "outs Index:", "outs I64:")
    loaded = load_found(top, TBLGEN, None)
    assert not loaded.dialects and "tally" in loaded.complaint


@needs_tblgen
@pytest.mark.parametrize(
    ("file", "old", "new", "at", "words"),
    [
        (OPS, "$counter attr-dict `:` q", "`counter` attr-dict `:` q", "assemblyFormat", "leaves out '$counter'"),
        (OPS, "type($amount)", "type($sum)", "$sum", "no variable '$sum'"),
        (OPS, "$overflow $counter `,` $amount", "$overflow operands", None, None),
        (OPS, "$overflow $counter", "$counter", None, None),
        (BASE, "`<` $bits `>`", "`<` `>`", "assemblyFormat", "leaves out '$bits'"),
        (BASE, "`<` $bits `>`", "`<` struct(params) `>`", None, None),
    ],
)
def test_a_format_is_faulty_where_mlir_tblgen_says_so(top, file, old, new, at, words):
    line = rewrite(top / file, old, new)
    found = load_found(top, TBLGEN, None).format_faults
    text = (top / file).read_text().split("\n")[line - 1]
    places = [(str(top / file), line, text.index(at) + 1)] if at else []
    assert [each[:3] for each in found] == places and all(words in each.message for each in found)
    if judge := shutil.which("mlir-tblgen", path=MLIR_INCLUDE.parent / "bin"):
        flags = ["-gen-op-defs"] if file == OPS else ["-gen-typedef-defs", "-typedefs-dialect=tally"]
        done = subprocess.run([judge, *flags, f"-I{MLIR_INCLUDE}", "-Iinclude", OPS], cwd=top, capture_output=True)
        assert bool(done.returncode) == bool(found)


def test_uses_are_ops_with_or_without_their_prefix_and_nothing_else():
    dialects = {"k": {"ops": {"k.func": {"default_dialect": "k"}, "k.end": {}}}}
    text = """// k.end
        k.func @k.end(%k.end: !k.end)
            attributes {end = "k.end", k.end = 1} {
          x.loop { end }
          %a, %b = end // 1
          "k.end"() // 2
          x.loop { k.end } // 3
          k.end_of_all
          end // 4
        }
        end"""
    found = UseFinder(["k.end"], dialects).uses_in(text)
    assert [text[end:].partition("\n")[0][-1] for _, end in found] == list("1234")


def test_a_def_is_known_by_its_name_and_a_generated_one_by_its_line(tmp_path):
    text, file = "def A : Op<K>\n{ }\nforeach n = [1, 2] in\n  def B#n : Op<K>;\n// def A\n", tmp_path / "K.td"
    sources = {"k.a": ("A", 9), "k.b1": ("B1", 4), "k.b2": ("B2", 4)}
    ops = {name: {"source": [record, str(file), line]} for name, (record, line) in sources.items()}
    dialects = {"k": {"ops": ops, "types": {}, "attributes": {}}}
    found = [defined_at(dialects, file, text, text.rindex(words)) for words in ("A :", "B#", "{ }", "A\n")]
    assert found == [["k.a"], ["k.b1", "k.b2"], [], []]
