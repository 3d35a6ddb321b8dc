"""Generated documents. Most have the line `PROBE` in their middle, and one mistake, on their last line."""

from __future__ import annotations

import random
import re
from collections.abc import Iterator

PROBE = "  %probe = arith.addi %a, %a : i32"
PROBE_CHECK = "// PROBE: %[[PROBE:.+]] = arith.addi %[[A]], %[[A]] : i32"
_PROBE_FUNCTION = ["func.func @probe(%a: i32) {", PROBE, "  return", "}"]
MISTAKE = "func.func @last() -> i32 { return }"


def many_functions(line_count: int) -> list[str]:
    """Small kernels whose shapes vary, as a lowered model has."""
    chance = random.Random(0)
    halves: list[list[str]] = [[], []]
    for side, lines in enumerate(halves):
        while len(lines) < line_count // 2:
            lines += _kernel(f"k{side}_{len(lines)}", chance)
    return [*halves[0], *_PROBE_FUNCTION, *halves[1], MISTAKE]


def _kernel(name: str, chance: random.Random) -> Iterator[str]:
    rows, columns, element = chance.randint(1, 64), 4 * chance.randint(1, 16), chance.choice(["f16", "f32", "f64"])
    tensor, memref = f"tensor<{rows}x{columns}x{element}>", f"memref<{rows}x{columns}x{element}>"
    same = "affine_map<(i, j) -> (i, j)>"
    yield from f"""\
func.func @{name}(%t: {tensor}, %m: {memref}) -> {tensor} {{
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = arith.constant {rows} : index
  %k = arith.constant {chance.randint(0, 999)}.0 : {element}
  scf.for %i = %c0 to %n step %c1 {{
    %x = memref.load %m[%i, %c0] : {memref}
    %y = arith.mulf %x, %k : {element}
    %v = vector.broadcast %y : {element} to vector<4x{element}>
    vector.store %v, %m[%i, %c0] : {memref}, vector<4x{element}>
  }}
  %e = tensor.empty() : {tensor}
  %r = linalg.generic {{indexing_maps = [{same}, {same}], iterator_types = ["parallel", "parallel"]}}
      ins(%t : {tensor}) outs(%e : {tensor}) {{
  ^bb0(%in: {element}, %out: {element}):
    %s = arith.addf %in, %k : {element}
    linalg.yield %s : {element}
  }} -> {tensor}
  return %r : {tensor}
}}""".split("\n")


def lit_test(line_count: int, is_split: bool) -> list[str]:
    """Half of it is checks, as a script writes them."""
    lines = [f"// RUN: mlir-opt %s {'--split-input-file ' * is_split}--cse | FileCheck %s --check-prefixes=CHECK,PROBE"]
    for line in many_functions(line_count // 2):
        if line.startswith("func.func"):
            lines += [*["// -----"] * is_split, f"// CHECK-LABEL: {line.partition('(')[0]}("]
            lines += [f"// CHECK-SAME: %[[{name.upper()}:[^:]+]]:" for name in re.findall(r"%(\w+):", line)]
        elif line == PROBE:
            lines.append(PROBE_CHECK)
        elif " = " in line or "return" in line:
            defined = re.sub(r"%(\w+)(?= =)", lambda found: f"%[[{found[1].upper()}:.+]]", line)
            lines.append("// CHECK: " + re.sub(r"%(\w+)", r"%{{.+}}", re.sub(r"%([tmkxye])\b", _use, defined)).strip())
        else:
            lines.append("// CHECK: {{.*}}")
        lines.append(line)
    return lines


def _use(found: re.Match[str]) -> str:
    return f"%[[{found[1].upper()}]]"


def one_function(line_count: int) -> list[str]:
    chance = random.Random(0)
    body = [
        f"  %v{k} = arith.{chance.choice(['addi', 'muli', 'xori'])} %v{k - 1}, %v{chance.randrange(k)} : i32"
        for k in range(1, line_count)
    ]
    body.insert(line_count // 2, PROBE)
    return ["func.func @long(%a: i32, %v0: i32) {", *body, "  return", "}", MISTAKE]


def dense_constant(megabytes: int, is_hex: bool) -> list[str]:
    count = megabytes * 1_000_000 // (2 if is_hex else 4)
    data = f'"0x{"A5" * count}"' if is_hex else f"[{'42, ' * (count - 1)}7]"
    return [f"%weights = arith.constant dense<{data}> : tensor<{count}xi8>", *_PROBE_FUNCTION, MISTAKE]


def log_of_dumps(line_count: int) -> list[str]:
    """Each pass changes one function of a module."""
    module, lines = many_functions(2000)[:-1], list[str]()
    while len(lines) < line_count:
        header = f"// -----// IR Dump After Pass{len(lines)} (pass-{len(lines)}) //----- //"
        lines += [header, "module {", *module, *_kernel("changed", random.Random(len(lines))), "}", "", ""]
    return [*lines, "// -----", MISTAKE]


def located(op_count: int) -> list[str]:
    """As `--mlir-print-debuginfo` prints it."""
    lines = one_function(op_count)
    ops = [f"{line} loc(#loc{n})" if line.startswith("  %") else line for n, line in enumerate(lines)]
    return ["// RUN: mlir-opt %s", *ops, *(f'#loc{n} = loc("model.py":{n}:4)' for n in range(len(lines)))]


def unknown_ops(op_count: int) -> list[str]:
    body = (f"  %v{n + 1} = nn.add %v{n}, %v0 : !nn.tensor<4xf32>" for n in range(op_count))
    return ["func.func @f(%v0: !nn.tensor<4xf32>) {", *body, "  return", "}", MISTAKE]
