"""From C++ conditions to the catalogue's predicate language."""

from __future__ import annotations

from mlirls.catalog.importer.classes import Classes
from mlirls.catalog.model import Expr


def translate(text: str, classes: Classes, namespace: str, parts: frozenset[str] = frozenset()) -> Expr:
    return ["self"] if text.strip() == "$_self" else ["unknown"]
