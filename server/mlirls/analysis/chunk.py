"""One independent part of a document, with its tree and verdicts kept current."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator

from mlirls.analysis import splicing
from mlirls.analysis.engine import Engine
from mlirls.analysis.reparsing import Reparser, Splice, is_over_a_limit
from mlirls.analysis.splitting import is_dump
from mlirls.ir.attributes import Attribute, TypeAttr
from mlirls.ir.problems import Span
from mlirls.ir.tree import Node, Region
from mlirls.ir.types import Type
from mlirls.syntax.braces import Braces
from mlirls.syntax.tree_parser import TooDeep, TreeParser, is_alias
from mlirls.text.buffer import Change
from mlirls.verify import scopes
from mlirls.verify.checker import Checker
from mlirls.verify.inspection import Surroundings

Progress = Callable[[float], None]
"""Gets the share of the work that is done. It must not raise."""

_OPS_BETWEEN_TICKS = 32
_OPS_ADOPTED_BETWEEN_TICKS = 2048
_MOST_NAMES_SEARCHED = 40
_PARSING_SHARE = 0.6


class Chunk:
    root: Region
    checker: Checker

    def __init__(self, engine: Engine, start: int, text: str) -> None:
        self.engine = engine
        self.start = start
        """In the document."""
        self.text = text
        self.is_dump = bool(is_dump(text))
        self.aliases: dict[str, Type | Attribute] = {}
        self.alias_nodes: list[Node] = []
        self.revision = 0
        """Grows whenever the tree or a verdict may have changed."""
        self._far_reaching: set[Node] = set()
        self._braces = Braces(text)
        self._plant(Region())

    def _plant(self, root: Region) -> None:
        self.root = root
        surroundings = Surroundings(self.engine.language, self.engine.rulebook, root, is_whole=not self.is_dump)
        self.checker = Checker(surroundings, self.aliases)

    def analyse(self, progress: Progress) -> None:
        """From nothing."""
        self.close()
        self.aliases = {}
        parser = TreeParser(self.engine.language, self.text, self.aliases, self._parsing(progress), braces=self._braces)
        self._plant(parser.chunk())
        self.alias_nodes = [node for node in self.root.nodes() if is_alias(node)]
        self._far_reaching = set()
        self._check(self._adopt(self.root.nodes(), progress), progress)

    def edit(self, text: str, change: Change, progress: Progress) -> None:
        splice = self._reparse(text, change, progress)
        if splice is None or _aliases_in(splice.nodes) != _aliases_in(splice.block.nodes[splice.first : splice.last]):
            self.analyse(progress)
        else:
            self._apply(splice, change, progress)

    def _reparse(self, text: str, change: Change, progress: Progress) -> Splice | None:
        """None if the whole chunk must be read again."""
        old_text, self.text = self.text, text
        old_braces, self._braces = self._braces, self._braces.after(text, change)
        stale = []
        for node in self._far_reaching:
            assert node.syntax
            is_flipped = node.syntax.has_counted_braces and old_braces.lack_closers != self._braces.lack_closers
            if is_flipped and node.start >= change.start:
                return None
            if is_flipped or node.start <= change.start <= node.start + node.syntax.reach:
                stale.append(node.start)
        if is_over_a_limit(self.root):
            return None
        language, tick = self.engine.language, self._parsing(progress)
        try:
            return Reparser(
                language, self.root, old_text, text, change, stale, self._braces, self.aliases_before, tick
            ).splice()
        except TooDeep:
            return None

    def _parsing(self, progress: Progress) -> Callable[[int], None]:
        size = len(self.text) or 1
        return lambda position: progress(_PARSING_SHARE * position / size)

    def close(self) -> None:
        """Break the tree's cycles, so that its memory is freed at once."""
        splicing.dismantle(self.root.nodes())
        self.root.blocks, self.root.values, self.root.cache = [], {}, None
        self._plant(Region())
        self.revision += 1

    def aliases_before(self, position: int) -> dict[str, Type | Attribute]:
        """A copy, which a parser may add to."""
        if not self.alias_nodes or self.alias_nodes[-1].offset < position:
            return dict(self.aliases)
        visible: dict[str, Type | Attribute] = {}
        for node in self.alias_nodes:
            if node.offset >= position:
                break
            visible.setdefault(node.signature.name, self.aliases[node.signature.name])
        return visible

    def mentions(self, region: Region, names: Iterable[str]) -> Iterator[tuple[Node, Span]]:
        """Each place in a region where one of the values' names is written, with its op; comments in ops too."""
        origin = region.start
        pattern = re.compile(rf"%(?:{'|'.join(re.escape(name[1:]) for name in names)})(?![0-9])")
        for found in pattern.finditer(self.text, origin, origin + region.length):
            if node := region.locate(found.start() - origin)[1]:
                yield node, Span(*found.span())

    def _apply(self, splice: Splice, change: Change, progress: Progress) -> None:
        block, checker = splice.block, self.checker
        region = block.region
        old = block.nodes[splice.first : splice.last]
        edges = _edges(block.nodes)
        for top in old:
            for node in top.walk():
                checker.forget(node)
                self._far_reaching.discard(node)
        block.nodes[splice.first : splice.last] = splice.nodes
        for node in splice.nodes:
            node.block = block
        splicing.shift(splice, change)
        scopes.forget(region)
        if any(map(is_alias, old)):
            self.alias_nodes = [node for node in self.root.nodes() if is_alias(node)]
        fresh = self._adopt(splice.nodes, progress)
        names = {name for node in (*old, *splice.nodes) for name, _ in node.results}
        if len(names) > _MOST_NAMES_SEARCHED or (len(region.blocks) > 1 and edges != _edges(block.nodes)):
            splicing.bind_all(region)
            affected = {node for top in region.nodes() for node in top.walk()}
        else:
            affected = {node for node, _ in self.mentions(region, names)} if names else set()
            splicing.rebind(region, names, affected)
        affected.update(self._dependents(splice, old, names))
        affected.update([inner for node in affected for inner in _wrapped_in(node)])
        affected.difference_update(fresh)
        for node in affected:
            checker.forget(node)
        self._check([*fresh, *affected], progress)
        splicing.dismantle(old)

    def _dependents(self, splice: Splice, old: list[Node], names: set[str]) -> Iterator[Node]:
        """The ops that may be affected though they name no changed value."""
        region, checker = splice.block.region, self.checker
        if splice.first:
            yield splice.block.nodes[splice.first - 1]
        for name in names:
            yield from (node for node in checker.watchers(name) if _is_inside(node, region))
        symbols = {node.signature.symbol_name for node in (*old, *splice.nodes)} - {None}
        for symbol in symbols:
            yield from checker.watchers(f"@{symbol}")
        if symbols:
            yield from checker.watchers((region,))
        if region.owner:
            yield region.owner
        around: Region | None = region
        while around:
            yield from checker.watchers(around)
            if around.owner and around.owner.syntax:
                yield around.owner
            around = around.parent

    def _adopt(self, tops: Iterable[Node], progress: Progress) -> list[Node]:
        """All the ops in new subtrees. An op that was reused takes its regions over from its old self."""
        nodes = []
        for top in tops:
            for node in top.walk() if top.regions else (top,):
                nodes.append(node)
                if not len(nodes) % _OPS_ADOPTED_BETWEEN_TICKS:
                    progress(_PARSING_SHARE)
                for region in node.regions:
                    region.owner = node
                    if region.cache:
                        region.cache = None
                if node.syntax and node.syntax.reach:
                    self._far_reaching.add(node)
        return nodes

    def _check(self, nodes: list[Node], progress: Progress) -> None:
        check = self.checker.check
        for first in range(0, len(nodes), _OPS_BETWEEN_TICKS):
            if first:
                progress(_PARSING_SHARE + (1 - _PARSING_SHARE) * first / len(nodes))
            for node in nodes[first : first + _OPS_BETWEEN_TICKS]:
                check(node)
            self.revision += 1
        self.revision += 1


def alias_value(node: Node) -> Type | Attribute:
    value = node.signature.attributes["value"]
    return value.value if isinstance(value, TypeAttr) and node.signature.name[0] == "!" else value


def _aliases_in(nodes: list[Node]) -> list[object]:
    """With the ops between them, since an alias is visible only below its definition."""
    if not any(map(is_alias, nodes)):
        return []
    return [(node.signature.name, alias_value(node)) for node in nodes if is_alias(node)]


def _edges(nodes: list[Node]) -> tuple[str, ...]:
    return nodes[-1].successors if nodes else ()


def _is_inside(node: Node, region: Region) -> bool:
    around: Region | None = node.block.region
    while around and around is not region:
        around = around.parent
    return around is region


def _wrapped_in(node: Node) -> Iterator[Node]:
    """Ops that stand in another's text without braces, where no search by position finds them."""
    for region in node.regions:
        if not region.length:
            yield from region.nodes()
