"""One handler a request: convert, ask the analysis, convert."""

from mlirls.lsp.feature import Features
from mlirls.lsp.features import actions, editing, explaining, navigation, structure, workspace_symbols


def all_features() -> Features:
    features = Features()
    for module in (actions, editing, explaining, navigation, structure, workspace_symbols):
        module.register(features)
    return features
