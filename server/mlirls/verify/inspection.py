"""One run of an op's rules: what they may read, and a record of what they did read."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from operator import attrgetter

from mlirls.ir.attributes import Attribute
from mlirls.ir.definitions import OpDef
from mlirls.ir.problems import Severity, Undecided
from mlirls.ir.tree import Argument, Block, Definition, Node, Region, Signature, Status
from mlirls.ir.types import Type
from mlirls.syntax.errors import ParseError
from mlirls.syntax.language import Language
from mlirls.syntax.reader import Reader
from mlirls.verify import scopes
from mlirls.verify.declared import Declared, check_declared
from mlirls.verify.rulebook import Rulebook, RuleSet

Watched = Region | str | tuple[Region]
"""A region's contents at any depth; the definition of a `%value` or `@symbol`; or, in a tuple, a region's symbols."""

_is_foreign = attrgetter("is_foreign")
_has_foreign_type = attrgetter("type.is_foreign")
_CARRIERS_OF_DISCARDABLES = ("arg_attrs", "res_attrs")


def declared_of(signature: Signature) -> Declared:
    if signature.declared_verdict is None:
        signature.declared_verdict = check_declared(signature)
    verdict: Declared = signature.declared_verdict
    return verdict


def objection_to(signature: Signature) -> Severity | None:
    """The worst that ODS has against an op. A fault in a check is left for the checker to log."""
    try:
        problems = declared_of(signature).problems
    except Exception:
        return None
    return min(problem.severity for problem in problems) if problems else None


def has_foreign_part(signature: Signature) -> bool:
    if signature.is_foreign is None:
        parts = (*signature.operand_types, *signature.result_types, *signature.attributes.values())
        signature.is_foreign = any(map(_is_foreign, parts)) and any(map(_is_foreign, _judged_parts(signature)))
    return signature.is_foreign


def _judged_parts(signature: Signature) -> Iterator[Type | Attribute]:
    yield from signature.operand_types + signature.result_types
    inherent = signature.definition.attributes if signature.definition else {}
    for name, value in signature.attributes.items():
        if name in inherent and name not in _CARRIERS_OF_DISCARDABLES:
            yield value


class Surroundings:
    """What all inspections of one chunk share."""

    def __init__(self, language: Language, rulebook: Rulebook, root: Region, is_whole: bool) -> None:
        """A pass dump is not whole: it may show one function of a module."""
        self.language = language
        self.rulebook = rulebook
        definition = language.catalog.op("builtin.module") if is_whole else None
        status = Status.COMPLETE if definition else Status.OPAQUE
        signature = Signature(
            "builtin.module", definition, status, region_count=1, version=language.target.first.version
        )
        self.module = Node(signature, 0, 0, regions=(root,))
        self._terminators: dict[str, Signature] = {}
        self._defaults: dict[str, Attribute | None] = {}

    def implicit_terminator(self, block: Block) -> Node | None:
        region = block.region
        if not region.terminator or block is not region.blocks[-1]:
            return None
        last = scopes.last_op(block)
        if last and (not last.signature.is_complete or scopes.has_trait(last, "IsTerminator")):
            return None
        name = region.terminator
        if name not in self._terminators:
            way = self.language.syntaxes.first(name)
            definition, edition = (way.definition, way.edition) if way else (None, self.language.target.first)
            count = sum(not declared.variadic for declared in definition.regions) if definition else 0
            self._terminators[name] = Signature(
                name, definition, Status.COMPLETE, region_count=count, version=edition.version
            )
        if region.cache is None:
            region.cache = {}
        if "terminator" not in region.cache:
            node = region.cache["terminator"] = Node(self._terminators[name], 0, 0)
            node.block = block
            node.regions = tuple(Region() for _ in range(node.signature.region_count))
            for body in node.regions:
                body.owner = node
                body.blocks.append(Block(body, None, 0))
        found: Node = region.cache["terminator"]
        return found

    def default(self, text: str) -> Attribute | None:
        if text not in self._defaults:
            try:
                self._defaults[text] = Reader(text, 0, self.language.values, {}).attribute()
            except ParseError:
                self._defaults[text] = None
        return self._defaults[text]


class Inspection:
    __slots__ = (
        "_surroundings",
        "admits_foreign",
        "is_contextual",
        "is_in_doubt",
        "module",
        "rulebook",
        "subject",
        "watched",
    )

    def __init__(self, subject: Node, surroundings: Surroundings) -> None:
        self.subject = subject
        self.module = surroundings.module
        self.is_contextual = False
        """Whether anything but the subject's signature was read."""
        self.admits_foreign = False
        """Whether the running rule can read foreign types."""
        self.is_in_doubt = False
        """Whether a rule asked for the version, and we could not tell."""
        self.rulebook = surroundings.rulebook
        self.watched: list[Watched] = []
        self._surroundings = surroundings

    def watch(self, key: Watched) -> None:
        self.is_contextual = True
        self.watched.append(key)

    def rule_set(self, node: Node) -> RuleSet:
        signature = node.signature
        if signature.definition is None:
            return RuleSet((), False, self.rulebook.target.judged_as(self.rulebook.target.first.version), {})
        return self.rulebook.of(signature.definition, signature.version)

    def require_sound(self, node: Node) -> None:
        signature = node.signature
        if not signature.is_complete or (not self.admits_foreign and has_foreign_part(signature)):
            raise Undecided
        if signature.definition and declared_of(signature).failed:
            raise Undecided

    def sound(self, node: Node) -> Declared:
        signature = node.signature
        if node is not self.subject:
            self.require_sound(node)
        if signature.definition is None or not signature.is_complete:
            raise Undecided
        declared = declared_of(signature)
        if declared.failed:
            raise Undecided
        return declared

    def require_arguments(self, block: Block) -> None:
        owner = block.region.owner
        if owner and not owner.signature.is_complete:
            raise Undecided
        if block.label and (notes := block.nodes[0].syntax) and notes.problems:
            raise Undecided
        if not self.admits_foreign and any(map(_has_foreign_type, block.arguments)):
            raise Undecided

    def default(self, definition: OpDef, name: str) -> Attribute | None:
        declared = definition.attributes.get(name)
        return self._surroundings.default(declared.default) if declared and declared.default else None

    def resolve(self, user: Node, index: int) -> tuple[Definition, int]:
        if user is not self.subject:
            self.watch(user.operands[index].partition("#")[0])
        found = scopes.resolve(user, index)
        if found is None or (isinstance(found[0], Argument) and found[0].is_guess):
            raise Undecided
        return found

    def nodes(self, block: Block) -> list[Node]:
        self.watch(block.region)
        nodes = [node for node in block.nodes if node.signature.is_complete or _is_opaque(node)]
        implicit = self._surroundings.implicit_terminator(block)
        return [*nodes, implicit] if implicit else nodes

    def last(self, block: Block) -> Node | None:
        self.watch(block.region)
        node = self._surroundings.implicit_terminator(block) or scopes.last_op(block)
        if node and not node.signature.is_complete:
            raise Undecided
        return node

    def lookup(self, start: Node, path: tuple[str, ...]) -> Node | None:
        table = self._table(start, path[:-1])
        self.watch(f"@{path[-1]}")
        found = scopes.symbols(table).get(path[-1]) if table else None
        if found and not found.signature.is_complete:
            raise Undecided
        return found

    def symbol_names(self, start: Node, outer: tuple[str, ...]) -> Collection[str]:
        table = self._table(start, outer)
        if table is None:
            return ()
        self.watch((table,))
        return scopes.symbols(table)

    def _table(self, start: Node, outer: tuple[str, ...]) -> Region | None:
        """The body of the nearest symbol table, or of the one that `outer` names from there."""
        self.is_contextual = True
        node: Node | None = start
        while node and not _is_symbol_table(node):
            node = node.parent or self.module
        for name in outer:
            self.watch(f"@{name}")
            node = scopes.symbols(node.regions[0]).get(name) if node else None
            if node is None or not _is_symbol_table(node):
                return None
        return node.regions[0] if node else None


def _is_opaque(incomplete: Node) -> bool:
    if incomplete.signature.status is Status.RECOVERED:
        raise Undecided
    return incomplete.signature.status is Status.OPAQUE


def _is_symbol_table(node: Node) -> bool:
    definition = node.signature.definition
    if definition is None:
        raise Undecided
    if "SymbolTable" not in definition.traits:
        return False
    if not node.signature.is_complete or not node.regions:
        raise Undecided
    return True
