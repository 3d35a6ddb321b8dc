"""Editor features as plain functions over offsets; nothing here knows LSP."""
