"""The ops that stand for data clauses, their bounds and their recipes."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from mlirls.dialects.acc import dialect
from mlirls.dialects.shared.functions import differ
from mlirls.ir.attributes import SymbolRefAttr
from mlirls.ir.problems import Code, Fix, Part, Problem, Undecided
from mlirls.ir.types import MemRefType, Type, is_dialect_type
from mlirls.ir.versions import TRUNK
from mlirls.verify.view import Op


class Intent(NamedTuple):
    noun: str
    """What MLIR's message calls the op."""
    clauses: str
    """The data clauses that it may stand for, without their `acc_`."""
    modifiers: tuple[str, ...] = ()
    is_decomposed: bool = True
    """Whether MLIR's message offers that it came from another clause."""


_ALWAYS = ("alwaysin", "alwaysout", "capture")
_INTENTS = {
    "acc.copyin": Intent("copyin", "copyin copyin_readonly copy reduction", ("readonly", *_ALWAYS)),
    "acc.create": Intent("create", "create create_zero copyout copyout_zero", ("zero", *_ALWAYS)),
    "acc.copyout": Intent("copyout", "copyout copyout_zero copy reduction", ("zero", *_ALWAYS)),
    "acc.delete": Intent(
        "delete",
        "delete create create_zero copyin copyin_readonly present no_create declare_device_resident declare_link",
        ("zero", "readonly", *_ALWAYS),
    ),
    "acc.detach": Intent("detach", "detach attach"),
    "acc.cache": Intent("cache", "cache cache_readonly", ("readonly",)),
    "acc.update_host": Intent("host", "update_host update_self"),
    "acc.update_device": Intent("device", "update_device"),
    "acc.use_device": Intent("use_device", "use_device"),
    "acc.present": Intent("present", "present", is_decomposed=False),
    "acc.nocreate": Intent("no_create", "no_create", is_decomposed=False),
    "acc.attach": Intent("attach", "attach", is_decomposed=False),
    "acc.deviceptr": Intent("deviceptr", "deviceptr", is_decomposed=False),
    "acc.private": Intent("private", "private", is_decomposed=False),
    "acc.firstprivate": Intent("firstprivate", "firstprivate", is_decomposed=False),
    "acc.firstprivate_map": Intent("firstprivate", "firstprivate", is_decomposed=False),
    "acc.reduction": Intent("reduction", "reduction", is_decomposed=False),
    "acc.declare_device_resident": Intent("device_resident", "declare_device_resident", is_decomposed=False),
    "acc.declare_link": Intent("link", "declare_link", is_decomposed=False),
}
_WITH_RECIPE = ("acc.private", "acc.firstprivate", "acc.reduction")
_WITH_VARIABLE = tuple(name for name in _INTENTS if name not in ("acc.delete", "acc.detach"))
_WITH_DEVICE_COPY = tuple(name for name in _WITH_VARIABLE if name not in (*_WITH_RECIPE, "acc.firstprivate_map"))


def is_pointer_like(type: Type) -> bool:
    return isinstance(type, MemRefType) or is_dialect_type(type, "llvm.ptr")


dialect.carries_over("acc.bounds", "acc.kernel_environment", since=TRUNK)


@dialect.rule("acc.bounds")
def bounds_have_an_end(op: Op) -> Iterator[Problem]:
    """Bounds have an extent or an upper bound."""
    if not op.has("extent") and not op.has("upperbound"):
        yield op.error("expected extent or upperbound.", plain=True)


@dialect.rule(*_INTENTS)
def clause_matches_the_intent(op: Op) -> Iterator[Problem]:
    """`dataClause` is the op's own clause, or one of which the op carries out a part."""
    intent, clause = _INTENTS[op.name], op.enum("dataClause")
    if clause is None or clause.removeprefix("acc_") in intent.clauses.split():
        return
    if op.name in ("acc.copyin", "acc.cache") and op.flag("implicit"):
        return
    message = f"data clause associated with {intent.noun} operation must match its intent"
    alternative = " or specify original clause this operation was decomposed from" * intent.is_decomposed
    case = f"acc_{intent.clauses.split()[0]}"
    is_clause = "`dataClause`" in (op.definition.format or "") and not op.is_generic
    fix = Fix.replace(Part("attribute", "dataClause"), case if is_clause else f"#acc<data_clause {case}>")
    yield op.error(message + alternative, "dataClause", fix=fix, plain=True)


@dialect.rule(*_WITH_VARIABLE, since=21)
def variable_type_is_the_pointee(op: Op) -> Iterator[Problem]:
    """Where the variable is a pointer or a memref, `varType` is what it holds, and not the variable's own type."""
    type = op.type("var")
    if is_pointer_like(type) and op.type_attr("varType") is type:
        yield op.error("varType must capture the element type of var", "varType", plain=True)


@dialect.rule(*_WITH_DEVICE_COPY, since=20)
def device_copy_has_the_host_type(op: Op) -> Iterator[Problem]:
    """A variable has the same type on the device as on the host."""
    host, device = op.type("var"), op.type("accVar")
    if host is not device:
        at = op.type_part("accVar")
        fix = Fix.replace(at, str(host)) if op.result_types else None
        message = f"input and output types must match: '{host}' and '{device}'"
        yield op.error(message, at, fix=fix, code=Code.TYPE_MISMATCH, plain=True)


@dialect.rule(*_INTENTS)
def modifiers_suit_the_clause(op: Op) -> Iterator[Problem]:
    """A data clause has only the modifiers that it allows, such as `readonly` for `acc.copyin`."""
    allowed = _INTENTS[op.name].modifiers
    if not (invalid := [flag for flag in op.flags("modifiers") if flag not in allowed]):
        return
    if {"alwaysin", "alwaysout"} <= set(invalid):
        invalid = ["always", *(flag for flag in invalid if not flag.startswith("always"))]
    message = (
        f"invalid data clause modifiers: {','.join(invalid)}" if allowed else "no data clause modifiers are allowed"
    )
    yield op.error(message, "modifiers", plain=True)


@dialect.rule(*_WITH_RECIPE, since=22)
def recipe_is_of_the_same_kind(op: Op) -> Iterator[Problem]:
    """`acc.private`, `acc.firstprivate` and `acc.reduction` each name a recipe of their own kind."""
    kind = op.name.removeprefix("acc.")
    if (reference := op.get("recipe", SymbolRefAttr)) is None:
        yield op.error(f"recipe expected for {kind}")
        return
    message = f"expected symbol reference {reference} to point to a {kind} declaration"
    if (recipe := op.lookup(reference)) is None:
        yield op.undefined_symbol("recipe", reference, message)
    elif not recipe.is_a(f"{op.name}.recipe"):
        yield op.error(message, "recipe", note=(f"it names this '{recipe.name}'", recipe))


def _recipe_type(op: Op) -> Type:
    if (type := op.type_attr("type")) is None:
        raise Undecided
    return type


def _region_part(op: Op, name: str) -> Part:
    return Part("region", [region.name for region in op.definition.regions].index(name))


def _starts_with(op: Op, region: str, count: int) -> bool:
    """Whether the region's first arguments have the recipe's type."""
    entry = op.region(region).entry
    leading = entry.argument_types[:count] if entry else ()
    return len(leading) == count and not any(differ(type, _recipe_type(op)) for type in leading)


def _takes_the_variable(op: Op, region: str) -> Iterator[Problem]:
    name = f"{region}Region"
    purpose = "reduction" if op.name == "acc.reduction.recipe" else "privatization"
    if op.region(name).entry is None:
        if region != "destroy":
            yield op.error(f"expects non-empty {region} region", _region_part(op, name))
    elif region == "copy":
        if not _starts_with(op, name, 1) or len(op.region(name).blocks[0].argument_types) < 2:
            yield op.error("expects copy region with two arguments of the privatization type", _region_part(op, name))
    elif region == "combiner":
        if not _starts_with(op, name, 2):
            message = "expects combiner region with the first two arguments of the reduction type"
            yield op.error(message, _region_part(op, name))
    elif not _starts_with(op, name, 1):
        yield op.error(f"expects {region} region first argument of the {purpose} type", _region_part(op, name))


@dialect.rule(*(f"{name}.recipe" for name in _WITH_RECIPE))
def regions_take_the_variable(op: Op) -> Iterator[Problem]:
    """A recipe's regions take a value of its type first, a copy takes a second argument, and a combiner takes two of
    that type. Only the `destroy` region may be empty.
    """
    for region in op.definition.regions:
        if (op.name, region.name) != ("acc.reduction.recipe", "destroyRegion"):
            yield from _takes_the_variable(op, region.name.removesuffix("Region"))


@dialect.rule("acc.reduction.recipe")
def combiner_yields_the_variable(op: Op) -> Iterator[Problem]:
    """A reduction's combiner yields one value of the recipe's type."""
    for block in op.region("combinerRegion").blocks:
        if (last := block.last) and last.name == "acc.yield":
            yielded = last.operand_types
            if len(yielded) != 1 or differ(yielded[0], _recipe_type(op)):
                message = "expects combiner region to yield a value of the reduction type"
                yield op.error(message, _region_part(op, "combinerRegion"), note=("it yields here", last))
