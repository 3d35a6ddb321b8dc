"""Why a `.td` file could not be imported whole."""

from __future__ import annotations

from typing import NamedTuple

from mlirls.ir.problems import Code

CODE = Code.DIALECT_IMPORT.value


class Fault(NamedTuple):
    """Lines and columns count from 1, columns in bytes. Both are 0 if TableGen named no place."""

    file: str
    line: int
    column: int
    message: str

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: {self.message}" if self.line else f"{self.file}: {self.message}"
