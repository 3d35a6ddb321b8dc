"""The quick fixes of the execution-mode and OpenACC clause rules, and the tables behind those rules."""

import pytest

from marks import ENGINE, analysed
from mlirls.dialects.acc.clauses import OPS_WITH_CLAUSES, clauses_of
from mlirls.dialects.spirv.mode_schemas import SCHEMAS

MODULE = """spirv.module Logical GLSL450 {
  spirv.SpecConstant @n = 8 : i32
  spirv.func @f() "None" { spirv.Return }
  LINE
}"""
FUNCTION = "func.func @f(%i: i32) {\n  LINE\n  return\n}"
ANY = "#acc.device_type<none>"


def mended_lines(frame, line, engine=ENGINE):
    """What each fix of the line's one diagnostic makes of it. Each result must be clean."""
    before, after = frame.split("LINE")
    (diagnostic,) = analysed(before + line + after, engine).diagnostics()
    results = []
    for fix in diagnostic.fixes:
        text = before + line + after
        for span, new in sorted(fix.edits, reverse=True):
            text = text[: span.start] + new + text[span.end :]
        assert not analysed(text, engine).diagnostics(), text
        results.append(text.removeprefix(before).removesuffix(after))
    return results


def generic_mode(op, mode, values):
    return (
        f'"spirv.{op}"() <{{fn = @f, execution_mode = #spirv.execution_mode<{mode}>, values = [{values}]}}> : () -> ()'
    )


@pytest.mark.parametrize(
    ("line", "mended"),
    [
        ('Mode @f "LocalSize", 8', ['Mode @f "LocalSize", 8, 1, 1']),
        ('Mode @f "Invocations"', ['Mode @f "Invocations", 1']),
        ('Mode @f "Invocations", 2, 3', ['Mode @f "Invocations", 2']),
        ('Mode @f "Xfb", 2', ['Mode @f "Xfb"']),
        ('Mode @f "LocalSizeId", 8, 4, 1', ['Mode @f "LocalSize", 8, 4, 1']),
        ('Mode @f "LocalSizeId", 8, 8, 8', ['Mode @f "LocalSize", 8, 8, 8', 'ModeId @f "LocalSizeId" @n, @n, @n']),
        ('Mode @f "LocalSizeId" @n, @n, @n', ['ModeId @f "LocalSizeId" @n, @n, @n']),
        ('ModeId @f "LocalSizeId" @n', ['ModeId @f "LocalSizeId" @n, @n, @n']),
        ('ModeId @f "LocalSize" @n, @n, @n', ['ModeId @f "LocalSizeId" @n, @n, @n', 'Mode @f "LocalSize", 8, 8, 8']),
        ('ModeId @f "LocalSize", 1, 2, 3', ['Mode @f "LocalSize", 1, 2, 3']),
        ('ModeId @f "Xfb" @n', ['Mode @f "Xfb"']),
    ],
)
def test_execution_mode_fixes(line, mended):
    assert mended_lines(MODULE, f"spirv.Execution{line}") == [f"spirv.Execution{each}" for each in mended]


def test_execution_mode_fixes_in_generic_form():
    short = generic_mode("ExecutionMode", "LocalSize", "8 : i32")
    assert mended_lines(MODULE, short) == [generic_mode("ExecutionMode", "LocalSize", "8 : i32, 1 : i32, 1 : i32")]
    assert mended_lines(MODULE, generic_mode("ExecutionMode", "SubgroupsPerWorkgroupId", "8 : i32")) == [
        generic_mode("ExecutionMode", "SubgroupsPerWorkgroup", "8 : i32"),
        generic_mode("ExecutionModeId", "SubgroupsPerWorkgroupId", "@n"),
    ]


def test_every_execution_mode_has_a_schema_with_known_capabilities():
    assert SCHEMAS.keys() == ENGINE.catalog.enum("spirv", "ExecutionMode").cases.keys()
    capabilities = {capability for schema in SCHEMAS.values() for capability in schema.capabilities}
    assert capabilities <= ENGINE.catalog.enum("spirv", "Capability").cases.keys()


@pytest.mark.parametrize(
    ("sizes", "properties", "added"),
    [
        ("1, 0", "", [f"asyncOperandsDeviceType = [{ANY}]"]),
        ("1, 0", f"asyncDeviceType = [{ANY}], ", [f"asyncOperandsDeviceType = [{ANY}]"]),
        ("1, 0", f"asyncOperandsDeviceType = [{ANY}, {ANY}], ", [f"asyncOperandsDeviceType = [{ANY}]"]),
        (
            "0, 1",
            "",
            ["waitOperandsSegments = array<i32: 1>", f"waitOperandsDeviceType = [{ANY}]", "hasWaitDevnum = [false]"],
        ),
    ],
)
def test_clause_fixes(sizes, properties, added):
    properties += f"operandSegmentSizes = array<i32: {sizes}, 0, 0, 0, 0, 0, 0>"
    (mended,) = mended_lines(FUNCTION, f'"acc.serial"(%i) <{{{properties}}}> ({{ acc.yield }}) : (i32) -> ()')
    assert all(entry in mended for entry in added)


def test_every_device_type_array_belongs_to_a_clause():
    for name in ENGINE.catalog.op_names("acc"):
        definition = ENGINE.catalog.op(name)
        arrays = {attribute for attribute in definition.attributes if attribute.endswith("DeviceType")}
        assert arrays == {clause.device_types for clause in clauses_of(definition)}
        assert bool(arrays) == (name in OPS_WITH_CLAUSES)
        for clause in clauses_of(definition):
            assert set(clause.properties) <= definition.attributes.keys()
