"""A document's current tree and diagnostics, and what an edit redoes."""
