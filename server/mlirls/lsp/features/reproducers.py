"""Making, running and reducing a reproducer."""

from mlirls.lsp.feature import Features


def register(features: Features) -> None:
    pass
