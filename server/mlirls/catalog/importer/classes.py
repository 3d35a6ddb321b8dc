"""What the C++ class names in ODS stand for."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from typing import Literal, NamedTuple

from mlirls.catalog.importer.records import Dump, Record, flat_traits, unqualified

Kind = Literal["op", "type", "attribute", "enum", "interface", "family"]


class Class(NamedTuple):
    kind: Kind
    name: str
    """A `family` is a base class, named by the prefix that its members' names share."""
    record: Record | None = None


_HAND_WRITTEN_TYPES = {
    "spirv::ArrayType": "spirv.array",
    "spirv::RuntimeArrayType": "spirv.rtarray",
    "spirv::PointerType": "spirv.ptr",
    "spirv::StructType": "spirv.struct",
    "spirv::MatrixType": "spirv.matrix",
    "spirv::ImageType": "spirv.image",
    "spirv::SampledImageType": "spirv.sampled_image",
    "spirv::CooperativeMatrixType": "spirv.coopmatrix",
    "spirv::TensorArmType": "spirv.arm.tensor",
    "spirv::JointMatrixINTELType": "spirv.jointmatrix",
    "spirv::SamplerType": "spirv.sampler",
    "spirv::NamedBarrierType": "spirv.named_barrier",
    "LLVM::LLVMVoidType": "llvm.void",
    "LLVM::LLVMTokenType": "llvm.token",
    "LLVM::LLVMLabelType": "llvm.label",
    "LLVM::LLVMMetadataType": "llvm.metadata",
    "LLVM::LLVMStructType": "llvm.struct",
    "quant::AnyQuantizedType": "quant.any",
    "quant::CalibratedQuantizedType": "quant.calibrated",
    "gpu::AsyncTokenType": "gpu.async.token",
    "gpu::MMAMatrixType": "gpu.mma_matrix",
    "gpu::SparseDnTensorHandleType": "gpu.sparse.dntensor_handle",
    "gpu::SparseSpMatHandleType": "gpu.sparse.spmat_handle",
    "gpu::SparseSpGEMMOpHandleType": "gpu.sparse.spgemmop_handle",
}
_HAND_WRITTEN_ATTRIBUTES = {
    "spirv::VerCapExtAttr": "spirv.vce",
    "spirv::TargetEnvAttr": "spirv.target_env",
    "spirv::InterfaceVarABIAttr": "spirv.interface_var_abi",
}
_FAMILIES = {"quant::QuantizedType": "quant.", "pdl::PDLType": "pdl."}
_HAND_WRITTEN_PARAMETERS = ("body", "dim", "imagetype", "pointeetype", "sampleruseinfo", "samplinginfo", "storageclass")


def _plain(name: str) -> str:
    return name.replace("_", "").lower()


def normal(cpp_name: str) -> str:
    return "".join(cpp_name.split()).removeprefix("::").removeprefix("mlir::")


def dialect_name(record: Record) -> str:
    dialect = record.record("opDialect") or record.record("dialect")
    return dialect.text("name") if dialect else ""


def full_name(record: Record) -> str:
    """The name of an op, type or attribute in the catalogue."""
    own = record.text("opName") if record.is_a("Op") else record.text("mnemonic") or record.text("cppClassName")
    return f"{dialect_name(record)}.{own}"


def cpp_class(record: Record) -> str:
    if record.is_a("Op"):
        prefix, _, rest = record.name.partition("_")
        return normal(f"{record.text('cppNamespace')}::{rest if prefix and rest else record.name}")
    if record.is_a("AttrOrTypeDef"):
        dialect = record.record("dialect")
        return normal(f"{dialect.text('cppNamespace') if dialect else ''}::{record.text('cppClassName')}")
    return normal(f"{record.text('cppNamespace')}::{record.text('cppInterfaceName') or record.text('className')}")


def enum_records(dump: Dump) -> list[Record]:
    return [*dump.instances("EnumInfo")] or [*dump.instances("EnumAttrInfo")]


class Classes:
    def __init__(self, dumps: Iterable[Dump], known: Iterable[tuple[str, Class]] = ()) -> None:
        """`known` holds the classes that the dumps may name without defining them."""
        self._by_name: dict[str, Class] = {}
        for dump in dumps:
            self._add_dump(dump)
        hand_written: dict[Kind, dict[str, str]] = {
            "type": _HAND_WRITTEN_TYPES,
            "attribute": _HAND_WRITTEN_ATTRIBUTES,
            "family": _FAMILIES,
        }
        for kind, names in hand_written.items():
            for cpp_name, name in names.items():
                self._by_name.setdefault(cpp_name, Class(kind, name))
        for cpp_name, found in known:
            self._by_name.setdefault(cpp_name, found)
        self._by_last_part: dict[str, list[str]] = defaultdict(list)
        for cpp_name in self._by_name:
            self._by_last_part[cpp_name.rpartition("::")[2]].append(cpp_name)
        self._implementers: dict[str, set[str]] = defaultdict(set)
        self._parameters = set(_HAND_WRITTEN_PARAMETERS)
        for kind, name, record in self._by_name.values():
            if record and kind in ("type", "attribute"):
                self._parameters.update(_plain(key) for key, _ in record.dag("parameters"))
                for trait in flat_traits(record.records("traits")):
                    implemented = cpp_class(trait) if trait.is_a("Interface") else unqualified(trait.text("trait"))
                    self._implementers[implemented].add(f"{'!' if kind == 'type' else '#'}{name}")

    def implementers(self, interface: str) -> list[str]:
        """The types or attributes that declare an interface or a trait, with their sigils."""
        return sorted(self._implementers.get(interface, ()))

    def has_parameter(self, name: str) -> bool:
        """Whether an accessor of this name may read a parameter, rather than run C++."""
        return _plain(name) in self._parameters

    def _add_dump(self, dump: Dump) -> None:
        kinds: dict[str, Kind] = {"Op": "op", "TypeDef": "type", "AttrDef": "attribute"}
        for base, kind in kinds.items():
            for record in dump.instances(base):
                if kind == "op" or dialect_name(record) != "builtin":
                    self._by_name.setdefault(cpp_class(record), Class(kind, full_name(record), record))
        for record in enum_records(dump):
            self._by_name.setdefault(cpp_class(record), Class("enum", record.text("className"), record))
        for record in (*dump.instances("TypeInterface"), *dump.instances("AttrInterface")):
            self._by_name.setdefault(cpp_class(record), Class("interface", cpp_class(record), record))

    def find(self, cpp_name: str, namespace: str, *, guess: bool = True) -> Class | None:
        """Look outwards from a namespace, as C++ does; `guess` then takes the only class whose name ends so."""
        name = normal(cpp_name)
        scope = [] if cpp_name.strip().startswith(("::", "mlir::")) else normal(namespace).split("::")
        for depth in range(len(scope), -1, -1):
            if found := self._by_name.get("::".join([*scope[:depth], name])):
                return found
        endings = [key for key in self._by_last_part.get(name.rpartition("::")[2], ()) if key.endswith(f"::{name}")]
        return self._by_name[endings[0]] if guess and len(endings) == 1 else None
