"""The passes of a log, and an op's way through them."""

from mlirls.lsp.feature import Features


def register(features: Features) -> None:
    pass
