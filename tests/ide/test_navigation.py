"""`«»` marks every occurrence of the name under the cursor."""

import re

import pytest

from cursors import applied, site
from mlirls.ide import references, rename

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


def test_a_symbol_is_quoted_when_it_must_be():
    assert [edit.text for edit in rename.rename(site("func.func private @¦f()"), "two words")] == ['@"two words"']


@pytest.mark.parametrize(
    ("text", "name", "why"),
    [
        ("func.func private @¦f()\nfunc.func private @g()", "g", "already in use"),
        ("func.func @f(%¦a: i1) { scf.if %a { %b = arith.constant 1 }\n return }", "b", "already in use"),
        ("func.func @f(%a: i1) { scf.if %a { %¦b = arith.constant 1 }\n return }", "a", "already in use"),
        ("func.func @f() { cf.br ^¦a\n^a: return\n^b: return }", "^b", "already in use"),
        ("!¦a = i1\n!b = i8", "b", "already in use"),
        ("!¦a = i1", "my.type", "cannot have a '.'"),
        ("%¦a = arith.constant 1", "1st", "is not a name"),
    ],
)
def test_rename_refuses_to_break_the_file(text, name, why):
    with pytest.raises(rename.Refusal, match=why):
        rename.rename(site(text), name)
