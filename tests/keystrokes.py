"""Texts to type in, random keystrokes, and what two trees must have in common."""

import re

from marks import FIXTURES, chunks_of, unmarked

TEXTS = [
    unmarked(chunk) for path in sorted(FIXTURES.rglob("*.mlir")) for _, chunk in chunks_of(path) if len(chunk) < 1500
]
WITH_ALIASES = [text for text in TEXTS if re.search(r"(?m)^[#!]\w+ =", text)]
KEYS = [*'{}()<>[]",:=%@^#! \n\ra1', "", "", "", "i32", "%0", "//", "->", "\n// -----\n"]


def nodes(document):
    return [node for chunk in document.chunks for top in chunk.root.nodes() for node in top.walk()]


def shape(document):
    def region_shape(region):
        return region.start, region.length, [(block.offset, block.label) for block in region.blocks], set(region.values)

    return [
        (node.start, node.length, node.signature.name, node.signature.status, node.results, node.operands)
        + tuple(region_shape(region) for region in node.regions if region.length)
        for node in nodes(document)
    ]


def keystroke(random, text, undo):
    """What to replace, from where to where, and with what. Some take back one of `undo`."""
    kind = random.random()
    if kind < 0.3 and undo:
        return undo.pop()
    start = random.randint(0, len(text))
    end, new = min(len(text), start + random.randint(0, 3)), random.choice(KEYS)
    if kind > 0.8:
        start = text.rfind("\n", 0, start) + 1
        end = random.choice([start, text.find("\n", start) + 1 or len(text)])
        new = random.choice(["", random.choice(text.split("\n")) + "\n"])
    undo.append((start, start + len(new), text[start:end]))
    return start, end, new
