"""ODS's declarative formats, compiled to parsers."""
