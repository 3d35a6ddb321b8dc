"""Named sequences, and the ops that call them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from mlirls.dialects.shared.functions import first_difference, signature_of
from mlirls.dialects.shared.restating import with_type
from mlirls.dialects.transform import dialect
from mlirls.dialects.transform.handles import (
    CONSUMED,
    READONLY,
    Kind,
    argument_is_marked,
    consumer_in_block,
    kind_of,
    same_kind,
)
from mlirls.dialects.transform.marks import CONTAINER
from mlirls.ir.attributes import Attribute, SymbolRefAttr
from mlirls.ir.problems import Code, Part, Problem, Remedy, Undecided
from mlirls.ir.types import Type
from mlirls.verify.view import Block, Op

_SEQUENCE = "transform.named_sequence"
_UNMARKED = "must provide consumed/readonly status for arguments of external or called ops"


@dialect.rule(_SEQUENCE)
def sequence_stands_in_a_marked_module(op: Op) -> Iterator[Problem]:
    """A named sequence stands in a module that is marked `transform.with_named_sequence`, and in
    no other transform op.
    """
    table = op.enclosing(trait="SymbolTable")
    if table and CONTAINER not in table.attributes:
        yield op.error(f"expects the parent symbol table to have the '{CONTAINER}' attribute", plain=True)
    if outer := op.enclosing(trait="TransformOpInterface"):
        yield op.error("cannot be defined inside another transform op", plain=True, note=("it is in this op", outer))


def check_yielded(op: Op, body: Block, results: Sequence[Type], plain: bool) -> Iterator[Problem]:
    """That a block ends by yielding values of these types."""
    last = body.last
    note = ("the sequence is declared here", op, Remedy.CHANGE_THE_DECLARED_RESULTS) if op.name == _SEQUENCE else None
    if last is None:
        raise Undecided  # An empty block is an error already.
    if not last.is_a("transform.yield"):
        yield op.error("expected 'transform.yield' as terminator", plain=plain, note=("it ends in this op", last))
    elif len(last.operand_types) != len(results):
        yield last.error(
            "expected terminator to have as many operands as the parent op has results", plain=plain, note=note
        )
    elif (at := first_difference(last.operand_types, results)) is not None:
        yield last.error(
            f"the type of the terminator operand #{at} must match the type of the corresponding parent op result "
            f"('{last.operand_types[at]}' vs '{results[at]}')",
            Part("operand", at),
            code=Code.TYPE_MISMATCH,
            plain=plain,
            note=note,
        )


@dialect.rule(_SEQUENCE)
def sequence_yields_its_results(op: Op) -> Iterator[Problem]:
    """A named sequence ends in a `transform.yield` of values of its result types."""
    if body := op.regions[0].entry:
        yield from check_yielded(op, body, signature_of(op).results, plain=True)


@dialect.rule(_SEQUENCE)
def argument_marks_are_true(op: Op) -> Iterator[Problem]:
    """An argument marked `transform.readonly` is neither marked `transform.consumed` nor consumed in the body.

    Without a body, each argument has one of the two marks.
    """
    body = op.regions[0].entry
    if body is None:
        yield from _check_all_marked(op)
    for at in range(len(signature_of(op).inputs)):
        if not argument_is_marked(op, at, READONLY):
            continue
        if argument_is_marked(op, at, CONSUMED):
            yield op.error(f"argument #{at} cannot be both readonly and consumed", "arg_attrs", plain=True)
        if body and (consumer := consumer_in_block(body.arguments[at])):
            message = f"argument #{at} is consumed in the body but is not marked as such"
            yield op.error(message, "arg_attrs", plain=True, note=("it is consumed here", consumer))


def _first_unmarked(sequence: Op) -> int | None:
    for at in range(len(signature_of(sequence).inputs)):
        if not (argument_is_marked(sequence, at, READONLY) or argument_is_marked(sequence, at, CONSUMED)):
            return at
    return None


def _check_all_marked(sequence: Op) -> Iterator[Problem]:
    if (at := _first_unmarked(sequence)) is not None:
        hint = f"mark argument #{at} with {{{READONLY}}} or {{{CONSUMED}}}"
        yield sequence.error(f"{_UNMARKED}: {hint}", "function_type", plain=True)


def _included(sequence: Op) -> Iterator[Op]:
    for op in sequence.walk():
        if op.name == "transform.include" and (callee := op.lookup(op.require("target", SymbolRefAttr))):
            yield callee


@dialect.rule(_SEQUENCE)
def sequence_does_not_recurse(op: Op) -> Iterator[Problem]:
    """A named sequence does not include itself, directly or through others."""
    pending, seen = [op], {op}
    while pending:
        caller = pending.pop()
        for callee in _included(caller):
            if callee == op:
                note = None if caller == op else ("it is included again by this sequence", caller)
                yield op.error("recursion not allowed in named sequences", "sym_name", plain=True, note=note)
            if callee not in seen:
                seen.add(callee)
                pending.append(callee)


def _other_kind(found: Sequence[Type], expected: Sequence[Type]) -> int | None:
    return next((at for at, pair in enumerate(zip(found, expected, strict=True)) if not same_kind(*pair)), None)


@dialect.rule("transform.include")
def include_fits_its_target(op: Op) -> Iterator[Problem]:
    """The target is a named sequence whose arguments are marked as read or consumed.

    The operands have its argument types, and the results are the same kinds of handle as its own.
    """
    reference = op.require("target", SymbolRefAttr)
    target = op.lookup(reference)
    message = "does not reference a named transform sequence"
    if target is None:
        yield op.undefined_symbol("target", reference, message)
        return
    if not target.is_a(_SEQUENCE):
        yield op.error(message, "target")
    signature = signature_of(target)
    note = (f"the sequence has type '{signature}'", target)
    if len(op.operand_types) != len(signature.inputs):
        yield op.error("incorrect number of operands for callee", "target", plain=True, note=note)
    if (at := first_difference(op.operand_types, signature.inputs)) is not None:
        yield op.error(
            f"operand type mismatch: expected operand type '{signature.inputs[at]}', but provided "
            f"'{op.operand_types[at]}' for operand number {at}",
            Part("operand", at),
            code=Code.TYPE_MISMATCH,
            note=note,
        )
    if len(op.result_types) != len(signature.results):
        yield op.error("incorrect number of results for callee", "target", plain=True, note=note)
    if (at := _other_kind(op.result_types, signature.results)) is not None:
        message = "must implement the same transform dialect interface as the corresponding callee result"
        yield op.error(
            f"type of result #{at} {message}",
            Part("result_type", at),
            note=note,
            fix=with_type(op, signature.results[at], at),
        )
    if (at := _first_unmarked(target)) is not None:
        message = f"TransformOpInterface requires memory effects on operands to be specified: {_UNMARKED}"
        yield op.error(message, Part("operand", at), plain=True, note=(f"argument #{at} has neither mark", target))


def _check_resolves(op: Op, attribute: str, role: str, reference: Attribute) -> Iterator[Problem]:
    if not isinstance(reference, SymbolRefAttr):
        raise Undecided
    found, message = op.lookup(reference), f"unresolved {role} symbol {reference}"
    if found is None:
        yield op.undefined_symbol(attribute, reference, message, plain=True)
    elif not (found.has_trait("FunctionOpInterface") and found.has_trait("TransformOpInterface")):
        yield op.error(message, attribute, plain=True, note=(f"it names this '{found.name}'", found))


def _resolved(op: Op, reference: Attribute) -> Op:
    found = op.lookup(reference) if isinstance(reference, SymbolRefAttr) else None
    if found is None:
        raise Undecided
    return found


@dialect.rule("transform.collect_matching")
def matcher_yields_what_is_collected(op: Op) -> Iterator[Problem]:
    """The matcher is a sequence that takes one read-only handle to an op, and yields the same kinds of handle as this
    op's results.
    """
    reference = op.require("matcher", SymbolRefAttr)
    yield from _check_resolves(op, "matcher", "matcher", reference)
    matcher = _resolved(op, reference)
    signature, count = signature_of(matcher), len(op.result_types)
    if len(signature.inputs) != 1 or kind_of(signature.inputs[0]) is not Kind.OPERATION:
        yield op.error("expected the matcher to take one operation handle argument", "matcher", plain=True)
    if not argument_is_marked(matcher, 0, READONLY):
        yield op.error("expected the matcher argument to be marked readonly", "matcher", plain=True)
    if len(signature.results) != count:
        message = f"expected the matcher to yield as many values as op has results ({count})"
        yield op.error(f"{message}, got {len(signature.results)}", "matcher", plain=True)
    if (at := _other_kind(signature.results, op.result_types)) is not None:
        message = f"mismatching type interfaces for matcher result and op result #{at}"
        yield op.error(message, Part("result_type", at), plain=True, fix=with_type(op, signature.results[at], at))


@dialect.rule("transform.foreach_match")
def matchers_and_actions_fit(op: Op) -> Iterator[Problem]:
    """Matchers and actions are pairs of sequences with marked arguments.

    A matcher only reads this op's operands, its action takes what it yields, and the action's results are the forwarded
    outputs.
    """
    matchers, actions = op.array("matchers"), op.array("actions")
    if len(matchers) != len(actions):
        yield op.error("expected the same number of matchers and actions", "actions")
    if not matchers:
        yield op.error("expected at least one match/action pair", "matchers")
    for matcher, action in zip(matchers, actions, strict=True):
        yield from _check_resolves(op, "matchers", "matcher", matcher)
        yield from _check_resolves(op, "actions", "action", action)
        yield from _check_all_marked(_resolved(op, matcher))
        yield from _check_all_marked(_resolved(op, action))
        yield from _check_matcher_arguments(op, matcher)
        yield from _check_action(op, matcher, action)


def _check_matcher_arguments(op: Op, name: Attribute) -> Iterator[Problem]:
    matcher = _resolved(op, name)
    given, taken = op.operand_types, signature_of(matcher).inputs
    if len(given) != len(taken):
        message = f"the number of operands ({len(given)}) doesn't match the number of matcher arguments ({len(taken)})"
        yield op.error(f"{message} for {name}", "matchers", plain=True)
    for at, pair in enumerate(zip(given, taken, strict=True)):
        if argument_is_marked(matcher, at, CONSUMED):
            yield op.error(f"does not expect matcher symbol to consume its operand #{at}", "matchers")
        if not same_kind(*pair):
            message = f"mismatching type interfaces for operand and matcher argument #{at} of matcher {name}"
            yield op.error(message, Part("operand", at), plain=True)


def _check_action(op: Op, matcher: Attribute, action: Attribute) -> Iterator[Problem]:
    matched, signature = signature_of(_resolved(op, matcher)).results, signature_of(_resolved(op, action))
    outputs, fix = op.types("forwarded_outputs"), None
    if len(matched) != len(signature.inputs):
        message = (
            f"mismatching number of matcher results and action arguments between {matcher} ({len(matched)}) "
            f"and {action} ({len(signature.inputs)})"
        )
    elif (at := _other_kind(matched, signature.inputs)) is not None:
        message = (
            f"mismatching type interfaces for matcher result and action argument #{at}of matcher {matcher} "
            f"and action {action}"
        )
    elif len(signature.results) != len(outputs):
        message = (
            f"the number of action results ({len(signature.results)}) for {action} doesn't match the number of "
            f"extra op results ({len(outputs)})"
        )
    elif (at := _other_kind(signature.results, outputs)) is not None:
        message = f"mismatching type interfaces for action result #{at} of action {action} and op result"
        fix = with_type(op, signature.results[at], op.positions("forwarded_outputs")[at])
    else:
        return
    yield op.error(message, "actions", plain=True, fix=fix)
