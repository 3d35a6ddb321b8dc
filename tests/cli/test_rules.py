"""A rule by its id: in output, in settings, in comments and in `mlirls explain`."""

import json

import pytest

RULE = "vector-result-is-the-permuted-source"
BROKEN = "%t = vector.transpose %v, [0, 0] : vector<2x2xf32> to vector<2x2xf32>"
OTHER = "%w = arith.extf %v : vector<2x2xf32> to vector<2x2xf16>"
VALUE = "%v = arith.constant dense<0.0> : vector<2x2xf32>"


def found(mlirls, *lines, settings=""):
    files = {"mlirls.toml": settings, "a.mlir": "\n".join((VALUE, *lines))}
    done = mlirls("check", "--format", "json", "a.mlir", files=files)
    assert done.stderr == ""
    return [(each["code"], each["rule"] == RULE, each["severity"]) for each in json.loads(done.stdout)["diagnostics"]]


def test_json_and_sarif_have_the_id_beside_the_code(mlirls):
    assert found(mlirls, BROKEN) == [("verifier", True, "error")]
    [result] = json.loads(mlirls("check", "--format", "sarif", "a.mlir").stdout)["runs"][0]["results"]
    assert (result["ruleId"], result["properties"]) == ("verifier", {"rule": RULE})


def test_a_rule_s_severity_wins_over_its_code_s(mlirls):
    settings = f'[severity]\nverifier = "off"\n{RULE} = "warning"\n'
    assert found(mlirls, BROKEN, OTHER, settings=settings) == [("verifier", True, "warning")]
    assert found(mlirls, BROKEN, OTHER, settings=f'severity.{RULE} = "off"') == [("verifier", False, "error")]


def test_a_misspelt_id_is_reported_with_the_nearest(mlirls):
    done = mlirls("check", "-", files={"mlirls.toml": f'severity.{RULE[:-1]} = "off"'})
    assert (done.returncode, f"did you mean '{RULE}'?" in done.stderr) == (2, True)


@pytest.mark.parametrize(
    ("lines", "left"),
    [
        ([f"{BROKEN}  // mlirls: ignore[{RULE}]", BROKEN.replace("%t", "%u")], 1),
        ([f"// mlirls: ignore[syntax, {RULE}] why", "// CHECK: x", BROKEN, BROKEN.replace("%t", "%u")], 1),
        ([f"{BROKEN}  // mlirls: ignore[verifier]"], 0),
        ([f"{BROKEN}  // mlirls: ignore[syntax]"], 1),
        ([f"{BROKEN}  // mlirls: ignore[]"], 1),
        ([f'"a.b"() {{s = "// mlirls: ignore[{RULE}]"}} : () -> () {BROKEN}'], 1),
        ([f"%c = arith.constant 1 : i8  // mlirls: ignore[{RULE}]", BROKEN], 1),
    ],
    ids=["its line", "above", "a code", "another", "none", "in a string", "after the line above"],
)
def test_a_comment_silences_one_line(mlirls, lines, left):
    assert len(found(mlirls, *lines)) == left


def test_explain(mlirls):
    rule, code, op = (mlirls("explain", name).stdout for name in (RULE, "undefined-value", "vector.transpose"))
    mistake, _, mend = rule.partition("Mended:")
    assert rule.startswith(f"{RULE}\n") and "For vector.transpose." in rule
    assert "= vector.transpose" in mistake and "= vector.transpose" in mend
    assert "No value of that name is in scope" in code and "%cuont" in code
    assert RULE in op
    done = mlirls("explain", "undefined-valeu")
    assert (done.returncode, "did you mean 'undefined-value'?" in done.stderr) == (2, True)
