"""Plumbing that knows nothing of MLIR."""
