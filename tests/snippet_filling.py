"""Fills in a snippet as a user would: one value at each tab stop, and no bracket or keyword that the snippet forgot."""

import re

from marks import analysed
from mlirls.ir.tree import Status
from mlirls.syntax.tree_parser import LABEL, TreeParser

STOP = re.compile(r"\$(\d+)|\$\{(\d+)(?::((?:\\.|[^}\\])*)|\|(.*?)\|)\}")
TYPES = ("i32", "memref<4xf32>", "vector<4xf32>", "tensor<4xf32>", "vector<1xi32>", "tensor<1xi32>", "index", "f32")
TYPES += ("memref<*xf32>", "(i32) -> i32", "!llvm.ptr", "!llvm.struct<(i32, i32)>")
ENCODING = "#sparse_tensor.encoding<{map = (d0) -> (d0 : compressed)}>"
ALIASES = analysed(f"#encoding = {ENCODING}").chunks[0].aliases
OWN_TYPES = {
    "async": ("!async.value<i32>",),
    "emitc": ("!emitc.lvalue<i32>",),
    "nvgpu": (
        "!nvgpu.mbarrier.group<memorySpace = #gpu.address_space<workgroup>>",
        "!nvgpu.tensormap.descriptor<tensor = memref<4xf32>, swizzle = none, "
        "l2promo = none, oob = zero, interleave = none>",
        "!nvgpu.warpgroup.descriptor<tensor = memref<4xf32>>",
        "!nvgpu.warpgroup.accumulator<fragmented = vector<64x8xf32>>",
    ),
    "pdl_interp": ("!pdl.type",),
    "complex": ("complex<f32>",),
    "sparse_tensor": (f"!sparse_tensor.iter_space<{ENCODING}, lvls = 0>",),
    "ptr": ("!ptr.ptr<#ptr.generic_space>",),
    "smt": ("!smt.bv<4>",),
    "spirv": ("!spirv.ptr<i32, Function>", "!spirv.struct<(i32, i32)>"),
    "wasmssa": ("ref to i32",),
}
VALUES = ("1", "0", "1.0", "@a", "true", "a")
OWN_VALUES = {
    "llvm domain": ("<id = distinct[0]<>>",),
    "affine condition": ("affine_set<(d0) : (d0 >= 0)>",),
    "irdl value": ("single",),
    "llvm id": ("distinct[1]<>",),
    "llvm scope": ('#llvm.di_file<"a.c" in "">',),
    "llvm tag": ("<id = 1>",),
    "ptr value": ("#ptr.null",),
    "shard axes": ("[0]",),
    "sparse_tensor encoder": ("#encoding",),
    "linalg maps": ("affine_map<(d0) -> (d0)>",),
    "spirv storage_class": ("Function",),
    "spirv op": ("spirv.SNegate",),
}
MOST_TRIES = 100


def filled(snippet, answers=()):
    """The text, and where each tab stop first starts in it. A stop with no answer keeps what it shows."""
    text, starts, position, answers = "", {}, 0, dict(answers)
    for stop in STOP.finditer(snippet):
        text += unescaped(snippet[position : stop.start()])
        number, position = int(stop[1] or stop[2]), stop.end()
        starts.setdefault(number, len(text))
        text += answers.get(number, stop[4].split(",")[0] if stop[4] else unescaped(stop[3] or ""))
    return text + unescaped(snippet[position:]), starts


def unescaped(text):
    return re.sub(r"\\(.)", r"\1", text)


def fillings(label, definition):
    types = (*OWN_TYPES.get(definition.dialect, ()), *TYPES)
    if label in ("type", "types"):
        return types
    if label == "arguments":
        return ("",)
    attribute = definition.attributes.get(label)
    if not attribute and not re.fullmatch(r"(?!d0|index$|[if]\d+$)[A-Za-z][\w ]*", label):
        return None
    cases = list(attribute.constraint.enum.cases)[:1] if attribute and attribute.constraint.enum else ()
    return (*cases, *OWN_VALUES.get(f"{definition.dialect} {label}", ()), *VALUES, *types)


def parsed(text, language):
    """The op, or else where its first syntax error is."""
    first, *others = TreeParser(language, text, ALIASES).chunk().nodes()
    for node in (node for top in (first, *others) for node in top.walk() if node.signature is not LABEL):
        if node.signature.status is not Status.COMPLETE:
            return None, node.start + (node.syntax.problems[0].at.start if node.syntax and node.syntax.problems else 0)
    return (None, others[0].start) if others else (first, None)


def solved(snippet, definition, language):
    """The snippet's text with a value at each tab stop, and its op. That is None if no values make one."""
    labels = {int(stop[2]): unescaped(stop[3]) for stop in STOP.finditer(snippet) if stop[3]}
    options = {number: found for number, label in labels.items() if (found := fillings(label, definition))}
    types = [number for number in options if labels[number] in ("type", "types")]
    for start in range(len(TYPES) if types else 1):
        picks = {number: start * (number in types) for number in options}
        for _ in range(MOST_TRIES):
            text, starts = filled(snippet, {number: options[number][pick] for number, pick in picks.items()})
            node, error = parsed(text, language)
            if node:
                return text, node
            # Change the last stop before the error, and those before it once it has nothing left to try.
            suspects = [number for number in picks if starts[number] <= error]
            while suspects and picks[suspects[-1]] + 1 == len(options[suspects[-1]]):
                picks[suspects.pop()] = 0
            if not suspects:
                break
            picks[suspects[-1]] += 1
    return text, None
