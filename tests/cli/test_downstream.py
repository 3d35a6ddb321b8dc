"""A real project's set-up: files that are out of step, what `init` lists, and formats that it states."""

import json
from pathlib import Path

import pytest

from tally import needs_tblgen

pytestmark = needs_tblgen
FORGE = (Path(__file__).parent.parent / "forge" / "Forge.td").read_text(encoding="utf-8")
BASE = """#ifndef BASE
#define BASE
include "mlir/IR/OpBase.td"
include "mlir/IR/AttrTypeBase.td"
def D : Dialect { let name = "d"; let useDefaultTypePrinterParser = 1; }
class Plain<string name> : Op<D, name> { let assemblyFormat = "attr-dict"; }
FAULT
#endif
"""
OPS = 'include "Base.td"\ndef Kept : Plain<"kept">;\ndef Lost : Plain<"lost"> { let arguments = (ins Newer:$x); }\n'


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / ".cache"))


def found_by(done):
    return [(each["path"], each["line"], each["code"]) for each in json.loads(done.stdout)["diagnostics"]]


def out_of_step(fault, settings=""):
    toml = f'{settings}[dialects]\nfiles = ["Ops.td", "More.td"]\n'
    more = 'include "Base.td"\ndef More : Plain<"more">;\n'
    return {"mlirls.toml": toml, "Base.td": BASE.replace("FAULT", fault), "Ops.td": OPS, "More.td": more}


@pytest.mark.parametrize("fault", ["def Newer : ClassOfNewerMLIR<1>;", "def Newer : Type<NewerPredicate> {\n}"])
def test_a_file_that_is_out_of_step_costs_only_its_own_definitions(mlirls, fault):
    text = "%a = d.kept\n%b = d.more\nd.lost %b\nd.lost %b : !d.newer\n"
    for _ in ("imported", "cached"):
        done = mlirls("check", "--format=json", "-", files={} if _ == "cached" else out_of_step(fault), input=text)
        wanted = [("<stdin>", 1, "syntax"), ("<stdin>", 2, "syntax"), ("Base.td", 7, "dialect-import")]
        [complaint] = done.stderr.splitlines()
        assert (found_by(done), done.returncode, "Base.td:7: " in complaint) == (wanted, 2, True)


@pytest.mark.parametrize(
    "fault",
    [
        'def Newer : Type<CPred<"true">> { let fieldOfNewerMLIR = 1; }',
        'def Newer : Type<CPred<"true", "one", "more">>;',
        'include "mlir/Newer.td"\ndef Newer : Type<CPred<"true">>;',
    ],
)
def test_what_only_a_newer_mlir_takes_costs_no_definition(mlirls, fault):
    done = mlirls("check", "--format=json", "-", files=out_of_step(fault), input='"d.lost"() : () -> ()\nd.other\n')
    assert found_by(done) == [
        ("<stdin>", 1, "structure"),
        ("<stdin>", 2, "unknown-op"),
        ("Base.td", 7, "dialect-import"),
    ]


def test_a_missing_file_of_the_project_may_define_any_op(mlirls):
    files = out_of_step('include "Generated.td.inc"\ndef Newer : Type<CPred<"true">>;')
    text = "// RUN: d-opt %s | FileCheck %s\n// CHECK: d.kapt\nd.kapt\n"
    assert found_by(mlirls("check", "--format=json", "-", files=files, input=text)) == [
        ("Base.td", 7, "dialect-import")
    ]


def test_a_dialect_may_have_a_name_that_upstream_once_had(mlirls):
    files = {**stating(""), "Forge.td": FORGE.replace('"forge', '"polynomial')}
    text = "polynomial.nop {by = #polynomial.scaled<2> : i8}\n"
    assert found_by(mlirls("check", "--format=json", "-", files=files, input=text)) == []


def test_a_check_may_rule_out_an_attribute_that_is_not_declared(mlirls):
    text = "// RUN: forge-opt %s | FileCheck %s\n// CHECK: forge.nop\n// CHECK-NOT: forge.scheduled\nforge.nop\n"
    assert found_by(mlirls("check", "--format=json", "-", files=stating(""), input=text)) == []


def test_an_import_fault_can_be_turned_off(mlirls):
    files = out_of_step("def Newer : ClassOfNewerMLIR;", '[severity]\ndialect-import = "off"\n')
    done = mlirls("check", "-", files=files, input="d.kept\n")
    assert (done.returncode, done.stderr) == (0, "")


def test_a_dialect_that_declares_no_type_may_have_any(mlirls):
    files = {"mlirls.toml": '[dialects]\nfiles = ["D.td"]\n', "D.td": BASE.replace("FAULT", 'def A : Plain<"a">;')}
    assert found_by(mlirls("check", "--format=json", "-", files=files, input="func.func private @f(!d.token)")) == []


def test_init_lists_extensions_and_built_test_dialects_but_no_fixtures(mlirls, tmp_path):
    dialect = BASE.replace("FAULT", 'def A : Plain<"a">;')
    files = {
        "lib/Ext.td": 'include "mlir/Dialect/Transform/IR/TransformDialect.td"\ndef H: Op<Transform_Dialect, "d.h">;\n',
        "cycle/A.td": f'include "B.td"\n{dialect}',
        "cycle/B.td": 'include "A.td"\ndef B : Plain<"b">;\n',
        "test/Fixture.td": dialect,
        "checks/Lit.td": f"// RUN: d-tblgen %s\n{dialect}",
        "test/lib/Built.td": dialect,
        "test/lib/CMakeLists.txt": "set(LLVM_TARGET_DEFINITIONS Built.td)\n",
    }
    mlirls("init", files=files)
    listed = 'files = [\n  "cycle/A.td",\n  "lib/Ext.td",\n  "test/lib/Built.td",\n]'
    assert listed in (tmp_path / "mlirls.toml").read_text()


def stating(formats):
    return {"mlirls.toml": f'[dialects]\nfiles = ["Forge.td"]\n{formats}\n', "Forge.td": FORGE}


@pytest.mark.parametrize(
    ("formats", "valid", "wrong", "words"),
    [
        (
            '[formats.ops]\n"forge.field" = "$input `[` $name `]` attr-dict `:` type($input) `->` type($result)"',
            '%0 = forge.field %a["x"] : i8 -> f32',
            '%0 = forge.field %a("x") : i8 -> f32',
            "expected '['",
        ),
        (
            '[formats.ops]\nforge.free = "$pointer attr-dict `:` type($pointer)"',
            "forge.free %a : i8",
            "forge.free %a : i32",
            "'i32' vs 'i8'",
        ),
        (
            '[formats.directives]\n"PackTypes($parts, $whole)" = "$parts `into` $whole"',
            "%0 = forge.pack %a, %a : i8, i8 into i16",
            "%0 = forge.pack %a, %a : i8, i8 onto i16",
            "did you mean 'into'?",
        ),
        (
            '[formats.types]\n"forge.tile" = "`<` $rows `by` $columns `>`"',
            "func.func private @f(!forge.tile<2 by 2>)",
            "func.func private @f(!forge.tile<2>)",
            "expected 'by'",
        ),
        (
            '[formats.attributes]\n"forge.grid" = "`<` $cores `>`"',
            "forge.place %a on <4> : i8",
            "forge.place %a on <four> : i8",
            "expected integer",
        ),
    ],
)
def test_a_stated_format_is_held_to(mlirls, formats, valid, wrong, words):
    text = f"%a = arith.constant 1 : i8\n{valid}\n// -----\n%a = arith.constant 1 : i8\n{wrong}\n"
    done = mlirls("check", "--format=json", "-", files=stating(formats), input=text)
    [found] = json.loads(done.stdout)["diagnostics"]
    assert (done.stderr, found["line"], words in found["message"]) == ("", 5, True)


@pytest.mark.parametrize(
    ("formats", "words"),
    [
        ('[formats.ops]\n"forge.fre" = "attr-dict"', "no such op; did you mean 'forge.free'?"),
        ('[formats.ops]\n"forge.free" = "$pointr attr-dict"', "no variable '$pointr'; did you mean 'pointer'?"),
        ('[formats.ops]\n"forge.free" = "attr-dict `:` type($pointer)"', "it leaves out '$pointer'"),
        ('[formats.ops]\n"forge.free" = "( $pointer"', "the format of 'forge.free': expected"),
        ('[formats.ops]\n"forge.free" = 3', "must be a string"),
        ('[formats.directives]\nName = "$x"', "is named with its arguments"),
        ('[formats.directives]\n"Name($x, $y)" = "$x"', "no format has this directive"),
        ('[formats.directives]\n"Sized($type, $size)" = "$type"', "in 'forge.grow', it leaves out '$size'"),
    ],
)
def test_an_unfit_format_gets_one_line_and_is_left_out(mlirls, formats, words):
    done = mlirls("check", "-", files=stating(formats), input="%p = forge.alloca\nforge.free %p somehow\n")
    [complaint] = done.stderr.splitlines()
    assert ("mlirls.toml:4: " in complaint, words in complaint, "no errors" in done.stdout) == (True, True, True)


FOLDING = """def Bits : TypeDef<D, "Bits"> {
  let mnemonic = "bits";
  let hasCustomAssemblyFormat = 1;
  let builders = [TypeBuilder<(ins "int":$width), "", "RETURNED">];
}
def Layout : AttrDef<D, "Layout"> { let mnemonic = "layout"; }"""


def with_base(definitions):
    base = BASE.replace("FAULT", definitions + '\ndef Kept : Plain<"kept">;')
    return {"mlirls.toml": '[dialects]\nfiles = ["Base.td"]\n', "Base.td": base}


@pytest.mark.parametrize(("returned", "errors"), [("::mlir::Type", 0), ("BitsType", 1), ("", 1)])
def test_a_type_that_is_built_as_another_may_stand_for_any(mlirls, returned, errors):
    text = "func.func @f(%a: !d.bits<8>) -> i8 {\n  return %a : i8\n}\n"
    done = mlirls("check", "--format=json", "-", files=with_base(FOLDING.replace("RETURNED", returned)), input=text)
    assert found_by(done) == [("<stdin>", 2, "type-mismatch")] * errors


@pytest.mark.parametrize(("encoding", "warnings"), [(", #d.layout", 0), ("", 1)])
def test_an_expectation_that_a_tensors_encoding_may_meet_is_left_alone(mlirls, encoding, warnings):
    text = "// RUN: d-opt -verify-diagnostics %s\n// expected-error @+1 {{rank}}\n"
    text += f"func.func private @f(tensor<2xf32{encoding}>)\n"
    done = mlirls("check", "--format=json", "-", files=with_base(FOLDING), input=text)
    assert found_by(done) == [("<stdin>", 2, "expectation")] * warnings
