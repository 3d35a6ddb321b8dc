"""Writing a test's CHECK lines from the real output."""

from mlirls.lsp.feature import Features


def register(features: Features) -> None:
    pass
