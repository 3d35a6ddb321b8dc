"""Commands for the developers of mlirls."""
