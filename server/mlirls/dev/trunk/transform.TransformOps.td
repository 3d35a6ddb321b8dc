include "transform.inc"
include "mlir/Dialect/Transform/IR/TransformOps.td"

def Transform_NormalizedOpType : TypeDef<Transform_Dialect, "NormalizedOp", [TransformHandleTypeInterface]> {
  let mnemonic = "normalized_op";
  let parameters = (ins ArrayRefParameter<"::mlir::Attribute">:$normal_forms);
  let assemblyFormat = "`<` $normal_forms `>`";
}

def PayloadOp : Op<Transform_Dialect, "payload", [NoRegionArguments, NoTerminator]> {
  let arguments = (ins ArrayAttr:$normal_forms);
  let regions = (region AnyRegion:$body);
  let assemblyFormat = "`normal_forms` `=` $normal_forms attr-dict-with-keyword $body";
  list<string> otherFormats = ["attr-dict-with-keyword $body"];
}

def : Properties<["apply_conversion_patterns", "get_parent_op"]>;
def : Options<["apply_patterns"], ["!apply_cse", "max_iterations", "max_num_rewrites"]>;
def : Options<["include"], ["arg_attrs", "res_attrs"]>;
def : Options<["print"], ["name", "!assume_verified", "!use_local_scope", "!skip_regions"]>;
def : Options<["split_handle"], ["pass_through_empty_handle", "fail_on_payload_too_small", "overflow_result"]>;
