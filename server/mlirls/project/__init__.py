"""What surrounds a document: files, settings, and a project's own dialects."""
