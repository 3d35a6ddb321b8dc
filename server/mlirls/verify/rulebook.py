"""Which rules apply to an op in the user's MLIR, and whether they are all that MLIR has."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from mlirls.catalog.drift import has_same_shape, renamed_groups
from mlirls.catalog.store import is_upstream_dialect
from mlirls.ir.definitions import OpDef
from mlirls.ir.versions import BASE, Versions
from mlirls.syntax.target import Target
from mlirls.verify.hooks import AttributeCheck, ParameterCheck, Rule, RuleRegistry


class RuleSet(NamedTuple):
    rules: Sequence[Rule]
    is_whole: bool
    """False if MLIR has a verifier that we lack, or if a rule stood down."""
    versions: Versions
    """Those that the op is judged as."""
    renamed: Mapping[str, str]
    """The op's own name for each part that rules know by another."""
    doubtful: Sequence[Rule] = ()
    """Those that only some of the versions have. They give no error, but an op that breaks one has no verdict."""


class Rulebook:
    def __init__(self, target: Target, registry: RuleRegistry) -> None:
        self.target = target
        self.registry = registry
        self._sets: dict[tuple[OpDef, int], RuleSet] = {}

    def of(self, definition: OpDef, version: int) -> RuleSet:
        """`version` is the one that the op was read as."""
        if (found := self._sets.get((definition, version))) is None:
            is_copy = self.target.is_own(definition) and is_upstream_dialect(definition.dialect)
            found = self._of_copy(definition) if is_copy else self._select(definition, version)
            self._sets[definition, version] = found
        return found

    def discardable_rule(self, attribute: str, versions: Versions) -> AttributeCheck | None:
        dialect = attribute.partition(".")[0]
        rules = self.registry.hooks(dialect).discardable_rules
        return rules.throughout(attribute if attribute in rules else f"{dialect}.*", versions)

    def parameter_rule(self, attribute: str, versions: Versions) -> ParameterCheck | None:
        dialect = attribute.partition(".")[0]
        return self.registry.hooks(dialect).parameter_rules.throughout(dialect, versions)

    def _of_copy(self, definition: OpDef) -> RuleSet:
        """A project's copy of an upstream op has the rules of the nearest version in which the op is the same."""
        for version, twin in self.target.upstream_twins(definition.name):
            if has_same_shape(twin, definition, {}):
                found, names = self._select(twin, version, definition), renamed_groups(twin, definition)
                return found._replace(
                    renamed={**names, **{key: names.get(to, to) for key, to in found.renamed.items()}}
                )
        return RuleSet((), not definition.has_verifier, self.target.judged_as(self.target.first.version), {})

    def _select(self, definition: OpDef, version: int, copy: OpDef | None = None) -> RuleSet:
        own, name, versions = self.registry.hooks(definition.dialect), definition.name, self.target.judged_as(version)
        has_traits = (copy or definition).traits
        traits = [each for each in (*self.registry.shared.trait_rules, *own.trait_rules) if each[0] in has_traits]
        if self.target.is_novel(definition):
            traits += [each for each in self.registry.likely.trait_rules if each[0] in has_traits]
        named = own.op_rules.get(name, ())
        rules = [
            *(rule for _, late, rule in traits if not late and rule not in named),
            *named,
            *(rule for _, late, rule in traits if late),
        ]
        relevant = [rule for rule in rules if rule.versions.meets(versions)]
        running = relevant
        renamed = dict(own.renamings.get(name, version) or {})
        if known := self.target.base.op(name):
            if not has_same_shape(known, definition, renamed) and not own.is_carried_over(name, version):
                running = [rule for rule in running if not rule.versions.has(BASE)]
            renamed = {**renamed_groups(known, definition), **renamed}
        is_verified = any(rule in named for rule in running) or bool(own.ods_suffices.throughout(name, versions))
        is_whole = len(running) == len(relevant) and (is_verified or not definition.has_verifier)
        sure = [rule for rule in running if rule.versions.covers(versions)]
        return RuleSet(sure, is_whole, versions, renamed, [rule for rule in running if rule not in sure])
