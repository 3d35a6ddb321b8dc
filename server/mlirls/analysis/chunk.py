"""One independent part of a document, with its tree and verdicts kept current."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, MutableMapping

from mlirls.analysis import splicing
from mlirls.analysis.aliases import AliasTable, Visible, changed_names, mentions
from mlirls.analysis.engine import Engine
from mlirls.analysis.head_edits import HeadParser, edited_head
from mlirls.analysis.reparsing import Reparser, Splice, gap_of_comment, is_over_a_limit
from mlirls.analysis.splitting import is_dump
from mlirls.ir.attributes import Attribute
from mlirls.ir.problems import Code, Span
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
_MOST_USERS_READ_AGAIN = 100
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
        self._aliases = AliasTable()
        self.aliases = self._aliases.values
        self.revision = 0
        """Grows whenever the tree or a verdict may have changed."""
        self._far_reaching: set[Node] = set()
        self.braces = Braces(text)
        self._plant(Region())

    def _plant(self, root: Region) -> None:
        self.root = root
        surroundings = Surroundings(self.engine.language, self.engine.rulebook, root, is_whole=not self.is_dump)
        self.checker = Checker(surroundings, self.aliases)

    def analyse(self, progress: Progress) -> None:
        """From nothing."""
        self.close()
        self.aliases.clear()
        parser = TreeParser(self.engine.language, self.text, self.aliases, self._parsing(progress), braces=self.braces)
        self._plant(parser.chunk())
        self._aliases.index(self.root)
        self._far_reaching = set()
        self._check(self._adopt(self.root.nodes(), progress), progress)

    @property
    def alias_definitions(self) -> Mapping[str, Node]:
        """The first of each name, in the order of the text."""
        return self._aliases.definitions

    def edit(self, text: str, change: Change, progress: Progress) -> None:
        """The users of an alias that changes are read again too, unless they are many."""
        pending = [change]
        for each in pending:
            users = self._edit(text, each, progress) if len(pending) < _MOST_USERS_READ_AGAIN else None
            if users is None:
                return self.analyse(progress)
            pending += (Change(start, end, end) for start, end in users)
        return None

    def _edit(self, text: str, change: Change, progress: Progress) -> list[Span] | None:
        """What must be read again next, or None if that is the whole chunk."""
        old_text, self.text = self.text, text
        old_braces, self.braces = self.braces, self.braces.after(text, change)
        if (stale := self._looking_as_far_as(change, old_braces)) is None or is_over_a_limit(self.root):
            return None
        if not self._far_reaching and (gap := gap_of_comment(self.root, old_text, text, change)):
            splicing.shift(gap, change)
            self.revision += 1
            return []
        language = self.engine.language
        if (node := edited_head(self.root, old_text, change)) and set(stale) <= {node.start}:
            if head := HeadParser(language, text, self.aliases_before(node.start), node, change.growth).splice():
                self._apply(head[0], change, progress, self._affected_inside(node, head[0].nodes[0]), head[1])
                return []
        tick = self._parsing(progress)
        try:
            splice = Reparser(
                language, self.root, old_text, text, change, stale, self.braces, self.aliases_before, tick
            ).splice()
        except TooDeep:
            return None
        if splice is None:
            return None
        names = changed_names(splice.block.nodes[splice.first : splice.last], splice.nodes)
        if len(names) > _MOST_NAMES_SEARCHED:
            return None
        self._apply(splice, change, progress, changed_aliases=names)
        return self._users_of(names, splice, progress) if names else []

    def _users_of(self, aliases: set[str], splice: Splice, progress: Progress) -> list[Span]:
        """An op that only names one as its location, above the definition, is just checked again."""
        users: dict[Node, Span] = {}
        located: set[Node] = set()
        for span in sorted(mentions(self.text, aliases)):
            node = self.root.locate(span.start)[1]
            if node is None or node in splice.nodes:
                continue
            name = self.text[slice(*span)]
            is_above = name not in self.aliases_before(span.start)
            if is_above and node.syntax and (name, span.shifted(-node.start)) in node.syntax.location_aliases:
                located.add(node)
            else:
                users.setdefault(node, span)
        for node in self.checker.problems:  # what we suggest for an undefined alias depends on all the others
            if node.syntax and any(each.code is Code.UNDEFINED_ALIAS for each in node.syntax.problems):
                if node not in splice.nodes:
                    users.setdefault(node, Span(node.start, node.start + 1))
        for node in located:
            self.checker.forget(node)
        self._check(list(located), progress)
        return sorted(users.values())

    def _affected_inside(self, old: Node, new: Node) -> list[Node]:
        """The ops in regions that were kept, but for those whose verdicts depend on their signatures alone."""
        inside = list(new.walk())[1:]
        if (old.signature.status, old.signature.definition) != (new.signature.status, new.signature.definition):
            return inside
        problems = self.checker.problems
        return [node for node in inside if node.signature.rules_verdict is None or node in problems]

    def _looking_as_far_as(self, change: Change, old_braces: Braces) -> list[int] | None:
        """Where the ops start whose parse may have seen an edit. None if that may be any."""
        stale = []
        for node in self._far_reaching:
            assert node.syntax
            is_flipped = node.syntax.has_counted_braces and old_braces.lack_closers != self.braces.lack_closers
            if is_flipped and node.start >= change.start:
                return None
            if is_flipped or node.start <= change.start <= node.start + node.syntax.reach:
                stale.append(node.start)
        return stale

    def _parsing(self, progress: Progress) -> Callable[[int], None]:
        size = len(self.text) or 1
        return lambda position: progress(_PARSING_SHARE * position / size)

    def close(self) -> None:
        """Break the tree's cycles, so that its memory is freed at once."""
        splicing.dismantle(self.root.nodes())
        self.root.blocks, self.root.values, self.root.cache = [], {}, None
        self._plant(Region())
        self.revision += 1

    def aliases_before(self, position: int) -> MutableMapping[str, Type | Attribute]:
        """A parser may add to them."""
        return Visible(self._aliases, position)

    def mentions(self, region: Region, names: Iterable[str]) -> Iterator[tuple[Node, Span]]:
        """Each place in a region where one of the values' names is written, with its op; comments in ops too."""
        origin = region.start
        pattern = re.compile(rf"%(?:{'|'.join(re.escape(name[1:]) for name in names)})(?![0-9])")
        for found in pattern.finditer(self.text, origin, origin + region.length):
            if node := region.locate(found.start() - origin)[1]:
                yield node, Span(*found.span())

    def _apply(
        self,
        splice: Splice,
        change: Change,
        progress: Progress,
        kept: list[Node] | None = None,
        arguments: Collection[str] = (),
        changed_aliases: Collection[str] = (),
    ) -> None:
        """If the one new op has the old one's regions, `kept` has the ops there to check again, whatever they use."""
        block, checker = splice.block, self.checker
        region = block.region
        old = block.nodes[splice.first : splice.last]
        edges = _edges(block.nodes)
        for top in old:
            for node in top.walk() if kept is None else (top,):
                checker.forget(node)
                self._far_reaching.discard(node)
        block.nodes[splice.first : splice.last] = splice.nodes
        for node in splice.nodes:
            node.block = block
        splicing.shift(splice, change)
        scopes.forget(region)
        if any(map(is_alias, (*old, *splice.nodes))):
            self._aliases.index(self.root, changed_aliases)
        fresh = self._adopt(splice.nodes, progress, with_insides=kept is None)
        names = {name for node in (*old, *splice.nodes) for name, _ in node.results}
        if len(names) > _MOST_NAMES_SEARCHED or (len(region.blocks) > 1 and edges != _edges(block.nodes)):
            splicing.bind_all(region)
            affected = {node for top in region.nodes() for node in top.walk()}
        else:
            affected = {node for node, _ in self.mentions(region, names)} if names else set()
            splicing.rebind(region, names, affected)
        affected.update(self._dependents(splice, old, names), kept or ())
        for inner in splice.nodes[0].regions if arguments else ():
            affected.update(node for node, _ in self.mentions(inner, arguments))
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

    def _adopt(self, tops: Iterable[Node], progress: Progress, with_insides: bool = True) -> list[Node]:
        """All the ops in new subtrees. An op that was reused takes its regions over from its old self."""
        nodes = []
        for top in tops:
            for node in top.walk() if top.regions and with_insides else (top,):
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
