"""Which properties go with which operand group. The rule, its fixes, the hover and the hints all read them here."""

from __future__ import annotations

from functools import cache
from typing import NamedTuple

from mlirls.ir.definitions import OpDef


class Clause(NamedTuple):
    """An op has a clause if it declares the clause's `device_types`."""

    keyword: str
    """As the custom form spells it."""
    values: str
    """The operand group, or for a clause of constants the array attribute, that holds its values."""
    device_types: str
    """An array with the device type of each value or, if there are `segments`, of each segment."""
    segments: str | None = None
    """An array with the number of values in each segment."""
    bare: str | None = None
    """An array of the device types for which the clause is given without a value."""
    devnums: str | None = None
    """An array that says for each segment whether its first value is a device number."""
    roles: str | None = None
    """An array that says what each value is."""
    longest_segment: int | None = None

    @property
    def properties(self) -> tuple[str, ...]:
        return tuple(filter(None, (self.device_types, self.segments, self.devnums, self.roles, self.bare)))


ASYNC = Clause("async", "asyncOperands", "asyncOperandsDeviceType", bare="asyncOnly")
WAIT = Clause("wait", "waitOperands", "waitOperandsDeviceType", "waitOperandsSegments", "waitOnly", "hasWaitDevnum")
NUM_GANGS = Clause("num_gangs", "numGangs", "numGangsDeviceType", "numGangsSegments", longest_segment=3)
NUM_WORKERS = Clause("num_workers", "numWorkers", "numWorkersDeviceType")
VECTOR_LENGTH = Clause("vector_length", "vectorLength", "vectorLengthDeviceType")
COLLAPSE = Clause("collapse", "collapse", "collapseDeviceType")
GANG = Clause(
    "gang", "gangOperands", "gangOperandsDeviceType", "gangOperandsSegments", bare="gang", roles="gangOperandsArgType"
)
WORKER = Clause("worker", "workerNumOperands", "workerNumOperandsDeviceType", bare="worker")
VECTOR = Clause("vector", "vectorOperands", "vectorOperandsDeviceType", bare="vector")
TILE = Clause("tile", "tileOperands", "tileOperandsDeviceType", "tileOperandsSegments")
GANG_DIM = Clause("gang", "gangDim", "gangDimDeviceType", bare="gang")
BIND = Clause("bind", "bindName", "bindNameDeviceType")
BIND_SYMBOL = Clause("bind", "bindIdName", "bindIdNameDeviceType")
BIND_STRING = Clause("bind", "bindStrName", "bindStrNameDeviceType")

CLAUSES = (
    *(NUM_GANGS, WAIT, NUM_WORKERS, VECTOR_LENGTH, ASYNC),
    *(COLLAPSE, GANG, WORKER, VECTOR, TILE),
    *(GANG_DIM, BIND, BIND_SYMBOL, BIND_STRING),
)
"""In the order in which MLIR checks them."""

COMPUTE_OPS = ("acc.parallel", "acc.serial", "acc.kernels")
DATA_CLAUSE_OPS = tuple(
    f"acc.{name}"
    for name in (
        *("copyin", "create", "present", "nocreate", "attach", "deviceptr", "getdeviceptr", "update_device"),
        *("private", "firstprivate", "firstprivate_map", "reduction", "use_device", "cache"),
        *("declare_device_resident", "declare_link", "copyout", "delete", "detach", "update_host"),
    )
)
OPS_WITH_CLAUSES = (
    *COMPUTE_OPS,
    *DATA_CLAUSE_OPS,
    *("acc.loop", "acc.data", "acc.update", "acc.kernel_environment", "acc.routine"),
)


@cache
def clauses_of(definition: OpDef) -> tuple[Clause, ...]:
    return tuple(clause for clause in CLAUSES if clause.device_types in definition.attributes)
