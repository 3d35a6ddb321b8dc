"""`mlirls diff` and `mlirls passes`."""

import json

OLD = "func.func @f(%x: i32) {\n  %dead = arith.addi %x, %x : i32\n  return\n}\n"
NEW = "func.func @f(%arg0: i32) {\n  return\n}\n"
FIRST = f"// -----// IR Dump After CSE (cse) //----- //\n{OLD}\n"
SECOND = f"// -----// IR Dump After Canonicalizer (canonicalize) //----- //\n{NEW}\n"
FAILED = f"// -----// IR Dump After Lower Failed (lower) //----- //\n{NEW}\n"


def test_diff_exits_as_diff_does(mlirls):
    done = mlirls("diff", "a.mlir", "b.mlir", files={"a.mlir": OLD, "b.mlir": NEW})
    assert (done.returncode, done.stdout.splitlines()[4]) == (1, "-  %dead = arith.addi %arg0, %arg0 : i32")
    done = mlirls("diff", "a.mlir", "-", input=OLD.replace("%x", "%y"))
    assert (done.returncode, done.stdout) == (0, "")
    done = mlirls("diff", "a.mlir", "c.mlir")
    assert (done.returncode, done.stderr) == (2, "mlirls: c.mlir: no such file or directory\n")


def test_passes_draws_a_table_and_shows_one_pass(mlirls):
    assert mlirls("passes", "log", files={"log": FIRST + SECOND + FAILED}).stdout.splitlines() == [
        "   line  pass          on  change          ops",
        "1     1  cse           @f  ?                 3  " + "#" * 20 + "=" * 10,
        "2     7  canonicalize  @f  -1                2  " + "#" * 20,
        "3    12  lower         @f  FAILED nothing    2  " + "#" * 20,
        "",
        "# func  = arith",
    ]
    assert "\n-  %dead" in mlirls("passes", "log", "--diff", "2").stdout
    assert mlirls("passes", "log", "--diff", "4").returncode == 2
    assert "no pass dumps" in mlirls("passes", "-", input=OLD).stderr


def test_a_folder_is_read_in_the_order_of_its_counts(mlirls):
    files = {"t/m/f/0_10_canonicalize.mlir": SECOND, "t/m/f/0_9_cse.mlir": FIRST, "t/m/notes.txt": FAILED}
    first, second = json.loads(mlirls("passes", "t", "--format=json", files=files).stdout)["passes"]
    assert (first["changed"], second["changed"], second["removed"]) == (None, True, {"arith.addi": 1})
    assert (second["file"].endswith("0_10_canonicalize.mlir"), second["line"]) == (True, 1)


def test_passes_names_the_first_dump_that_does_not_verify(mlirls):
    broken = FIRST.replace("%x: i32", "%x: i64")
    lines = mlirls("passes", "log", files={"log": SECOND + broken + broken}).stdout.splitlines()
    assert ["INVALID" in line for line in lines[1:4]] == [False, True, False]
    assert lines[-2] == "The dump of pass 2 is the first that does not verify:" and lines[-1].startswith("log:8: ")
    invalid = json.loads(mlirls("passes", "log", "--format=json").stdout)["firstInvalid"]
    assert (invalid["number"], invalid["file"], invalid["line"]) == (2, "log", 8)
    assert "INVALID" not in mlirls("passes", "log", "--no-verify").stdout
    result = "\nmodule {\n  %0 = arith.addi %a, %a : i32\n}\n"
    assert json.loads(mlirls("passes", "-", "--format=json", input=FIRST + result).stdout)["firstInvalid"] is None


def test_first_follows_an_op_by_its_name_or_its_line(mlirls):
    done = mlirls("passes", "log", "--first", "arith.addi", files={"log": SECOND + FIRST + FAILED})
    assert done.stdout.splitlines() == [
        "log:8: Introduced by pass 2 (cse)",
        "    %dead = arith.addi %x, %x : i32",
        "log:8: Here, after pass 2 (cse)",
        "log:12: Removed by pass 3 (lower)",
    ]
    assert mlirls("passes", "log", "--first", "8").stdout == done.stdout
    step = json.loads(mlirls("passes", "log", "--first", "log:8", "--format=json").stdout)["steps"][0]
    assert (step["kind"], step["pass"], step["line"], step["guess"]) == ("introduced", 2, 8, False)
    for op, status in {"arith.muli": 1, "6": 1, "999": 1, "0": 1, "addi": 2, "other:8": 2}.items():
        done = mlirls("passes", "log", "--first", op)
        assert (done.returncode, done.stdout, done.stderr.count("\n")) == (status, "", 1)
