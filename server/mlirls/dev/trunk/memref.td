include "amendments.inc"
include "mlir/Dialect/MemRef/IR/MemRefOps.td"

def : Respell<["memref.alloc", "memref.alloca", "memref.realloc", "memref.global"], "attr-dict",
              "(`alignment` `=` $alignment^)? attr-dict">;

defvar hints = "`alignment` `(` $alignment `)` | `nontemporal` `(` $nontemporal `)`";
def : Respell<["memref.store"], "attr-dict", !strconcat("oilist(", hints, ") attr-dict")>;
def : Respell<["memref.load"], "attr-dict",
              !strconcat("oilist(", hints, " | `invariant` `(` $invariant `)`) attr-dict")>;
def : Amend<["memref.load"]> { let setArguments = (ins DefaultValuedOptionalAttr<BoolAttr, "false">:$invariant); }
