"""After any rename, mlir-opt prints the same program but for that name."""

import random
import re
import shutil
import subprocess

import pytest

from cursors import applied
from marks import FIXTURES, analysed, chunks_of, marks_of
from mlirls.ide.navigation import rename
from mlirls.ide.site import Site, tokens_between
from mlirls.ir.attributes import bare_or_quoted, quoted

JUDGE = shutil.which("mlir-opt-22")
CUT = "// =CUT="
NEW_NAMES = {"@": ["zz9"], "%": ["zz9", "9090", "z-9"], "^": ["zz9", "9090"], "#": ["zz9"], "!": ["zz9"]}
AWKWARD = rf"""#map = affine_map<(d0) -> (d0)>
#map1 = affine_map<(d0) -> (d0 + 1)>
func.func private @f1()
func.func private @f1_grad()
func.func private @"f\31.b"()
module @m {{ func.func private @f1() }}
func.func @main(%m: memref<8xf32>, %m-1: index) {{
  affine.for %0 = 1 to 8 {{
    %1 = affine.load %m[%0-1] : memref<8xf32>
    %10 = affine.apply #map1(%0)
  }}
  call @f1_grad() : () -> ()
  call @f1() : () -> ()
  call @"\661"() : () -> ()
  call @f1.b() : () -> ()
  "a.b"(%m-1) {{w = dense<"0x{"0000803F" * 3000}"> : tensor<3000xf32>, x = #map, y = "@", z = @m::@f1}} : (index) -> ()
  cf.br ^1
^1:
  cf.br ^10
^10:
  return
}}"""

pytestmark = pytest.mark.skipif(not JUDGE, reason="needs mlir-opt-22")


def printed(texts):
    """Empty for one that is rejected."""
    command = [JUDGE, "--allow-unregistered-dialect", "--mlir-print-op-generic", "--mlir-print-local-scope"]
    command += ["--mlir-disable-threading", f"--split-input-file={CUT}", f"--output-split-marker={CUT}"]
    done = subprocess.run(command, input=f"\n{CUT}\n".join(texts).encode(), capture_output=True, timeout=300)
    outputs = [output.strip() for output in done.stdout.decode(errors="replace").split(CUT)]
    assert len(outputs) == len(texts), done.stderr[-2000:]
    return outputs


def renames(text, most, chance):
    """Each as the sigil, the old and the new name, and the text that results. Each sigil has the same chance."""
    document = analysed(text)
    names = [token for token in tokens_between(text, 0, len(text)) if token.text[0] in NEW_NAMES]
    for sigil, new_names in NEW_NAMES.items():
        sites = [Site.at(document, token.span.start + 1) for token in names if token.text[0] == sigil]
        for site in chance.sample(sites, min(most, len(sites))):
            if prepared := rename.prepare(site):
                new = chance.choice(new_names)
                yield sigil, prepared[1], new, applied(text, rename.rename(site, new))


def faults(texts, most):
    chance = random.Random(0)
    valid = [(text, program) for text, program in zip(texts, printed(texts), strict=True) if program]
    trials = [(program, *each) for text, program in valid for each in renames(text, most, chance)]
    assert trials
    for (program, sigil, old, new, text), got in zip(trials, printed([each[-1] for each in trials]), strict=True):
        if sigil == "@":
            # A use that no verifier looks at must not be left behind either.
            is_only_one = program.count(f"sym_name = {quoted(old)}") == 1
            if is_only_one and re.search(rf"@{re.escape(bare_or_quoted(old))}(?![\w$.])", got):
                yield f"@{old} is left in:\n{text}"
            got = got.replace(f"@{bare_or_quoted(new)}", f"@{bare_or_quoted(old)}").replace(quoted(new), quoted(old))
        elif sigil in "#!":
            got = got.replace(sigil + new, sigil + old)  # an unknown dialect's values are printed as they were written
        if got != program:
            yield f"{sigil}{old} as {new} gave:\n{text}"


def test_every_rename_among_awkward_names():
    assert not list(faults([AWKWARD], most=100))


def test_renames_in_the_valid_fixtures():
    chunks = [chunk for path in sorted(FIXTURES.rglob("*.mlir")) for _, chunk in chunks_of(path)]
    valid = [chunk for chunk in chunks if not marks_of(chunk) and "// mlir-opt differs:" not in chunk]
    assert not list(faults([chunk for chunk in valid if "mlirVersion" not in chunk], most=2))
