"""A language server for MLIR. Its modules are internal; docs/interface.md lists what is public."""
