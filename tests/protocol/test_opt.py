import base64
import shutil
import subprocess

import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException

OPT = shutil.which("mlir-opt-22")
pytestmark = pytest.mark.skipif(not OPT, reason="needs mlir-opt-22")

FOLDABLE = """func.func @first() { return }
// -----
func.func @second() -> i32 {
  %one = arith.constant 1 : i32
  %two = arith.addi %one, %one : i32
  return %two : i32
}
"""
MISTYPED = 'func.func @f(%a: f32) {\n  %b = arith.addi %a, %a : f32 loc("other.py":70:1)\n  return\n}\n'


@pytest.fixture
async def editor(start_editor):
    return await start_editor(options={"opt": {"enable": True, "path": OPT}})


def has(code):
    return lambda found: any(each.code == code for each in found)


async def test_a_finding_of_its_own_comes_on_the_right_line_and_goes(editor):
    editor.configure({"ignoredDialects": ["arith"]})
    uri = editor.open("// 😀\n// -----\n" + MISTYPED)
    [found] = await editor.diagnostics(uri, has("opt"))
    assert found.range == editor.range(uri, "arith.addi")
    assert "operand #0 must be" in found.message
    editor.replace(uri, "addi", "addf")
    assert await editor.diagnostics(uri) == []


async def test_agreement_is_said_once_and_a_crash_marks_its_chunk(editor):
    crash = """func.func @launch(%q: i32) {
  "acc.serial"(%q) <{operandSegmentSizes = array<i32: 1, 0, 0, 0, 0, 0, 0, 0>}> ({ acc.yield }) : (i32) -> ()
  return
}"""
    uri = editor.open(f"{MISTYPED}// -----\n{crash}\n// -----\nmodule {{}}")
    found = await editor.diagnostics(uri, has("opt-failure"))
    assert [each.code for each in found if each.range.start.line < 4] == ["constraint"]
    [failure] = [each for each in found if each.code.startswith("opt")]
    assert "crashed (SIGSEGV)" in failure.message
    assert failure.range.start == editor.position(uri, "func.func @launch")


async def test_a_pipeline_runs_on_the_chunk_at_the_cursor(editor):
    uri = editor.open(FOLDABLE)
    for pipeline in ("canonicalize", "builtin.module(func.func(canonicalize))"):
        output = (await editor.execute("mlirls.runPipeline", uri, editor.position(uri, "%two"), pipeline))["output"]
        assert "arith.constant 2 : i32" in output
        assert "@first" not in output
    with pytest.raises(JsonRpcException, match="no-such-pass") as failure:
        await editor.execute("mlirls.runPipeline", uri, types.Position(0, 0), "no-such-pass")
    assert failure.value.code == types.LSPErrorCodes.RequestFailed


async def test_the_generic_form_is_shown(editor):
    uri = editor.open(FOLDABLE)
    output = (await editor.execute("mlirls.showGeneric", uri, types.Position(0, 0)))["output"]
    assert '"func.return"() : () -> ()' in output
    assert "second" not in output


async def test_bytecode_makes_a_round_trip(editor, tmp_path):
    ask = editor.client.protocol.send_request_async
    saved = await ask("mlir/convertToBytecode", {"uri": editor.open(FOLDABLE)})
    (tmp_path / "a b.mlirbc").write_bytes(base64.b64decode(saved.output))
    assert (tmp_path / "a b.mlirbc").read_bytes().startswith(b"ML\xefR")
    uri = (tmp_path / "a b.mlirbc").as_uri()
    for spelling in (uri, uri.replace("file://", "mlir.bytecode-mlir:")):
        assert "arith.addi %c1_i32, %c1_i32" in (await ask("mlir/convertFromBytecode", {"uri": spelling})).output
    with pytest.raises(JsonRpcException, match="no such file"):
        await ask("mlir/convertFromBytecode", {"uri": uri + "x"})


async def test_a_real_pass_dump_is_clean(editor):
    source = FOLDABLE.replace("// -----\n", "").replace("  return %two", "  call @first() : () -> ()\n  return %two")
    flags = ["--pass-pipeline=builtin.module(func.func(cse,canonicalize),symbol-dce)", "--mlir-print-ir-after-all"]
    dump = subprocess.run([OPT, *flags], input=source, capture_output=True, text=True, check=True, timeout=60).stderr
    assert dump.count("IR Dump After") == 5
    # The last chunk is there to show that the tool has answered.
    uri = editor.open(f"{dump}// -----\nnowhere.op\n")
    found = await editor.diagnostics(uri, has("opt"))
    assert [each.range for each in found] == [editor.range(uri, "nowhere.op")]


async def test_its_findings_meet_expectations_and_those_of_passes_are_left_alone(editor):
    editor.configure({"ignoredDialects": ["arith"]})
    expecting = MISTYPED.replace(
        "  %b", "// expected-remark @+2 {{from a pass}}\n// expected-error @+1 {{must be}}\n%b"
    )
    [found] = await editor.diagnostics(editor.open(expecting), has("opt"))
    assert found.severity == types.DiagnosticSeverity.Hint


async def test_a_failure_starts_with_its_reason_and_names_the_file(editor):
    uri = editor.open("module {}\n// -----\n" + MISTYPED.replace(' loc("other.py":70:1)', ""), "sum.mlir")

    async def failure(command, words, *rest):
        with pytest.raises(JsonRpcException) as refusal:
            await editor.execute(command, uri, editor.position(uri, words), *rest)
        assert "<stdin>" not in refusal.value.message
        return refusal.value.message.split("\n")[0]

    message = await failure("mlirls.showGeneric", "%b")
    assert message.startswith("'arith.addi' op operand #0 must be")
    assert message.endswith("(mlir-opt-22, on sum.mlir:4:8)")
    message = await failure("mlirls.runPipeline", "module", "no-such-pass")
    assert message.startswith("'no-such-pass' does not refer to a registered pass")
    assert "on sum.mlir" in message


@pytest.mark.parametrize("name", ["a.mlir", "é" * 100 + ".mlir"], ids=["short", "long"])
async def test_saved_bytecode_differs_from_the_tool_s_only_in_the_name_of_the_file(editor, name):
    text = """func.func @f() -> tensor<2xi32> {
  %0 = arith.constant dense_resource<blob> : tensor<2xi32>
  return %0 : tensor<2xi32>
}
{-# dialect_resources: { builtin: { blob: "0x080000000100000002000000" } } #-}
"""

    def printed(data):
        return subprocess.run(
            [OPT, "--mlir-print-debuginfo"], input=data, capture_output=True, check=True
        ).stdout.decode()

    saved = await editor.client.protocol.send_request_async("mlir/convertToBytecode", {"uri": editor.open(text, name)})
    spelt = name.replace("é", r"\C3\A9")
    assert f'loc("{spelt}":2:8)' in printed(base64.b64decode(saved.output))
    assert printed(base64.b64decode(saved.output)) == printed(text.encode()).replace("<stdin>", spelt)


async def test_a_string_of_the_text_is_not_renamed_in_bytecode(editor):
    uri = editor.open('module attributes {a.b = "<stdin>"} {}')
    saved = await editor.client.protocol.send_request_async("mlir/convertToBytecode", {"uri": uri})
    assert b'a.b = "<stdin>"' in subprocess.run([OPT], input=base64.b64decode(saved.output), capture_output=True).stdout
