"""A document's text: lines, edits and position encodings."""
