"""One handler a request: convert, call `mlirls.ide`, convert."""
