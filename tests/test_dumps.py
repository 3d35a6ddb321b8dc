"""Comparing programs, and telling from a log what each pass changed."""

import random

import pytest

from mlirls.facade.dumps import PassLog, difference


def changed(diff):
    return [line[0] + line[1:].strip() for line in diff.splitlines()[2:] if line[:1] in ("+", "-")]


def between(old, new, **options):
    return changed(difference(old, new, ("a", "b"), **options))


def function(*ops, head="@f(%a: i32, %b: i32)"):
    return "\n".join([f"my.func {head} {{", *(f"  {op}" for op in ops), "}\n"])


def module(*parts, head="module"):
    return f"{head} {{\n" + "".join(f"  {line}\n" for part in parts for line in part.splitlines()) + "}\n"


def dump(name, ir, when="After"):
    return f"// -----// IR Dump {when} {name.title()} ({name}) //----- //\n{ir}\n"


def last(*dumps):
    log = "".join(dumps)
    return PassLog({"": log}).changes("", len(log))


def summaries(text):
    log = PassLog({"": text})
    return [(each, log.counts(each.number)) for each in log.passes]


def way(text, words, kinds=("introduced", "removed", "rewritten", "source", "result", "changed")):
    """Of the op on the last line with these words. A guess has a question mark."""
    steps = PassLog({"": text}).follow("", text.rindex(words))
    return [each.title + "?" * each.is_guess for each in steps if each.kind in kinds]


LONG, SHORT = function("%0 = my.dead %a", "my.return"), function("my.return")
NOTHING = "The pass changed nothing.\n"


def test_names_aliases_comments_and_locations_are_only_spelling():
    old = "#m = affine_map<(d0) -> (d0)>\n" + function(
        '%x = my.op #m(%a) loc("(":1:2)', "my.br ^end", "^end:", "my.use %x"
    )
    new = function("%0 = my.op affine_map<(d0) -> (d0)>(%a) // why", "my.br ^bb1", "^bb1:", "my.use %0")
    assert between(old, new) == []
    assert len(between(old, new, with_locations=True)) == 2


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("my.sub %a, %b", "my.sub %b, %a"),
        ('my.print "%a // b"', 'my.print "%b // a"'),
        ("my.op #my.first<1>", "my.op #my.second<1>"),
        ("my.alloc(1)", "my.alloc(2)"),
    ],
)
def test_what_is_more_than_spelling_shows(old, new):
    assert between(function(old), function(new)) == [f"-{old}", f"+{new}"]


def test_an_alias_is_compared_by_its_value():
    body = function("my.op #m")
    assert between("#m = 1\n" + body, "#m = 2\n" + body) == ["-my.op 1", "+my.op 2"]


def test_aliases_that_double_at_each_step_stay_small():
    aliases = "".join(f"#a{n + 1} = [#a{n}, #a{n}]\n" for n in range(60)) + function("my.op #a60")
    assert len(between("#a0 = 1\n" + aliases, "#a0 = 2\n" + aliases)) == 2


def test_sibling_regions_may_use_one_name_for_two_values():
    def loops(first, second):
        return function(*(line for name in (first, second) for line in (f"my.for {name} {{", f"my.use {name}", "}")))

    assert between(loops("%i", "%i"), loops("%i", "%j")) == []


def test_a_value_that_is_gone_is_not_taken_for_the_one_with_its_number():
    old = function("%0 = my.x", "%1 = my.y", "my.use %0")
    assert between(old, function("%0 = my.y", "my.use %0")) == ["-%old.0 = my.x", "-my.use %old.0", "+my.use %0"]


@pytest.mark.parametrize("length", [30, 600])
def test_one_removed_op_shows_alone_however_the_rest_is_numbered(length):
    chance = random.Random(length)
    names = [chance.choice(["my.add", "my.mul"]) for _ in range(length)]

    def chain(dead_at):
        ops, value = [], "%a"
        for at, name in enumerate(names):
            ops += [f"%{len(ops)} = {name} {value}, %b"] * (at == dead_at)
            ops.append(f"%{len(ops)} = {name} {value}, %b")
            value = f"%{len(ops) - 1}"
        return function(*ops, f"my.return {value}")

    for at in chance.sample(range(length), 5):
        [line] = between(chain(at), chain(None))
        assert line.startswith(f"-%old.{at} = {names[at]}")


def test_a_function_is_followed_into_and_out_of_its_module():
    log = [dump("first", module(LONG)), dump("second", SHORT), dump("third", module(SHORT))]
    assert changed(last(*log[:2])) == ["-%0 = my.dead %a"]
    assert last(*log) == NOTHING
    assert "no earlier dump" in last(log[0])


def test_namesakes_are_told_apart_and_the_guess_is_named():
    other = function("my.other", "my.more", "my.end")
    log = dump("first", module(module(LONG, head="my.unit @k1"), module(other, head="my.unit @k2")))
    report = last(log, dump("second", other))
    assert report.startswith(NOTHING + "Ambiguous: 2 ops have this name. @k2::@f was chosen")


def test_namesakes_without_a_module_are_not_compared_with_each_other():
    assert "no earlier dump" in last(dump("cse", LONG), dump("cse", function("my.return", head="@f(%a: f32)")))


@pytest.mark.parametrize("outer", ["inline", "my-pipeline"])
def test_a_pass_that_runs_others_gets_their_changes(outer):
    report = last(dump("first", module(LONG)), dump("canonicalize", SHORT), dump(outer, module(SHORT)))
    assert changed(report) == ["-%0 = my.dead %a"]


def test_dumps_before_passes_are_compared_with_what_follows():
    log = dump("first", LONG, "Before") + dump("second", module(SHORT), "Before")
    assert changed(PassLog({"": log}).report(1)) == ["-%0 = my.dead %a"]
    assert "no later dump" in last(log)


def test_a_pass_with_both_dumps_is_listed_once():
    inner = dump("inner", LONG, "Before") + dump("inner", SHORT)
    log = dump("outer", module(LONG), "Before") + inner + dump("outer", module(SHORT))
    assert [(each.argument, counts.removed) for each, counts in summaries(log)] == [
        ("inner", {"my.dead": 1}),
        ("outer", {"my.dead": 1}),
    ]


def test_moved_locations_are_not_nothing():
    assert "only locations" in last(*(dump("p", function(f'my.op loc("a":{line}:1)')) for line in (1, 2)))


def test_timestamps_and_messages_are_no_change():
    log = dump("first", LONG) + "a.mlir:1:1: warning: odd\n" + dump("second", LONG) + "Total: 3 s\n"
    assert last(*(f"10:11:{at:02} {line}" for at, line in enumerate(log.splitlines(keepends=True)))) == NOTHING


@pytest.mark.parametrize("ir", ["module {...}\n", module(LONG)[:-8]])
def test_a_dump_that_is_not_whole_is_not_compared(ir):
    assert "nothing to compare" in last(dump("first", module(LONG)), dump("second", ir))


def test_a_damaged_log_still_gets_an_answer():
    chance = random.Random(0)
    log = (
        dump("a", SHORT)
        + dump("b", module(LONG, module(LONG)), "Before")
        + dump("c", LONG)
        + dump("inline", module(SHORT))
    )
    for _ in range(500):
        start = chance.randrange(len(log))
        text = (
            log[:start] + chance.choice(["", "{", "}", "\n", '"', "%", "^", "{\n"]) + log[start + chance.randrange(9) :]
        )
        assert len(summaries(text)) >= 2
        PassLog({"": text}).follow("", chance.randrange(len(text)))
        assert between(text, text) == []


@pytest.mark.parametrize(
    ("title", "expected"),
    [
        ("CSE (cse) ('func.func' operation: @f)", ("CSE", "cse", False)),
        ("my::Lower Failed: my-lower{level=2}", ("my::Lower", "my-lower", True)),
        ("(anonymous namespace)::Old", ("(anonymous namespace)::Old", "", False)),
    ],
)
def test_the_headers_of_each_version_are_understood(title, expected):
    [(run, _)] = summaries(f"// -----// IR Dump After {title} //----- //\n{SHORT}")
    assert (run.name, run.argument, run.has_failed) == expected


def changes(*dumps):
    return [counts.has_changed for _, counts in summaries("".join(dumps))]


def test_sibling_modules_are_not_taken_for_each_other():
    lowered = function("low.return", head="@f(%a: i64)")
    a, b = module(lowered, head="module @a"), module(lowered, head="module @b")
    log = [dump("first", LONG), dump("lower", a), dump("first", LONG), dump("lower", b), dump("cse", module(a, b))]
    assert changes(*log) == [None, True, None, True, None]


def test_a_module_without_a_name_is_known_by_its_functions():
    def inner(name, op):
        return module(function(op, head=f"@{name}()"))

    units = [module(inner("f", "low.return"), head="my.unit @k1"), module(inner("g", "my.x"), head="my.unit @k2")]
    assert summaries(dump("first", module(*units)) + dump("lower", inner("g", "low.return")))[1][0].op == "@k2::module"


def test_an_inlined_call_is_the_inliners_doing():
    caller, inlined = function("my.call @g()", "my.return"), function("my.body", "my.return")
    log = dump("first", module(caller)) + dump("canonicalize", inlined) + dump("inline", module(inlined))
    assert changes(log) == [None, None, True]
    assert way(log, "my.body") == ["Made from my.call?", "Introduced by pass 3 (inline)?"]


def test_the_rounds_that_a_fixed_point_counts_are_no_change():
    counting = module(SHORT, head="module attributes {iree.fixedpoint.iteration = 0 : index}")
    assert changes(dump("first", module(SHORT)), dump("cse", counting)) == [None, False]


@pytest.mark.parametrize("when", [["After"], ["Before"], ["Before", "After"]])
def test_an_op_is_followed_through_functions_and_modules(when):
    made, tuned = (function(f"%0 = my.new {size} %a", "my.return") for size in ("<1>", "<2>"))
    states = [SHORT, SHORT, made, made, tuned, SHORT, SHORT]
    passes = {"idle": module, "make": str, "rest": module, "tune": str, "drop": module, "end": str}
    log = "".join(
        dump(name, shown(states[at + (side == "After")]), side)
        for at, (name, shown) in enumerate(passes.items())
        for side in when
    )
    expected = ["Introduced by pass 2 (make)", "Changed by pass 4 (tune)?", "Removed by pass 5 (drop)?"]
    assert way(log, "my.new <1>") == expected


def test_locations_tell_twins_apart_and_structure_guesses():
    def log(first, second):
        twins = function(f"my.twin{first}", f"my.twin{second}")
        return dump("a", twins) + dump("b", function(f"my.twin{second}"))

    located = log(' loc("a":1:1)', ' loc("a":2:1)')
    assert way(located, 'my.twin loc("a":1') == ["Removed by pass 2 (b)"]
    [before] = (each for each in PassLog({"": located}).follow("", len(located) - 9) if each.kind == "before")
    assert (before.place.line, before.is_guess) == (4, False)
    assert way(log("", ""), "my.twin", kinds=["before"]) == ["In the previous dump, after pass 1 (a)?"]


def test_a_location_tells_what_an_op_became():
    aliases = '#loc = loc("a":1:1)\n#loc1 = loc("a":2:1)\n#loc2 = loc(fused[#loc, #loc1])\n'
    old = function("my.loop {", "} loc(#loc)", "my.other loc(#loc1)") + aliases
    new = function("low.other loc(#loc1)", "low.branch loc(#loc)", "low.both loc(#loc2)") + aliases
    assert way(dump("a", old) + dump("b", new), "} loc") == [
        "Rewritten by pass 2 (b), into 2 ops",
        "Became low.branch",
        "Became low.both",
    ]


def test_an_op_that_is_outlined_is_the_same_op():
    outlined = module(function("my.call @g(%a)"), function("my.work %x", head="@g(%x: i32)"))
    log = dump("a", module(SHORT)) + dump("b", module(function("my.work %a"))) + dump("outline", outlined)
    assert way(log, "my.work", kinds=["introduced"])[0].startswith("Introduced by pass 2 (b)")


def test_a_large_dump_is_shown_without_the_bodies_that_did_not_change():
    def functions(order, last):
        bodies = (function(*[f'my.op "{"x" * 999}" #m'] * 90, head=f"@{name}()") for name in order)
        return module(*bodies, last)

    before = dump("first", "#m = 1\n" + functions("abc", LONG))
    report = last(before, dump("second", "#m = 1\n" + functions("abc", SHORT)))
    assert changed(report) == ["-%0 = my.dead %a"] and "... 90 unchanged lines" in report
    assert len(changed(last(before, dump("second", "#m = 2\n" + functions("abc", LONG))))) == 540
    assert changed(last(before, dump("second", "#m = 1\n" + functions("bac", LONG))))


def test_an_inlined_op_leads_to_its_copy_and_back():
    callee, inlined = function("my.work %x", "my.return", head="@g(%x: i32)"), function("my.work %a", "my.return")
    first = dump("first", module(function("my.call @g(%a)", "my.return"), callee))
    log = first + dump("canonicalize", inlined) + dump("inline", module(inlined))
    assert way(log, "my.work %x") == ["Rewritten by pass 3 (inline)", "Became my.work?"]
    assert way(log, "my.work %a") == ["Made from my.work?", "Introduced by pass 3 (inline)?"]


def test_a_namesake_that_a_pass_has_made_the_same_is_not_unchanged():
    log = dump("first", module(module(LONG, head="my.unit @k1"), module(LONG, head="my.unit @k2")))
    assert changes(log, dump("dce", SHORT), dump("dce", SHORT)) == [None, True, None]
