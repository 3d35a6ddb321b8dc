"""One handler a request: convert, ask the analysis, convert."""

from mlirls.lsp.feature import Features
from mlirls.lsp.features import (
    actions,
    editing,
    explaining,
    lit_runs,
    lit_updates,
    navigation,
    pass_history,
    reproducers,
    structure,
    workspace_symbols,
)


def all_features() -> Features:
    features = Features()
    for module in (actions, editing, explaining, navigation, structure, workspace_symbols):
        module.register(features)
    for module in (lit_runs, lit_updates, pass_history, reproducers):
        module.register(features)
    return features
