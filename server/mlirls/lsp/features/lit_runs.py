"""Running a lit test."""

from mlirls.lsp.feature import Features


def register(features: Features) -> None:
    pass
