"""From the records that `llvm-tblgen --dump-json` prints to the catalogue's data."""
