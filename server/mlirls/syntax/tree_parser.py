"""Text to tree. It always gives one: an op that cannot be read is skimmed."""

from __future__ import annotations

import re
from collections.abc import Callable, MutableMapping, Sequence
from operator import attrgetter

from mlirls.ir.attributes import UNREAD, Attribute, TypeAttr
from mlirls.ir.definitions import OpDef
from mlirls.ir.problems import Code, Problem, Severity, Span, Undecided
from mlirls.ir.tree import Argument, Block, Node, Region, Signature, Status, SyntaxNotes
from mlirls.ir.types import UNKNOWN, Type
from mlirls.support.tasks import checkpoint, pausing
from mlirls.syntax import skimming, tokens
from mlirls.syntax.braces import Braces, is_function, may_hold_functions
from mlirls.syntax.complaints import to_problem
from mlirls.syntax.cursor import Cursor
from mlirls.syntax.errors import Kind, ParseError, Unreadable
from mlirls.syntax.guessing import guessed
from mlirls.syntax.language import Language
from mlirls.syntax.line_memo import Line, line_at
from mlirls.syntax.new_clauses import allowing_new_clauses
from mlirls.syntax.op_forms import Results, check_result_count, read_generic, read_results
from mlirls.syntax.op_parser import Mark, OpParser, Use
from mlirls.syntax.op_syntaxes import Way
from mlirls.syntax.readings import Rank, Reading, best_reading, note_if_dropped

DEEPEST_REGION = 500
LABEL = Signature("^", None, Status.DIRECTIVE)
NOTHING = Signature("", None, Status.DIRECTIVE)
UNCLOSED = Problem(Code.UNBALANCED_BRACE, "expected '}' to end the region")

_OPS_BETWEEN_CHECKPOINTS = 32
_LONGEST_BLOCK_AT_ONCE = 5000
_ENDS_OF_A_BLOCK = ("", "}", "^")
_alias = re.compile(rf"[#!]{tokens.SUFFIX_ID}").match
_label = re.compile(tokens.BLOCK).match
_name = re.compile(rf"{tokens.BARE_ID}|{tokens.STRING}").match
_usual_head = re.compile(rf"(?:({tokens.VALUE}) = )?(?![su]?i[0-9])({tokens.BARE_ID})").match
_is_integer_type = re.compile(r"[su]?i[0-9]+").fullmatch
_name_of = attrgetter("name")
_MARKS_KEPT_FROM_A_FAILURE = ("type", "value", "enum", "attribute", "attribute_name", "location")

Reuse = Callable[[int, str | None, bool], Node | None]
"""Given a position, the default dialect and whether it is the top level: a copy of an op already read there."""


class TooDeep(Exception):
    def __init__(self, position: int) -> None:
        self.position = position


class TreeParser:
    def __init__(
        self,
        language: Language,
        text: str,
        aliases: MutableMapping[str, Type | Attribute],
        reuse: Reuse | None = None,
        depth: int = 0,
        braces: Braces | None = None,
    ) -> None:
        self.language = language
        self.values = language.values
        self.text = text
        self.aliases = aliases
        self.depth = depth
        self.position = 0
        """The start of the token after what was read last."""
        self.marks: list[Mark] = []
        self.uses: list[Use] = []
        """Those of the op read last, unless it was recalled or reused."""
        self.reach = 0
        """How far any failed parse has looked."""
        self.has_counted_braces = False
        self._braces = braces or Braces(text)
        self._until_checkpoint = _OPS_BETWEEN_CHECKPOINTS
        self._has_read_much = False
        self._reuse = reuse
        self._spare: dict[int, Node] = {}

    def chunk(self) -> Region:
        """The whole text."""
        root = Region(0, "builtin")
        root.length = len(self.text) + 1
        self.skip_to(0)
        try:
            self._fill(root, 0, (), None)
        except TooDeep as deep:
            message = f"regions nest more than {DEEPEST_REGION} deep, so this part of the file is not checked"
            problem = Problem(Code.LIMIT, message, Span(deep.position, deep.position + 1), Severity.WARNING)
            root.blocks, root.values = [Block(root, None, 0)], {}
            node = Node(NOTHING, 0, len(self.text), syntax=SyntaxNotes((problem,), len(self.text)))
            node.block = root.blocks[0]
            node.block.nodes.append(node)
        return root

    def skip_to(self, position: int) -> None:
        space = tokens.space(self.text, position)
        assert space
        self.position = space.end()

    def at_end_of_block(self) -> bool:
        return self.text[self.position : self.position + 1] in (_ENDS_OF_A_BLOCK if self.depth else "")

    def region(self, p: OpParser, arguments: Sequence[Argument]) -> Region:
        origin = p.position
        if self.depth >= DEEPEST_REGION:
            raise TooDeep(origin)
        region = Region(origin - p.start, p.region_dialect)
        self.skip_to(origin + 1)
        self.depth += 1
        try:
            self._fill(
                region, origin, arguments, None if may_hold_functions(p.name, p.target.catalog.op(p.name)) else p
            )
        finally:
            self.depth -= 1
        region.length = self.position + 1 - origin
        region.is_closed = self.text.startswith("}", self.position)
        p.advance(self.position + region.is_closed)
        return region

    def wrapped_op(self, p: OpParser) -> Region:
        if not p.at('"'):
            p.fail("expected operation name in quotes", kind=Kind.SHARED | Kind.NO_OP)
        region = Region(p.position - p.start, p.region_dialect)
        self.position, self.depth = p.position, self.depth + 1
        if self.depth > DEEPEST_REGION:
            raise TooDeep(p.position)
        node = self._op(region.dialect, None)
        self.depth -= 1
        p.advance(node.offset + node.length)
        p.reach = max(p.reach, node.offset + node.syntax.reach if node.syntax else 0)
        p.marks += [mark for mark in self.marks if mark[0] in ("use", "type")]
        node.offset, node.block = 0, Block(region, None, 0)
        node.block.nodes.append(node)
        region.blocks.append(node.block)
        return region

    def _fill(self, region: Region, origin: int, arguments: Sequence[Argument], strict: OpParser | None) -> None:
        """`strict` is the parser of the region's op, if that op cannot hold a function."""
        text, dialect, values = self.text, region.dialect, region.values
        is_cut_short = False
        is_named = bool(arguments) and not arguments[0].is_guess
        ends = _ENDS_OF_A_BLOCK if self.depth else ("",)
        initial = text[self.position : self.position + 1]
        while initial not in ends or initial == "^" or (is_named and not region.blocks):
            block = Block(region, None, self.position - origin if region.blocks else 0)
            nodes = block.nodes
            if initial == "^" and self.depth:
                nodes.append(self.label(block, is_named and not region.blocks))
            if not region.blocks:
                for argument in arguments:
                    block.add_argument(argument)
            region.blocks.append(block)
            for argument in block.arguments:
                if not argument.is_guess:
                    values.setdefault(argument.name, argument)
            while (initial := text[self.position : self.position + 1]) not in ends:
                node = self.item(dialect)
                if strict and is_function(node):
                    strict.has_counted_braces = True
                    if is_cut_short := self._braces.lack_closers:
                        self.position = node.offset
                        break
                nodes.append(node)
            for node in pausing(nodes) if len(nodes) > _LONGEST_BLOCK_AT_ONCE else nodes:
                node.block = block
                node.offset -= origin
                for name, _ in node.results:
                    values.setdefault(name, node)
            if is_cut_short:
                break
        for argument in arguments if region.blocks else ():
            values.setdefault(argument.name, argument)

    def item(self, dialect: str | None) -> Node:
        """The op or directive at `position`. Its offset is in the text, for the caller to make relative."""
        self._until_checkpoint -= 1
        if not self._until_checkpoint:
            self._until_checkpoint, self._has_read_much = _OPS_BETWEEN_CHECKPOINTS, True
            checkpoint()
        start = self.position
        line = line_at(self.text, start, dialect)
        if line and (node := self.language.lines.recall(line, self.aliases)):
            self.position = line[0].end()
            return node
        node = self._spare.pop(start, None) or (self._reuse(start, dialect, not self.depth) if self._reuse else None)
        if node:
            node.offset = start
            self.skip_to(start + node.length)
            return node
        return self.read_afresh(dialect, line)

    def read_afresh(self, dialect: str | None, line: Line | None = None) -> Node:
        if not self.depth:
            if _alias(self.text, self.position):
                return self._alias_definition()
            if self.text.startswith("{-#", self.position):
                return self._metadata()
            if self.text.startswith("}", self.position):
                return self._stray_brace()
        return self._op(dialect, line)

    def _op(self, dialect: str | None, line: Line | None) -> Node:
        reading = self._attempt(OpParser(self, self.position), dialect)
        target = self.language.target
        if reading.way and not target.choice.is_release:
            if not reading.is_sound:
                reading = allowing_new_clauses(best_reading(reading, self._attempt_again), self._attempt_again)
            if reading.way and reading.way.edition is not target.first and reading.rank >= Rank.DOUBTFUL:
                note_if_dropped(reading)
        is_guess = reading.signature is None and self._may_guess(reading)
        if is_guess:
            reading, latest = guessed(reading, not self.depth, self._attempt_again)
            if reading is not latest:
                self._keep_regions_of(latest.parser)
        p, way, error = reading.parser, reading.way, reading.error
        if way and way.edition is not target.first and target.is_guess(way.definition.dialect):
            if reading.rank < Rank.DOUBTFUL:
                return self._skimmed(p, None, dialect, None)
        if reading.signature is None:
            # Braces in an op that we cannot read need not hold ops at all.
            error = error if dialect is not None or p.name else None
            return self._skimmed(p, way.definition if way else None, dialect, error)
        node = self._finish(p, reading.signature, reading.results)
        # What a keystroke leaves on a line is seldom seen again, and would only fill the memo.
        if line and not is_guess and (self._reuse is None or self._has_read_much):
            self.language.lines.remember(line, p, node)
        return node

    def _may_guess(self, reading: Reading) -> bool:
        if reading.error or reading.is_generic or reading.way is None:
            return False
        return self.language.target.is_novel(reading.way.definition)

    def _attempt(self, p: OpParser, dialect: str | None, way: Way | None = None) -> Reading:
        """Reads an op in the given way, or in the first."""
        reading = Reading(p, self.language, dialect)
        custom_op = None
        try:
            if way or not (way := self._read_usual_head(reading)):
                reading.results = read_results(p)
                way = self._read_name(reading, way)
            if reading.is_generic:
                read_generic(p)
            elif way and way.syntax:
                custom_op = p.name
                way.syntax(p)
                custom_op = None
            else:
                raise Unreadable
            p.optional_location()
            check_result_count(p)
            reading.signature = self.language.signature(p, way.definition if way else None, reading.is_generic)
        except ParseError as failure:
            failure.custom_op = custom_op
            reading.error = failure.with_traceback(None)
        except (Unreadable, Undecided):
            pass
        except TooDeep:
            raise
        except Exception as fault:
            self.language.registry.hook_failed(p.name, fault)
        return reading

    def _attempt_again(self, latest: Reading, way: Way, parser: OpParser | None = None) -> Reading:
        self._keep_regions_of(latest.parser)
        return self._attempt(parser or OpParser(self, latest.parser.start), latest.dialect, way)

    def _read_usual_head(self, reading: Reading) -> Way | None:
        """As `read_results` and `_read_name`, in one step. None, with nothing read, if there is more to it."""
        p = reading.parser
        if not (head := _usual_head(self.text, p.position)):
            return None
        result, written = head.groups()
        name = f"{reading.dialect}.{written}" if reading.dialect and "." not in written else written
        if not (way := self.language.syntaxes.first(name)) or not way.syntax:
            return None
        if result:
            p.marks.append(("result", p.position, head.end(1), result))
            p.result_count, reading.results = 1, ((result, 1),)
        p.advance(head.end())
        p.marks.append(("name", head.start(2), p.end, name))
        reading.way, p.name, p.edition, p.definition = way, name, way.edition, way.definition
        p.region_dialect = way.definition.default_dialect or ""
        return way

    def _read_name(self, reading: Reading, way: Way | None) -> Way | None:
        p, dialect = reading.parser, reading.dialect
        start = p.position
        is_generic = reading.is_generic = p.at('"')
        written = p.string() if is_generic else p.optional_keyword()
        is_bare = not is_generic and "." not in (written or "")
        if not written or (is_bare and dialect is not None and _is_integer_type(written)):
            p.fail(
                "empty operation name is invalid" if is_generic else "expected operation name in quotes",
                start,
                kind=Kind.SHARED | Kind.NO_OP,
            )
        p.name = f"{dialect}.{written}" if dialect and is_bare else written
        p.mark("name", start, p.name)
        way = reading.way = way or self.language.syntaxes.first(p.name)
        if is_generic:
            p.region_dialect = dialect
        if way:
            p.edition, p.definition = way.edition, way.definition
            if not is_generic:
                p.region_dialect = p.definition.default_dialect or ""
                if not (way.syntax or p.definition.has_custom_syntax or p.definition.format is not None):
                    p.fail(f"custom op '{written}' has no custom assembly form", start)
        elif "." in written or not (is_generic or dialect is None):
            objection = self.language.objection(written, p.name, is_generic, start, p.end)
            if objection and objection.severity is Severity.ERROR:
                raise objection
            p.warnings += [objection] if objection else []
        return way

    def _keep_regions_of(self, p: OpParser) -> None:
        for kind, origin, _, region in p.marks:
            if kind == "region":
                self._keep_for_second_reading(origin, region)

    def _skimmed(
        self, failed: OpParser, definition: OpDef | None, dialect: str | None, error: ParseError | None
    ) -> Node:
        self._keep_regions_of(failed)
        p = OpParser(self, failed.start)
        p.name, p.region_dialect = failed.name, failed.region_dialect
        p.has_counted_braces = failed.has_counted_braces
        p.warnings = [warning for warning in failed.warnings if warning.code is not Code.UNDEFINED_ALIAS]
        own = definition if definition and not error and p.target.is_own(definition) else None
        results = skimming.skim_results(p)
        start = p.position
        if failed.name and p.match(_name):
            p.mark("name", start, failed.name)
        skimming.skim(p, error, dialect, not self.depth, _sure_keys(failed), own, self._braces)
        p.marks += [mark for mark in failed.marks if mark[0] in _MARKS_KEPT_FROM_A_FAILURE and mark[2] <= p.end]
        if name := failed.attributes.get("sym_name"):
            p.attributes["sym_name"] = name
        if error or definition:
            p.reach = max(p.reach, failed.reach, failed.position, error.end if error else 0)
        status = Status.RECOVERED if error else Status.OPAQUE
        signature = Signature(failed.name, definition, status, attributes=p.attributes, region_count=len(p.regions))
        return self._finish(p, signature, results, error)

    def _keep_for_second_reading(self, origin: int, region: Region) -> None:
        """Without this, each level of broken ops would double the time."""
        for node in region.nodes():
            if node.signature is not LABEL:
                self._spare[origin + node.offset] = node

    def _finish(
        self, p: OpParser, signature: Signature, results: Results = (), error: ParseError | None = None
    ) -> Node:
        self.position, self.marks, self.uses = p.position, p.marks, p.uses
        operands = tuple(map(_name_of, p.uses)) if p.uses else ()
        node = Node(signature, p.start, p.end - p.start, results, operands, tuple(p.regions), tuple(p.successors))
        problems = []
        for region in node.regions:
            region.owner = node
            if not region.is_closed:
                problems.append(UNCLOSED)
        if error or p.warnings:
            extent = Span(p.start, p.end)
            errors = [warning for warning in p.warnings if warning.start < p.end] + ([error] if error else [])
            problems += [to_problem(each, self.text, extent) for each in errors]
        if p.has_counted_braces:
            p.reach = max(p.reach, p.position)
        if problems or p.location_aliases or p.reach:
            self.reach = max(self.reach, p.reach)
            self.has_counted_braces |= p.has_counted_braces
            reach = skimming.head_end(self.text, min(p.reach, len(self.text))) - p.start if p.reach else 0
            node.syntax = SyntaxNotes(tuple(problems), reach, tuple(p.location_aliases), p.has_counted_braces)
        return node

    def label(self, block: Block, follows_named_arguments: bool = False) -> Node:
        """`^name(%argument: type):`."""
        p = OpParser(self, self.position)
        try:
            if not (name := p.match(_label)):
                p.expected("block name", kind=Kind.SHARED)
            block.label = name[0]
            p.mark("label", p.start, name[0])
            arguments = p.optional_enclosed("(", p.typed_argument)
            if not p.accept(":"):
                p.expected("':' after block name")
            if follows_named_arguments:
                raise ParseError("invalid block name in region with named arguments", p.start, name.end())
        except ParseError as error:
            return self._broken_label(p, block, error)
        for argument in arguments:
            block.add_argument(argument)
        return self._finish(p, LABEL)

    def _broken_label(self, failed: OpParser, block: Block, error: ParseError) -> Node:
        p = OpParser(self, failed.start)
        p.advance(p.start + len(p.peek()))
        p.mark("label", p.start, block.label or "^")
        skimming.skim(p, error, block.region.dialect, False)
        for use in p.uses:
            block.add_argument(Argument(use.name.partition("#")[0]))
        p.marks = [("argument" if kind == "use" else kind, start, end, name) for kind, start, end, name in p.marks]
        p.uses, p.successors, p.reach = [], [], max(failed.reach, failed.position)
        return self._finish(p, LABEL, error=error)

    def _alias_definition(self) -> Node:
        p = OpParser(self, self.position)
        name = p.peek()
        kind = "type" if name[0] == "!" else "attribute"
        p.advance(p.start + len(name))
        p.mark("name", p.start, name)
        value: Type | Attribute = UNKNOWN if kind == "type" else UNREAD
        error = None
        try:
            if name in self.aliases:
                p.fail(f"redefinition of {kind} alias id '{name[1:]}'", p.start, Code.REDEFINITION)
            if "." in name:
                p.fail(f"{kind} names with a '.' are reserved for dialect-defined names", p.start)
            if not p.accept("="):
                p.expected(f"'=' in {kind} alias definition")
            value = p.read_type() if kind == "type" else p.attribute()
        except (ParseError, Unreadable) as failure:
            error = failure if isinstance(failure, ParseError) else None
            self.aliases.setdefault(name, value)
            p = self._skim_directive(p, len(name), error)
            p.marks.append(("name", p.start, p.start + len(name), name))
        self.aliases.setdefault(name, value)
        attributes = {"value": TypeAttr(value) if isinstance(value, Type) else value}
        return self._finish(p, Signature(name, None, Status.DIRECTIVE, attributes=attributes), error=error)

    def _metadata(self) -> Node:
        p = OpParser(self, self.position)
        try:
            self.values.read_file_metadata(p)
        except ParseError as error:
            closer = self.text.find("#-}", p.start)
            p.advance(len(self.text) if closer < 0 else closer + len("#-}"))
            p.reach = len(self.text)
            return self._finish(p, NOTHING, error=error)
        return self._finish(p, NOTHING)

    def _stray_brace(self) -> Node:
        p = OpParser(self, self.position)
        message = "expected operation name in quotes: the next '}' closes nothing"
        error = ParseError(message, p.start, p.start + 1, Code.UNBALANCED_BRACE).of_kind(Kind.NO_OP)
        return self._finish(self._skim_directive(p, 1, error), NOTHING, error=error)

    def _skim_directive(self, failed: OpParser, first_token: int, error: ParseError | None) -> OpParser:
        p = OpParser(self, failed.start)
        p.advance(p.start + first_token)
        skimming.skim(p, error, "builtin", True)
        p.uses, p.successors, p.reach = [], [], max(failed.reach, failed.position, error.end if error else 0)
        return p


def _sure_keys(failed: OpParser) -> set[int]:
    """Where the parser met attributes' names, but for those that may be the first op of a region."""
    starts = (start for kind, start, _, _ in failed.marks if kind == "attribute_name")
    return {start for start in starts if not failed.target.catalog.op(Cursor(failed.text, start).peek().strip('"'))}


def is_alias(node: Node) -> bool:
    return node.signature.status is Status.DIRECTIVE and node.signature.name[:1] in ("#", "!")
