"""What reading a project's dialects gives."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path

from mlirls.catalog.store import Json
from mlirls.project.config import DialectKeys
from mlirls.project.td_faults import Fault
from mlirls.support.files import Stamp


@dataclass
class Loaded:
    dialects: dict[str, Json] = field(default_factory=dict)
    """After a complaint, the last that were good."""
    complaint: str = ""
    """Why nothing could be read."""
    faults: tuple[Fault, ...] = ()
    """One for each file that could be read only in part, or not at all, and for each format that is unfit."""
    format_faults: tuple[Fault, ...] = ()
    """In an `assemblyFormat`. They stand in the way of the project's build, but not of the import."""
    program: str = ""
    """The `llvm-tblgen` that read them."""
    lacks_tblgen: bool = False
    mlir: Path | None = None
    """The folder of the MLIR that they were read with."""
    keys: DialectKeys = DialectKeys()
    """What a search found, where there is no `mlirls.toml`."""
    watched: tuple[Path, ...] = ()
    stamp: Stamp = ()
    """Of `watched`, from before they were read."""
