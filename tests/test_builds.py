"""A project's build folders, its programs, and the user's consent to them."""

import os

import pytest

from mlirls.project import answers, builds

pytestmark = pytest.mark.skipif(os.name == "nt", reason="needs scripts and symbolic links")


def write(path, text=""):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    path.chmod(0o755)
    return path


@pytest.fixture
def top(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.delenv("XDG_STATE_HOME", raising=False)
    write(tmp_path / "src/p/.git/HEAD")
    return tmp_path / "src/p"


def test_the_top_is_the_opened_folder_or_else_the_repository_but_never_home(top, tmp_path):
    assert builds.top_of(top / "a/b", [top / "a", top]) == top / "a"
    assert builds.top_of(top / "a/b", [tmp_path / "src"]) == builds.top_of(top / "a", []) == top
    assert builds.top_of(tmp_path / "loose/test", [tmp_path]) == tmp_path / "loose"
    assert builds.top_of(tmp_path / "loose/test", []) == tmp_path / "loose/test"
    assert builds.top_of(tmp_path, [tmp_path]) is None


def test_a_build_beside_the_repository_counts_if_it_is_of_that_repository(top):
    write(top / "build/CMakeCache.txt")
    write(top.parent / "p-build/CMakeCache.txt", f"CMAKE_HOME_DIRECTORY:INTERNAL={top}\n")
    write(top.parent / "q-build/CMakeCache.txt", f"CMAKE_HOME_DIRECTORY:INTERNAL={top.parent / 'q'}\n")
    assert builds.build_folders(top / "test") == [top / "build", top.parent / "p-build"]


def test_a_build_leads_to_its_mlir_and_to_its_programs(top, tmp_path):
    llvm, source = tmp_path / "llvm/build", tmp_path / "llvm/mlir/include"
    write(top / "build/CMakeCache.txt", f"MLIR_DIR:PATH={llvm}/lib/cmake/mlir\r\n")
    write(llvm / "lib/cmake/mlir/MLIRConfig.cmake", f'set(MLIR_INCLUDE_DIRS "{source};{llvm}/tools/mlir/include")\n')
    write(source / "mlir/IR/OpBase.td")
    write(llvm / "tools/mlir/include/Generated.td")
    tblgen = write(llvm / "bin/llvm-tblgen")
    found = builds.build_folders(top)
    assert builds.mlir_includes(found) == [source, llvm / "tools/mlir/include"]
    assert builds.built_program("llvm-tblgen", found) == str(tblgen)
    assert builds.built_program("llvm-lit", found) is None


@pytest.mark.parametrize(("project", "chosen"), [("Big_Name", "big-name"), ("LLVM", "mlir"), ("other", "small")])
def test_the_opt_is_the_projects_namesake_or_else_not_upstreams(top, project, chosen):
    write(top / "build/CMakeCache.txt", f"CMAKE_PROJECT_NAME:STATIC={project}\n")
    for name in ("mlir", "small", "big-name"):
        write(top / f"build/bin/{name}-opt")
    assert builds.built_opt(builds.build_folders(top)) == str(top / f"build/bin/{chosen}-opt")


def test_consent_outlasts_a_rebuild_but_not_a_link_that_leads_elsewhere(top):
    link = top / "my-opt"
    link.symlink_to(write(top / "one"))
    assert answers.may_run(str(link)) is None
    answers.remember_consent(str(link), True)
    write(top / "one", "rebuilt")
    assert answers.may_run(str(link)) is True
    link.unlink()
    link.symlink_to(write(top / "two"))
    assert answers.may_run(str(link)) is None
    answers.remember_consent(str(link), False)
    assert answers.may_run(str(link)) is False
    assert sorted(each.name for each in top.iterdir()) == [".git", "my-opt", "one", "two"]


def test_a_program_in_path_needs_no_consent_and_an_untrusted_workspace_has_none(top, monkeypatch):
    program = str(write(top / "bin/my-opt"))
    answers.remember_consent(program, True)
    monkeypatch.setenv("MLIRLS_WORKSPACE", "untrusted")
    assert answers.may_run(program) is False
    monkeypatch.setenv("PATH", str(top / "bin"))
    assert answers.may_run(program) is True


@pytest.mark.parametrize("damaged", ["{", "[]", '{"programs": 1}'])
def test_a_damaged_file_of_answers_gives_no_consent_and_is_replaced(top, tmp_path, damaged):
    program = str(write(top / "my-opt"))
    answers.remember_consent(program, True)
    next(tmp_path.rglob("answers.json")).write_text(damaged)
    assert answers.may_run(program) is None
    answers.remember_consent(program, True)
    assert answers.may_run(program) is True
