"""Texts in which `¦` is the cursor."""

from marks import analysed
from mlirls.ide.site import Site

FUNCTION = "func.func @f(%x: i32, %y: f32, %m: memref<4x?xf32>, %i: index) {{\n  {}\n  return\n}}"


def site(text):
    return Site.at(analysed(text.replace("¦", "")), text.index("¦"))


def in_function(line):
    return FUNCTION.format(line)


def applied(text, edits):
    for (start, end), new in sorted(edits, reverse=True):
        text = text[:start] + new + text[end:]
    return text
