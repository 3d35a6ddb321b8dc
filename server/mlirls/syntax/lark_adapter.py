"""Has Lark compile a grammar, and turns its LALR table into plain data.

Lark has no public way to that table. All that we use of its insides is here, and tests/test_adapters.py holds it.
"""

from __future__ import annotations

from typing import Any

from lark import Lark
from lark.parsers.lalr_analysis import Shift


def compile_grammar(path: str, starts: tuple[str, ...]) -> dict[str, Any]:
    lark = Lark.open(path, parser="lalr", lexer="basic", start=list(starts))
    table = lark.parse_interactive("", starts[0]).parser_state.parse_conf.parse_table
    terminals = {terminal.name: terminal for terminal in lark.terminals}
    rules = {str(rule.origin.name) for rule in lark.rules}
    states = []
    for number in range(len(table.states)):
        actions: dict[str, Any] = table.states[number]
        shifts = {str(symbol): to for symbol, (action, to) in actions.items() if action is Shift}
        gotos = {symbol: shifts.pop(symbol) for symbol in sorted(shifts) if symbol in rules}
        literals = {
            terminals[symbol].pattern.value: shifts.pop(symbol)
            for symbol in sorted(shifts)
            if symbol in terminals and terminals[symbol].pattern.type == "str"
        }
        order = sorted(shifts, key=lambda symbol: (-terminals[symbol].priority if symbol in terminals else 0, symbol))
        reductions = [_reduction(rule) for rule in {rule for action, rule in actions.values() if action is not Shift}]
        if len(reductions) > 1:
            raise ValueError(f"{path} needs lookahead to choose between {reductions}")
        states.append([literals, {symbol: shifts[symbol] for symbol in order}, gotos, next(iter(reductions), None)])
    return {
        "patterns": {t.name: t.pattern.to_regexp() for t in lark.terminals if t.pattern.type == "re"},
        "states": states,
        "entries": {start: (table.start_states[start], table.end_states[start]) for start in starts},
    }


def _reduction(rule: Any) -> tuple[str, int, str | None]:
    """`_rule` and `?rule` build nothing: they pass their pieces on."""
    name = str(rule.origin.name)
    is_inline = name.startswith("_") or rule.options.expand1
    return name, len(rule.expansion), rule.alias or (None if is_inline else name)
