include "amendments.inc"

// Trunk has these ops in the x86 dialect.
def : DropDialect;
