"""Speed and memory, measured from outside over LSP: `python -m mlirls.dev.benchmark`. Linux only."""
