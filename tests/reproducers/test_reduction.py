"""Inputs of several shapes, reduced with mlir-opt as the judge."""

import sys
from threading import Event

import pytest

from judges import judge_of
from mlirls.facade.reproducers import Limits, Refusal, reduce
from mlirls.opt.process import Outcome
from mlirls.opt.tool import Tool
from mlirls.reproducers.failure import failure_of

WIDE = "%wide = arith.extui {0} : i32 to i128\n%half = arith.divui %wide, %wide : i128\n"
ILLEGAL = "arith-emulate-wide-int{widest-int-supported=64}"
LENGTH, BAD = 12, 7


def work(at, value, bad):
    return bad.format(value) * (at == BAD) + f"%v{at} = arith.addi {value}, {value} : i32\n"


def calls(bad):
    call = "%c = func.call @f{}(%a) : (i32) -> i32\n"
    bodies = (call.format(at - 1 if at else 0) + work(at, "%c", bad) for at in range(LENGTH))
    return "".join(
        f"func.func @f{at}(%a: i32) -> i32 {{\n{body}return %v{at} : i32\n}}\n" for at, body in enumerate(bodies)
    )


def function(body, result):
    return f"func.func @f(%v0: i32, %p: i1, %n: index) -> i32 {{\n{body}return {result} : i32\n}}\n"


def chain(bad):
    return function("".join(work(at, f"%v{at - 1}", bad) for at in range(1, LENGTH)), f"%v{LENGTH - 1}")


def nest(bad):
    body, result = "", f"%v{LENGTH - 1}"
    for at in reversed(range(1, LENGTH)):
        loop = f"%r{at} = scf.for %i{at} = %n to %n step %n iter_args(%x{at} = %v{at - 1}) -> i32 {{\n"
        body, result = f"{loop}{work(at, f'%x{at}', bad)}{body}scf.yield {result} : i32\n}}\n", f"%r{at}"
    return function(body, result)


def branches(bad):
    branch = "cf.cond_br %p, ^b{0}(%v{1} : i32), ^b1(%v0 : i32)\n^b{0}(%x{0}: i32):\n"
    return function("".join(branch.format(at, at - 1) + work(at, f"%x{at}", bad) for at in range(1, LENGTH)), "%v9")


def reduced(text, passes="", tool=None, limits=None, **more):
    return reduce(text, None, passes, tool or judge_of(None), limits or Limits(60, Event(), lambda *_: None), **more)


def code_of(result):
    return [line.strip() for line in result.text.splitlines() if line and not line.startswith("//")]


@pytest.mark.parametrize("shape", [calls, chain, nest, branches])
def test_only_the_op_that_a_pass_fails_on_is_left(shape):
    result = reduced(shape(WIDE), ILLEGAL)
    assert code_of(result)[2:] == ["%0 = arith.divui %arg0, %arg0 : i128", "return", "}", "}"]
    assert result.text.startswith(
        f"// RUN: mlir-opt-22 %s --pass-pipeline='builtin.module({ILLEGAL})'\n// error: failed"
    )


@pytest.mark.parametrize(
    ("bad", "words"),
    [
        ("%bad = arith.trunci {0} : i32 to i32\n", "cast incompatible"),
        ("%bad = arith.addi {0}, {0} i32\n", "expected ':'"),
    ],
)
def test_an_input_that_is_not_valid_keeps_its_error(bad, words):
    result = reduced("\ufeff" + branches(bad).replace("\n", "\r\n"))
    assert len(code_of(result)) < 8
    assert words in judge_of(None).run(result.text.encode(), seconds=60).log


def script(tmp_path, condition):
    """mlir-opt, with a pass `--faulty` that fails if the condition holds of its input."""
    (tmp_path / "opt.py").write_text(
        "import subprocess, sys\ntext = sys.stdin.read()\n"
        f"if '--faulty' in sys.argv:\n    sys.exit('error: faulty' if {condition} else 0)\n"
        f"sys.exit(subprocess.run([{judge_of(None).program!r}, *sys.argv[1:]], input=text, text=True).returncode)\n"
    )
    (program := tmp_path / "my-opt").write_text(f'#!/bin/sh\nexec "{sys.executable}" -S "{tmp_path}/opt.py" "$@"\n')
    program.chmod(0o755)
    return Tool(str(program))


@pytest.mark.skipif(sys.platform == "win32", reason="needs a shell script")
def test_a_step_that_does_not_verify_is_not_kept(tmp_path):
    text = """module attributes {gpu.container_module, our.mark} {
      gpu.module @m {
        gpu.func @k() kernel {
          gpu.return
        }
      }
      func.func @f(%n: index) {
        gpu.launch_func @m::@k blocks in (%n, %n, %n) threads in (%n, %n, %n)
        return
      }
    }"""
    result = reduced(text, "--faulty", script(tmp_path, "'gpu.launch_func' in text"))
    assert "gpu.container_module" in result.text and "our." not in result.text
    assert judge_of(None).run(result.text.encode(), seconds=60).status == 0


@pytest.mark.skipif(sys.platform == "win32", reason="needs a shell script")
@pytest.mark.parametrize("shape", [chain, calls])
def test_a_chain_is_cut_for_a_pass_that_bears_no_stand_in(tmp_path, shape):
    text = shape("%bad = arith.muli {0}, {0} : i32\n")
    result = reduced(text, "--faulty", script(tmp_path, "'muli' in text and 'unrealized' not in text"))
    assert len(code_of(result)) == 6


def test_the_chunk_that_fails_is_reduced_with_the_flags_of_its_run_line():
    run = f"// RUN: my-opt %s -split-input-file --load-pass-plugin=x.so '--pass-pipeline=any({ILLEGAL})' -o %t\n"
    text = f"{run}func.func private @fine()\n// -----\n{chain(WIDE)}"
    assert reduced(text).text.startswith(f"// RUN: mlir-opt-22 %s --pass-pipeline='any({ILLEGAL})'\n")
    with pytest.raises(Refusal, match="does not fail on this input with --pass-pipeline"):
        reduced(text, offset=0)


def test_stopping_keeps_the_steps_so_far():
    stop = Event()
    result = reduced(calls(WIDE), ILLEGAL, limits=Limits(60, stop, lambda *_: stop.set()))
    assert "stopped early" in result.summary and "divui" in result.text
    assert 10 < len(code_of(result)) < calls(WIDE).count("\n")


@pytest.mark.parametrize(
    ("text", "passes", "words"),
    [
        ("module {}", "", "does not fail on this input without passes"),
        ("module {}", "no-such-pass", "same way on an empty input"),
        ("our.op 1", "", "lacks a dialect"),
        ("module {}", "--cse='", "quote"),
        ("// -----// IR Dump After CSE (cse) //----- //\nmodule {\n}\n", "", "make a reproducer"),
    ],
)
def test_what_cannot_be_reduced_is_refused(text, passes, words):
    with pytest.raises(Refusal, match=words):
        reduced(text, passes)


def test_crashes_are_the_same_by_their_innermost_frames_or_their_assertion():
    def crash(*addresses, reason=""):
        frames = ["libLLVM.so 0x00007f0000001111 handler", "libc.so.6 0x00007f0000002222", *addresses]
        log = reason + "".join(f"{at}  {frame}\n" for at, frame in enumerate(frames))
        return failure_of(Tool("my-opt"), Outcome(-11, b"", log), 1)

    here = crash("my-opt 0x000055aaaaaaa123", "my-opt 0x000055aaaaaaa456", "my-opt 0x000055aaaaaaa789")
    assert crash("my-opt 0x000056bbbbbbb123", "my-opt 0x000056bbbbbbb456", "my-opt 0x000056bbbbbbb000").repeats(here)
    assert not crash("my-opt 0x000055aaaaaaa124", "my-opt 0x000055aaaaaaa456").repeats(here)
    assert not crash(reason="Assertion `a' failed.\n").repeats(crash(reason="Assertion `b' failed.\n"))


def test_an_error_is_the_same_among_others_unless_one_is_about_a_stand_in():
    def errors(*messages):
        log = "".join(f"<stdin>:{at}:3: error: {each}\n" for at, each in enumerate(messages, 1))
        return failure_of(Tool("my-opt"), Outcome(1, b"", log), 1)

    first = errors("%12 is illegal", "so is this")
    assert errors("so is that", "%0 is illegal").repeats(first)
    assert not errors("so is this").repeats(first)
    assert not errors("%0 is illegal", "so is 'builtin.unrealized_conversion_cast'").repeats(first)
