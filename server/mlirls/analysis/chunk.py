"""One independent part of a document, with its tree and verdicts kept current."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, MutableMapping
from functools import partial

from mlirls.analysis import splicing
from mlirls.analysis.aliases import AliasTable, Visible, changed_names, mentions
from mlirls.analysis.backlog import Backlog
from mlirls.analysis.engine import Engine
from mlirls.analysis.head_edits import HeadParser, edited_head
from mlirls.analysis.ordering import like_ones_together
from mlirls.analysis.reparsing import Reparser, Splice, gap_of_comment, is_over_a_limit
from mlirls.analysis.splitting import is_dump
from mlirls.ir.attributes import Attribute
from mlirls.ir.problems import Code, Part, Span
from mlirls.ir.tree import Node, Region, nodes_between
from mlirls.ir.types import Type
from mlirls.support.tasks import checkpoint
from mlirls.syntax.braces import Braces
from mlirls.syntax.postponing import OutlineParser
from mlirls.syntax.tree_parser import TooDeep, TreeParser, is_alias
from mlirls.text.buffer import Change
from mlirls.verify import scopes
from mlirls.verify.checker import Checker
from mlirls.verify.inspection import Surroundings

_OPS_ADOPTED_BETWEEN_CHECKPOINTS = 2048
_MOST_NAMES_SEARCHED = 40
_MOST_USERS_READ_AGAIN = 100
_MOST_MISJUDGED = 3


class Chunk:
    """Making or editing it keeps the tree current. The verdicts follow as its backlog is worked off."""

    root: Region
    checker: Checker
    backlog: Backlog

    def __init__(self, engine: Engine, start: int, text: str, misjudged: set[int] | None = None) -> None:
        """With `misjudged`, bodies are postponed, but for those that start there. A `Misjudged` one is added."""
        self.engine = engine
        self.start = start
        """In the document."""
        self.text = text
        self.is_dump = bool(is_dump(text))
        self.is_misjudged = False
        """If so, it is of no more use."""
        self.placed_parts: dict[tuple[Node, Part], Span | None] = {}
        """Where in their ops the parts are that were last shown a problem on, so that no key reads them all again."""
        self._aliases = AliasTable()
        self.aliases = self._aliases.values
        self._edits = 0
        self._far_reaching: set[Node] = set()
        self.braces = Braces(text)
        if misjudged is None or len(misjudged) >= _MOST_MISJUDGED:
            self._plant(TreeParser(engine.language, text, self.aliases, braces=self.braces).chunk())
        else:
            note = partial(self._note_misjudged, misjudged)
            parser = OutlineParser(engine.language, text, self.aliases, self.braces, misjudged, note)
            self._plant(parser.chunk())
            self.backlog.bodies = dict.fromkeys(like_ones_together(self.backlog.bodies, text))
            parser.on_read = self._adopt_body

    def _plant(self, root: Region) -> None:
        self.root = root
        surroundings = Surroundings(self.engine.language, self.engine.rulebook, root, is_whole=not self.is_dump)
        self.checker = Checker(surroundings, self.aliases)
        self.backlog = Backlog(self.checker, self.engine.registry.failures)
        self._aliases.index(root)
        self._adopt(root.nodes())

    def _note_misjudged(self, misjudged: set[int], origin: int) -> None:
        misjudged.add(origin)
        self.is_misjudged = True

    @property
    def revision(self) -> int:
        """Grows whenever the tree or a verdict may have changed."""
        return self._edits + self.backlog.revision

    def check_all(self) -> None:
        backlog = self.backlog
        while backlog:
            backlog.check(list(backlog.ops))
            for body in list(backlog.bodies):
                if body in backlog.bodies:
                    backlog.check_body(body)

    def check_around(self, start: int, end: int) -> None:
        """The ops that start in a range, and the one that it starts in."""
        first = self.root.locate(start)[1]
        nodes = [node for node in nodes_between(self.root, start, end) if node is first or node.start >= start]
        self.backlog.check(nodes)

    @property
    def alias_definitions(self) -> Mapping[str, Node]:
        """The first of each name, in the order of the text."""
        return self._aliases.definitions

    def edit(self, text: str, change: Change) -> bool:
        """The users of an alias that changes are read again too. False if the chunk had better be made anew."""
        pending = [change]
        for each in pending:
            users = self._edit(text, each) if len(pending) < _MOST_USERS_READ_AGAIN else None
            if users is None:
                return False
            pending += (Change(start, end, end) for start, end in users)
        return True

    def _edit(self, text: str, change: Change) -> list[Span] | None:
        """What must be read again next, or None if that is the whole chunk."""
        self._edits += 1
        old_text, self.text = self.text, text
        old_braces, self.braces = self.braces, self.braces.after(text, change)
        if (stale := self._looking_as_far_as(change, old_braces)) is None or is_over_a_limit(self.root):
            return None
        if not self._far_reaching and (gap := gap_of_comment(self.root, old_text, text, change)):
            splicing.shift(gap, change)
            return []
        language = self.engine.language
        if (node := edited_head(self.root, old_text, change)) and set(stale) <= {node.start}:
            if head := HeadParser(language, text, self.aliases_before(node.start), node, change.growth).splice():
                self._apply(head[0], change, self._affected_inside(node, head[0].nodes[0]), head[1])
                return []
        try:
            splice = Reparser(
                language, self.root, old_text, text, change, stale, self.braces, self.aliases_before
            ).splice()
        except TooDeep:
            return None
        if splice is None:
            return None
        names = changed_names(splice.block.nodes[splice.first : splice.last], splice.nodes)
        if len(names) > _MOST_NAMES_SEARCHED or (names and self.backlog.bodies):  # those would see the old aliases
            return None
        self._apply(splice, change, changed_aliases=names)
        return self._users_of(names, splice) if names else []

    def _users_of(self, aliases: set[str], splice: Splice) -> list[Span]:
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
        # What we suggest for an undefined alias depends on all the others.
        for node in (*self.checker.problems, *self.backlog.ops):
            if node.syntax and any(each.code is Code.UNDEFINED_ALIAS for each in node.syntax.problems):
                if node not in splice.nodes:
                    users.setdefault(node, Span(node.start, node.start + 1))
        self.backlog.redo(located)
        return sorted(users.values())

    def _affected_inside(self, old: Node, new: Node) -> list[Node]:
        """The ops in regions that were kept, but for those whose verdicts depend on their signatures alone."""
        inside = list(new.walk(so_far=True))[1:]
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

    def close(self) -> None:
        """Break the tree's cycles, so that its memory is freed at once."""
        splicing.dismantle(self.root.nodes())
        for block in self.root.blocks:
            block.nodes = []
        self.root.blocks, self.root.values, self.root.cache = [], {}, None
        self._far_reaching.clear()
        self.aliases.clear()
        self._plant(Region())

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
        kept: list[Node] | None = None,
        arguments: Collection[str] = (),
        changed_aliases: Collection[str] = (),
    ) -> None:
        """If the one new op has the old one's regions, `kept` has the ops there to check again, whatever they use."""
        block = splice.block
        region = block.region
        old = block.nodes[splice.first : splice.last]
        edges = _edges(block.nodes)
        for top in old:
            for node in top.walk(so_far=True) if kept is None else (top,):
                self.backlog.forget(node)
                self._far_reaching.discard(node)
        block.nodes[splice.first : splice.last] = splice.nodes
        for node in splice.nodes:
            node.block = block
        splicing.shift(splice, change)
        scopes.forget(region)
        if any(map(is_alias, (*old, *splice.nodes))):
            self._aliases.index(self.root, changed_aliases)
        self._adopt(splice.nodes, with_insides=kept is None)
        names = {name for node in (*old, *splice.nodes) for name, _ in node.results}
        if len(names) > _MOST_NAMES_SEARCHED or (len(region.blocks) > 1 and edges != _edges(block.nodes)):
            splicing.bind_all(region)
            affected = {node for top in region.nodes() for node in top.walk(so_far=True)}
        else:
            affected = {node for node, _ in self.mentions(region, names)} if names else set()
            splicing.rebind(region, names, affected)
        affected.update(self._dependents(splice, old, names), kept or ())
        for inner in splice.nodes[0].regions if arguments else ():
            affected.update(node for node, _ in self.mentions(inner, arguments))
        affected.update([inner for node in affected for inner in _wrapped_in(node)])
        self.backlog.redo(affected)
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

    def _adopt(self, tops: Iterable[Node], with_insides: bool = True, is_urgent: bool = False) -> None:
        """All the ops in new subtrees. An op that was reused takes its regions over from its old self."""
        ops, count = self.backlog.ops, 0
        for top in tops:
            for node in top.walk(so_far=True) if top.regions and with_insides else (top,):
                if node.regions:
                    self.backlog.add(node)
                    for region in node.regions:
                        region.owner, region.cache = node, None
                else:
                    ops[node] = None
                if node.syntax and node.syntax.reach:
                    self._far_reaching.add(node)
                if not (count := count + 1) % _OPS_ADOPTED_BETWEEN_CHECKPOINTS and not is_urgent:
                    checkpoint()

    def _adopt_body(self, region: Region) -> None:
        """In one go, since the task that happened to need the body may be interrupted."""
        self.backlog.redo([region.owner] if region.owner else ())
        self._adopt(region.nodes(), is_urgent=True)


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
