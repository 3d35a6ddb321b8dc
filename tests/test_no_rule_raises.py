"""No check raises on any IR that parses: the parts of valid ops are dropped and swapped, as the generic form allows."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from marks import ENGINE, FIXTURES, analysed, chunks_of, unmarked
from mlirls.ir.attributes import DenseArrayAttr
from mlirls.ir.tree import Block, Signature, Status
from mlirls.ir.types import I32
from mlirls.verify import scopes


def nodes_of(chunk):
    return [node for top in chunk.root.nodes() for node in top.walk()]


def dropped_or_doubled(random, node, attributes, types):
    """With the segment sizes kept true, so that the dialect's rules are reached."""
    at, copies = random.randrange(len(types)), random.choice([0, 2])
    sizes = attributes.get("operandSegmentSizes")
    if isinstance(sizes, DenseArrayAttr) and sum(sizes.values) == len(types) and min(sizes.values) >= 0:
        group = [group for group, size in enumerate(sizes.values) for _ in range(size)][at]
        new_sizes = (size + (copies - 1) * (index == group) for index, size in enumerate(sizes.values))
        attributes["operandSegmentSizes"] = DenseArrayAttr(I32, tuple(new_sizes))
    node.operands = node.operands[:at] + node.operands[at : at + 1] * copies + node.operands[at + 1 :]
    types[at : at + 1] = types[at : at + 1] * copies


def changed_region(random, region, types):
    block = random.choice(region.blocks) if region.blocks else None
    kind = random.randrange(4)
    if block is None:
        region.blocks.append(Block(region, None, 0))
    elif kind == 0:
        region.blocks, region.values, region.terminator = [], {}, None
    elif kind == 1 and block.arguments:
        random.choice(block.arguments).type = random.choice(types)
    elif kind == 2 and block.arguments:
        region.values.pop(block.arguments.pop().name, None)
    else:
        del block.nodes[bool(block.label) :]
        region.values, region.terminator = {}, None
        block.arguments = []


def change(random, node, pool):
    old = node.signature
    attributes, operands, results = dict(old.attributes), list(old.operand_types), list(old.result_types)
    names, kind = list(old.definition.attributes), random.randrange(8)
    if kind == 0 and attributes:
        del attributes[random.choice(list(attributes))]
    elif kind in (1, 2) and names:
        name = random.choice(names)
        like = pool["by name"].get(name) if kind == 1 else None
        attributes[name] = random.choice(like or pool["attributes"])
    elif kind == 3 and operands:
        dropped_or_doubled(random, node, attributes, operands)
    elif kind == 4 and operands:
        node.operands = tuple(random.sample(node.operands, len(node.operands)))
    elif kind == 5 and node.regions:
        changed_region(random, random.choice(node.regions), pool["types"])
    elif kind == 6 and results and not node.results:
        results.pop()
    elif operands or results:
        side = random.choice([side for side in (operands, results) if side])
        at, new = random.randrange(len(side)), random.choice(pool["types"])
        was, side[at] = side[at], new
        if random.random() < 0.5:
            operands, results = ([new if each is was else each for each in side] for side in (operands, results))
    counts = old.region_count, old.successor_count
    node.signature = Signature(old.name, old.definition, old.status, (*operands,), (*results,), attributes, *counts)


def corpus(folder):
    texts = [unmarked(chunk) for path in sorted(folder.rglob("*.mlir")) for _, chunk in chunks_of(path)]
    signatures = [node.signature for text in texts for chunk in analysed(text).chunks for node in nodes_of(chunk)]
    by_name = {}
    for name, value in (entry for each in signatures for entry in each.attributes.items()):
        by_name.setdefault(name, {})[value] = None
    pool = {
        "types": [I32, *dict.fromkeys(type for each in signatures for type in each.operand_types + each.result_types)],
        "attributes": [DenseArrayAttr(I32, ()), *(value for values in by_name.values() for value in values)],
        "by name": {name: list(values) for name, values in by_name.items()},
    }
    return texts, pool


def shake(random, text, pool):
    for chunk in analysed(text).chunks:
        sound = [n for n in nodes_of(chunk) if n.signature.definition and n.signature.status is Status.COMPLETE]
        for node in random.sample(sound, (len(sound) + 2) // 3):
            change(random, node, pool)
        scopes.forget(chunk.root)
        for region in (region for node in nodes_of(chunk) for region in node.regions):
            region.cache = None
        for node in nodes_of(chunk):
            chunk.checker.forget(node)
            # Straight to the op's checks: its operands' stated types no longer match their values'.
            if node.signature.status is Status.COMPLETE:
                chunk.checker.verify(node)


@pytest.mark.parametrize("folder", sorted(FIXTURES.iterdir()), ids=lambda folder: folder.name)
def test_no_rule_raises(folder):
    texts, pool = corpus(folder)

    @settings(max_examples=10 + len(texts), derandomize=True, deadline=None, database=None)
    @given(st.randoms(use_true_random=True))
    def survives(random):
        ENGINE.registry.failures.clear()
        shake(random, random.choice(texts), pool)
        assert not ENGINE.registry.failures

    survives()
