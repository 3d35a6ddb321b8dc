"""Tests cut out of logs that mlir-opt makes, and judged by it."""

import shlex
import subprocess

import pytest

from judges import judge_of
from mlirls.facade.dumps import difference
from mlirls.facade.reproducers import Refusal, extractor

PROGRAM = """#twice = affine_map<(d0) -> (d0 * 2)>
#other = affine_map<(d0) -> (d0 * 7)>
memref.global "private" constant @table : memref<2xi32> = dense_resource<blob>
memref.global "private" constant @spare : memref<1xi32> = dense_resource<unused>
func.func private @helper(%a: index) -> i32 {
  %t = memref.get_global @table : memref<2xi32>
  %i = affine.apply #twice(%a)
  %v = memref.load %t[%i] : memref<2xi32>
  return %v : i32
}
func.func @main(%a: index) -> i32 {
  %x = call @helper(%a) : (index) -> i32
  %y = arith.addi %x, %x : i32
  %z = arith.addi %x, %x : i32
  %r = arith.muli %y, %z : i32
  return %r : i32
}
func.func @stranger(%a: index) -> index {
  %i = affine.apply #other(%a)
  return %i : index
}
module @kernels attributes {gpu.container_module} {
  gpu.module @unit {
    gpu.func @kernel() kernel {
      %dead = arith.constant 1 : i32
      gpu.return
    }
  }
}
{-# dialect_resources: { builtin: { blob: "0x040000000100000002000000", unused: "0x0400000009000000" } } #-}
"""
NESTED = "builtin.module(gpu.module(gpu.func(sccp,cse)))"
AFTER, BEFORE, SCOPE = (f"--mlir-print-ir-{each}" for each in ("after-all", "before-all", "module-scope"))


def opt(text, *flags):
    command = [judge_of(None).program, "--mlir-disable-threading", *flags]
    return subprocess.run(command, input=text, capture_output=True, text=True, timeout=60)


def log_of(pipeline, *flags, program=PROGRAM):
    return opt(program, f"--pass-pipeline=builtin.module({pipeline})", *(flags or [AFTER])).stderr


def at(log, header, words=""):
    return extractor(log, "", ()).at(log.index(words, log.index(header)))


def flags_of(test):
    _, _, program, file, *flags = shlex.split(test.partition("\n")[0])
    assert (program, file) == ("mlir-opt", "%s")
    return flags


def result_of(test):
    done = opt(test, *flags_of(test))
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.parametrize("flags", [[AFTER], [AFTER, BEFORE], [AFTER, SCOPE], [AFTER, "--mlir-print-debuginfo"]])
def test_a_function_comes_with_all_that_it_needs_and_no_more(flags):
    test = at(log_of("sccp,func.func(cse)", *flags), "After SCCP", "arith.muli")
    assert flags_of(test) == ["--pass-pipeline=builtin.module(func.func(cse))"]
    assert all(words in test for words in ("@helper", "@table", "d0 * 2", "0x040000000100000002000000"))
    assert not any(words in test for words in ("@stranger", "@spare", "d0 * 7", "unused", "@kernel"))
    assert (test.count("arith.addi"), result_of(test).count("arith.addi")) == (2, 1)


def test_a_log_as_it_is_saved_gives_the_same_test():
    log = log_of("sccp,func.func(cse)")
    saved = "\ufeff" + "".join(f"12:00:01 {line}\r\n" for line in log.splitlines())
    assert at(saved, "After SCCP", "arith.muli") == at(log, "After SCCP", "arith.muli")


@pytest.mark.parametrize("pipeline", [f"sccp,{NESTED}", f"{NESTED},sccp"], ids=["module before", "module later"])
def test_a_nested_op_keeps_its_nesting(pipeline):
    test = at(log_of(pipeline), "(sccp) //----- //\ngpu.func")
    assert flags_of(test) == ["--pass-pipeline=builtin.module(builtin.module(gpu.module(gpu.func(cse))))"]
    assert "@kernel" in result_of(test) and "@main" not in test


def test_a_module_has_its_functions_as_their_own_passes_left_them():
    log = log_of("sccp,func.func(cse),symbol-dce")
    test = extractor(log, "", ()).of_number(5)
    assert test.count("arith.addi") == 1
    assert not difference(result_of(test), log.rpartition("//----- //\n")[2], ("ours", "the log's"))


def test_the_inliner_comes_next_although_the_passes_that_it_runs_are_dumped_first():
    test = at(log_of("sccp,inline"), "After SCCP")
    assert flags_of(test) == ["--pass-pipeline=builtin.module(inline)"]
    assert "call @helper" in test and "call @helper" not in result_of(test)


def test_options_come_from_a_printed_pipeline():
    pipeline = "sccp,canonicalize{max-iterations=3}"
    assert "does not say which options" in at(log_of(pipeline), "After SCCP")
    test = at(log_of(pipeline, AFTER, "--dump-pass-pipeline"), "After SCCP")
    assert "max-iterations=3" in flags_of(test)[0] and result_of(test)


def test_options_come_from_a_header_and_stay_one_word():
    log = "// -----// IR Dump Before P: iree-p{a={b='c; d'}   e=5%s} //----- //\nmodule {\n}\n"
    words = shlex.split(at(log, "IR Dump").partition("\n")[0])
    assert words[2:] == ["iree-opt", "%s", "--pass-pipeline=builtin.module(iree-p{a={b='c; d'} e=5%%s})"]


def test_the_failed_pass_is_given_its_input():
    log = log_of("cse,func.func(test-pass-create-invalid-ir)")
    test = extractor(log, "", ()).of_the_failure()
    assert opt(test).returncode == 0
    assert "test.any_attr_of_i32_str" in opt(test, *flags_of(test)).stderr


def test_a_log_of_functions_alone_gives_their_callees_and_their_module():
    program = "func.func private @g()\nfunc.func @f() {\n  call @g() : () -> ()\n  return\n}\nfunc.func @h() { return }"
    test = at(log_of("func.func(cse,sccp)", program=program), "(cse) //----- //\nfunc.func @f")
    assert "private @g" in result_of(test) and "@h" not in test
    test = extractor(log_of("func.func(cse),symbol-dce", program=program), "", ()).of_number(4)
    assert "put together" in test and "@h" in result_of(test)


@pytest.mark.parametrize(
    ("pipeline", "flags", "number", "words"),
    [
        ("func.func(cse,sccp)", [], 2, "needs @table"),
        ("cse", [], 1, "does not show the whole input of cse"),
        (NESTED, [], 2, "the op around this 'gpu.func'"),
        ("cse,sccp", ["--mlir-print-skip-regions"], 2, "in full"),
        ("cse,sccp", ["--mlir-print-debuginfo", "--mlir-pretty-debuginfo"], 2, "cannot read"),
        ("cse", [], 9, "no pass number 9"),
    ],
)
def test_what_the_log_lacks_is_named(pipeline, flags, number, words):
    with pytest.raises(Refusal, match=words):
        extractor(log_of(pipeline, AFTER, *flags), "", ()).of_number(number)


def test_a_symbol_that_came_after_the_last_dump_of_the_module_is_missed():
    log = log_of("sccp,func.func(cse,sccp)")
    log = "@newcomer".join(log.rsplit("@helper", 2))
    with pytest.raises(Refusal, match="needs @newcomer"):
        at(log, "(cse) //----- //\nfunc.func @main")


def test_the_functions_of_one_module_are_not_taken_for_those_of_its_sibling():
    program = "module @a { func.func @f() { return } }\nmodule @b { func.func @g() { return } }"
    test = extractor(log_of("builtin.module(func.func(cse),symbol-dce)", program=program), "", ()).of_number(4)
    assert "@g" in test and "@f" not in test


def test_a_dump_that_its_own_compiler_cannot_read_is_refused():
    log = '// -----// IR Dump Before P: p //----- //\nmodule {\n  vm.cond_fail %c, "no #target<"local">"\n}\n'
    with pytest.raises(Refusal, match="did not escape the quotes"):
        at(log, "IR Dump")


def test_a_dump_without_its_last_aliases_is_refused():
    log = log_of("cse", AFTER, "--mlir-print-debuginfo")
    with pytest.raises(Refusal, match="cut off"):
        at(log[: log.rindex("#loc")], "After CSE")
