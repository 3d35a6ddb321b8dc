"""Comparing programs, and telling from a log what each pass changed."""

import random

import pytest

from mlirls.facade.dumps import difference, pass_changes, summaries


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
    return pass_changes(log, len(log))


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
    other = function("my.other", "my.return")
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
    assert changed(pass_changes(log, 0)) == ["-%0 = my.dead %a"]
    assert "no later dump" in last(log)


def test_a_pass_with_both_dumps_is_listed_once():
    inner = dump("inner", LONG, "Before") + dump("inner", SHORT)
    log = dump("outer", module(LONG), "Before") + inner + dump("outer", module(SHORT))
    assert [(each.argument, each.removed) for each in summaries(log)] == [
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
        assert len(list(summaries(text))) >= 2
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
    [run] = summaries(f"// -----// IR Dump After {title} //----- //\n{SHORT}")
    assert (run.name, run.argument, run.has_failed) == expected
