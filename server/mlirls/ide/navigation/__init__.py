"""Finding things in a document, and renaming them."""
