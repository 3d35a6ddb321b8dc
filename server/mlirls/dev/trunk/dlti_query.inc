// The `dlti` attribute of modules and functions.

include "mlir/Interfaces/DataLayoutInterfaces.td"

def QueryableAttr : Attr<CPred<"::llvm::isa<::mlir::DLTIQueryInterface>($_self)">,
                         "any attribute implementing the `DLTIQueryInterface` attr interface">;

class AddDlti<string op> : Amend<[op]> { let setArguments = (ins OptionalAttr<QueryableAttr>:$dlti); }
