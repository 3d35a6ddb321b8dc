"""`«»` marks every occurrence of the name under the cursor."""

import re

import pytest

from cursors import applied, site
from mlirls.ide.navigation import calls, references, rename

LONG = "0000803F" * 3000
CASES = {
    "result group": '«%r»:2 = "a.b"() : () -> (i1, i8)\n"a.c"(«%¦r»#1, «%r») : (i8, i1) -> () // %r',
    "sibling regions": """func.func @f(%c: i1) { scf.if %c { «%v» = "a.b"() : () -> i1
        "a.c"(«%¦v») {text = "%v"} : (i1) -> () } else { %v = "a.b"() : () -> i1 }
        return }""",
    "prefix of another name": 'func.func @f(«%¦a»: i1, %a1: i1, %a.b: i1) { cf.assert «%a», ""\n return }',
    "argument in two functions": """func.func @f(«%a»: i1) -> i1 { return «%¦a» : i1 }
        func.func @g(%a: i1) -> i1 { return %a : i1 }""",
    "block argument": "func.func @f() { return\n^b(«%a»: i1): cf.br ^b(«%¦a» : i1) }",
    "block": "func.func @f() { cf.br «^¦b»\n«^b»: return }\nfunc.func @g() { cf.br ^b\n^b: return }",
    "nested symbol": """module @m { func.func private «@f»() }
        func.func private @f()
        "a.b"() {s = @m::«@¦f», t = @f} : () -> ()""",
    "outer of a nested symbol": 'module «@m» { func.func private @f() }\n"a.b"() {s = «@¦m»::@f} : () -> ()',
    "generic symbol": """ "func.func"() <{function_type = () -> (), sym_name = «"f"»}> ({
        func.call «@¦f»() : () -> ()
        func.return }) : () -> ()""",
    "alias": "«!t» = i32\n!u = tuple<«!t»>\nfunc.func private @f(tensor<4x«!¦t»>)\n// -----\n!t = i8",
    "unknown op's argument": "my.loop «%i» = 0 to 4 {\n  my.use «%¦i»\n}\nmy.loop %i = 0 to 4 {\n  my.use %i\n}",
    "through an unknown op": "«%v» = my.source\nmy.when «%v» : i1 {\n  my.use «%¦v»\n}",
    "unknown op's symbol": "my.func «@f»() {\n  my.return\n}\nmy.func @g() {\n  my.call «@¦f»()\n}",
    "many plain uses": """func.func @f(«%¦a»: i1, %a-b: i1) { cf.assert «%a», "%a"
        cf.assert «%a», "%a"
        cf.assert %a-b, ""
        cf.assert // %a
          «%a», ""
        return }""",
    "one name in two tables": """func.func «@¦f»() { call «@f»() : () -> ()
        "a.b"() {s = @m::@f, t = «@f», u = "@f"} : () -> ()
        call «@f»() : () -> ()
        return }
        module @m { func.func @f() { call @f() : () -> ()
        return } }""",
    "handed in under its own name": """func.func @f(«%a»: i32) {
        %r = emitc.expression «%a» : (i32) -> i32 {
          %n = emitc.unary_minus «%¦a» : (i32) -> i32
          emitc.yield %n : i32 }
        return }""",
    "a symbol that begins another": """func.func private «@¦f1»()
        func.func private @f1_grad()
        func.func @main() { call @f1_grad() : () -> ()
        call «@f1»() : () -> ()
        call @f1_grad() : () -> ()
        return }""",
    "a path over lines": """module @m { func.func private «@¦f»() }
        func.func private @f()
        module { "a.b"() {s = @m :: // @f
          «@f», t = @f, u = @m: :«@f»} : () -> () }""",
    "a string that ends like a symbol": 'func.func private «@¦f»()\n"a.b"() {s = "@", t = «@f», u = "@f"} : () -> ()',
    "alias after a long string": f'«#¦a» = 1\n"a.b"() {{w = "{LONG} #a", x = «#a», y = "#a"}} : () -> () // #a',
    "value after a long string": f'«%a» = my.source\nmy.use {{w = "{LONG}"}} "%a" «%¦a» // {LONG} %a',
    "symbol after a long list": f"module @m {{ func.func private «@¦f»() }}\nmy.use [{'1,' * 12_000}1] @m::«@f»",
    "broken op": "func.func @f(%x: i32) -> i32 {\n  «%a» = arith.addi %x\n  return «%¦a» : i32\n}",
}


def plain(marked):
    return re.sub("[«»]", "", marked)


@pytest.mark.parametrize("marked", CASES.values(), ids=CASES)
def test_references_are_exactly_the_marked_names(marked):
    text = plain(marked).replace("¦", "")
    edits = [(found.span, f"«{text[slice(*found.span)]}»") for found in references.references(site(plain(marked)))]
    assert applied(text, edits) == marked.replace("¦", "")


@pytest.mark.parametrize("marked", CASES.values(), ids=CASES)
def test_rename_changes_exactly_those(marked):
    renamed = applied(plain(marked).replace("¦", ""), rename.rename(site(plain(marked)), "new"))
    assert renamed == re.sub('«(.)[^»"]*("?)»', r"\1new\2", marked)


@pytest.mark.parametrize(
    ("text", "renamed"),
    [
        ("%¦0 = my.source\nmy.use [%0-1, %0to, %0->x, %0+1]", "%i = my.source\nmy.use [%i -1, %i to, %i ->x, %i+1]"),
        ('func.func private @¦ab()\nmy.use @"\\61b", @"a\\62"x, @"ab"', "func.func private @i()\nmy.use @i, @i x, @i"),
        ('func.func private @"a\\0¦a"()\nmy.use @"a\\n", @"a\\0A", @a', "func.func private @i()\nmy.use @i, @i, @a"),
        ('func.func private @"¦é"()\nmy.use @"\\c3\\A9"', "func.func private @i()\nmy.use @i"),
    ],
)
def test_rename_finds_every_spelling_and_keeps_tokens_apart(text, renamed):
    assert applied(text.replace("¦", ""), rename.rename(site(text), "i")) == renamed


def test_calls_are_those_of_the_whole_name():
    text = CASES["a symbol that begins another"].replace("call @f1_grad() :", 'call @f1_grad() {a = "@"} :', 1)
    [(caller, places)] = calls.incoming(site(plain(text)))
    assert (caller.name, len(places)) == ("@main", 1)
    called = calls.outgoing(site(plain(text).replace("¦", "").replace("@main", "@¦main")))
    assert [(callee.name, len(places)) for callee, places in called] == [("@f1_grad", 2), ("@f1", 1)]


def test_a_symbol_is_quoted_when_it_must_be():
    assert [edit.text for edit in rename.rename(site("func.func private @¦f()"), "two words")] == ['@"two words"']


@pytest.mark.parametrize(
    ("text", "name", "why"),
    [
        ("func.func private @¦f()\nfunc.func private @g()", "g", "already in use"),
        ("func.func @f(%¦a: i1) { scf.if %a { %b = arith.constant 1 }\n return }", "b", "already in use"),
        ("func.func @f(%a: i1) { scf.if %a { %¦b = arith.constant 1 }\n return }", "a", "already in use"),
        ("func.func @f() { cf.br ^¦a\n^a: return\n^b: return }", "^b", "already in use"),
        ('func.func private @¦f()\nmodule { func.func private @g()\n"a.b"() {s = @f} : () -> () }', "g", "in use"),
        ("!¦a = i1\n!b = i8", "b", "already in use"),
        ("!¦a = i1", "my.type", "cannot have a '.'"),
        ("%¦a = arith.constant 1", "1st", "is not a name"),
    ],
)
def test_rename_refuses_to_break_the_file(text, name, why):
    with pytest.raises(rename.Refusal, match=why):
        rename.rename(site(text), name)
