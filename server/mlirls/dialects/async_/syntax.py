"""The hand-written syntax of the async dialect."""

from __future__ import annotations

from mlirls.dialects.async_ import dialect
from mlirls.dialects.shared.functions import read_function
from mlirls.ir.tree import Argument
from mlirls.ir.types import UNKNOWN, DialectType, ForeignType, Type, is_dialect_type
from mlirls.syntax.op_parser import OpParser
from mlirls.syntax.reader import Reader

TOKEN = DialectType("async.token", (), "!async.token")

dialect.syntax("async.func")(read_function)


def payload(type: Type) -> Type:
    """What an `!async.value` holds. Any other type stands for itself."""
    held: Type = type["valueType"] if isinstance(type, DialectType) and type.name == "async.value" else type
    return held


@dialect.type_syntax("async.value")
def read_value_type(p: Reader) -> Type:
    p.expect("<")
    held = p.read_type()
    p.expect(">")
    return DialectType("async.value", (("valueType", held),), f"!async.value<{held}>")


@dialect.directive("AwaitResultType")
def read_awaited_type(p: OpParser) -> tuple[Type, Type | None]:
    type = p.read_type()
    if isinstance(type, ForeignType):
        return type, UNKNOWN if p.result_count else None
    return type, payload(type) if is_dialect_type(type, "async.value") else None


@dialect.syntax("async.execute")
def read_execute(p: OpParser) -> None:
    """`[%token] (%value as %payload: !async.value<type>) -> types { ... }`."""
    dependencies = p.optional_enclosed("[", p.operand)
    p.add_operands(dependencies, TOKEN)

    def unwrapped() -> Argument:
        use = p.operand()
        p.expect("as")
        argument = p.argument()
        type = p.colon_type()
        p.add_operand(use, type)
        argument.type = payload(type) if is_dialect_type(type, "async.value") else UNKNOWN
        return argument

    arguments = p.optional_enclosed("(", unwrapped)
    p.set_segments((len(dependencies), len(arguments)))
    p.add_results(TOKEN, *p.optional_arrow_types())
    p.attr_dict(keyword=True)
    p.add_region(p.region(arguments))
