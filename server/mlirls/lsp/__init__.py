"""The language server: transport, scheduling, and conversion to and from LSP."""
