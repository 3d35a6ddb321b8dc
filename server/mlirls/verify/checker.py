"""Runs every check on an op, and keeps the verdicts of a chunk with what each depends on."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial

from mlirls.ir.attributes import Attribute, LocationAttr
from mlirls.ir.problems import NAME, Code, Problem, Severity, Undecided, rule_id
from mlirls.ir.tree import Node, Signature
from mlirls.ir.versions import Versions
from mlirls.syntax.reader import Aliases
from mlirls.syntax.tree_parser import LABEL
from mlirls.verify import names, structure
from mlirls.verify.hooks import AttributeCheck, Rule
from mlirls.verify.identities import Identities
from mlirls.verify.inspection import Inspection, Surroundings, Watched, declared_of, has_foreign_part
from mlirls.verify.view import Op


class Checker:
    def __init__(self, surroundings: Surroundings, aliases: Aliases) -> None:
        self.surroundings = surroundings
        self.problems: dict[Node, list[Problem]] = {}
        self.undecided: dict[Node, int] = {}
        """How many of an op's checks ended without a verdict, stood down or are not written.

        This is the one answer to whether an op's rules ran.
        """
        self.identities = Identities()
        self._registry = surroundings.rulebook.registry
        self._aliases = aliases
        self._watchers: dict[Watched, set[Node]] = {}
        self._watched: dict[Node, tuple[Watched, ...]] = {}

    def watchers(self, key: Watched) -> Iterable[Node]:
        return self._watchers.get(key, ())

    def watched_by(self, nodes: Iterable[Node]) -> set[Watched]:
        watched = self._watched
        return {key for node in nodes if node in watched for key in watched[node]}

    def watch(self, node: Node, keys: Iterable[Watched]) -> None:
        self._watched[node] = distinct = tuple(set(keys))
        for key in distinct:
            self._watchers.setdefault(key, set()).add(node)

    def forget(self, node: Node) -> None:
        self.problems.pop(node, None)
        self.undecided.pop(node, None)
        self.identities.remove(node)
        for key in self._watched.pop(node, ()):
            watchers = self._watchers[key]
            watchers.remove(node)
            if not watchers:
                del self._watchers[key]

    def check(self, node: Node) -> None:
        """For an op that has no verdict yet."""
        signature = node.signature
        problems: list[Problem] = []
        if signature.identified != ():
            self.identities.add(node)
        if node.syntax:
            problems += node.syntax.problems
            problems += self._later_locations(node)
        if signature.is_complete:
            if node.operands:
                names.check_operands(node, problems)
            is_mistyped = bool(problems) and any(problem.code is Code.TYPE_MISMATCH for problem in problems)
            if node.results:
                names.check_results(node, problems)
            if node.successors:
                names.check_successors(node, problems)
            for region in node.regions:
                if region.blocks and not region.blocks[0].label:
                    names.check_arguments(region.blocks[0], problems)
            if signature.rules_verdict is not _CLEAN and not is_mistyped:
                try:
                    problems += self.verify(node)
                except Exception as fault:
                    self._registry.hook_failed(signature.name, fault)
        elif signature is LABEL:
            names.check_label(node, problems)
        if problems:
            self.problems[node] = problems

    def verify(self, node: Node) -> list[Problem]:
        """All checks of a complete op but those of its names."""
        signature = node.signature
        if signature.rules_verdict is None:
            inspection = Inspection(node, self.surroundings)
            problems, undecided = self._inspect(node, inspection)
            for region in node.regions:
                if region.terminator and (implicit := self.surroundings.implicit_terminator(region.blocks[-1])):
                    problems = problems or self._verify_implicit(implicit, inspection)
            if not inspection.is_contextual:
                signature.rules_verdict = (problems, undecided) if problems or undecided else _CLEAN
            elif inspection.watched:
                self.watch(node, inspection.watched)
        else:
            problems, undecided = signature.rules_verdict
        if undecided:
            self.undecided[node] = undecided
        return problems

    def _verify_implicit(self, terminator: Node, owner: Inspection) -> list[Problem]:
        """A terminator that is not written has its errors shown on the op that implies it."""
        definition = terminator.signature.definition
        if definition and any(group.arity == "one" for group in definition.operands):
            return []  # The syntax that implies it supplies its operand too.
        inspection = Inspection(terminator, self.surroundings)
        problems, _ = self._inspect(terminator, inspection)
        owner.watched += inspection.watched
        return [replace(problem, at=NAME, fixes=()) if problem.node is None else problem for problem in problems]

    def _inspect(self, node: Node, inspection: Inspection) -> tuple[list[Problem], int]:
        signature = node.signature
        definition = signature.definition
        problems: list[Problem] = []
        undecided = 0
        if definition:
            declared = declared_of(signature)
            problems += declared.problems
            undecided = declared.undecided
            if declared.failed:
                return problems, undecided
        if (name := signature.symbol_name) is not None:
            inspection.is_contextual = True
            if duplicate := structure.check_symbol_is_unique(node, name, inspection):
                problems.append(duplicate)
        if node.regions or node.successors or (definition and not structure.TRAITS.isdisjoint(definition.traits)):
            inspection.is_contextual = True
            if misplaced := next(structure.check_structure(node, inspection), None):
                problems.append(misplaced)
                # When a block lacks its terminator, the op's own rules can often say which one it needs.
                if misplaced.node is None:
                    return problems, undecided
        rules, is_whole, versions, _, doubtful = inspection.rule_set(node)
        if "." in "".join(signature.attributes):
            rules = (*rules, *self._discardable_rules(signature, versions))
        if rules and has_foreign_part(signature):
            undecided += sum(not rule.foreign for rule in rules)
            rules = [rule for rule in rules if rule.foreign]
        op = Op(node, inspection)
        for rule in rules:
            if rule.check in signature.passed_rules:
                continue
            found: list[Problem] = []
            undecided += not self._run(rule, op, inspection, found)
            if found:
                # An error on a misspelt property takes the place of the warning on it.
                places = [problem.at for problem in found if problem.node is None]
                problems = [p for p in problems if p.severity is Severity.ERROR or p.at not in places] + found
                if any(problem.severity is Severity.ERROR for problem in found):
                    return problems, undecided
        for rule in doubtful:
            is_whole = is_whole and _passes(rule, op, inspection)
        return problems, undecided + (inspection.is_in_doubt or (definition is not None and not is_whole))

    def _run(self, rule: Rule, op: Op, inspection: Inspection, found: list[Problem]) -> bool:
        """Whether the rule came to a verdict."""
        was_contextual, inspection.is_contextual = inspection.is_contextual, False
        inspection.admits_foreign = rule.foreign
        try:
            for problem in rule.check(op):
                found.append(problem if problem.rule else replace(problem, rule=rule_id(rule.check)))
                if problem.severity is Severity.ERROR and not rule.every:
                    break
            # The op's whole verdict depends on its place, and cannot be kept. This rule's does not.
            is_settled = not (found or inspection.is_contextual or inspection.is_in_doubt)
            if was_contextual and is_settled and not isinstance(rule.check, partial):
                inspection.subject.signature.passed_rules += (rule.check,)
        except Undecided:
            return False
        except Exception as fault:
            self._registry.hook_failed(op.name, fault)
            return False
        finally:
            inspection.is_contextual |= was_contextual
        return True

    def _discardable_rules(self, signature: Signature, versions: Versions) -> Iterator[Rule]:
        rulebook = self.surroundings.rulebook
        for name, value in signature.attributes.items():
            if "." in name and not value.is_foreign and (check := rulebook.discardable_rule(name, versions)):
                yield Rule(partial(_on_value, check, value))

    def _later_locations(self, node: Node) -> Iterator[Problem]:
        assert node.syntax
        for name, span in node.syntax.location_aliases:
            if name not in self._aliases:
                message = f"operation location alias was never defined: '{name}'"
                yield Problem(Code.UNDEFINED_ALIAS, message, span, cause=name)
            elif not isinstance(value := self._aliases[name], LocationAttr) and not value.is_foreign:
                yield Problem(Code.INVALID_ATTRIBUTE, f"expected location, but found '{value}'", span, cause=name)


def _passes(rule: Rule, op: Op, inspection: Inspection) -> bool:
    """For a rule of another version than the op was read as. It may stumble, and that is no fault."""
    inspection.admits_foreign = rule.foreign
    try:
        return (rule.foreign or not has_foreign_part(op.as_written)) and next(rule.check(op), None) is None
    except Exception:
        return False


def _on_value(check: AttributeCheck, value: Attribute, op: Op) -> Iterator[Problem]:
    return (replace(problem, rule=rule_id(check)) for problem in check(op, value))


_CLEAN: tuple[list[Problem], int] = ([], 0)
