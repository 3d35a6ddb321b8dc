// Special registers, barriers and exchanges between threads. A part of nvvm.td.

def : Amend<["nvvm.read.ptx.sreg.*"]> { let results = (outs I32:$res); }
def : Amend<["nvvm.read.ptx.sreg.clock64", "nvvm.read.ptx.sreg.globaltimer"]> { let results = (outs I64:$res); }

defvar Aligned = DefaultValuedAttr<BoolAttr, "true">;
def : Drop<["nvvm.barrier0"]>;
def : Amend<["nvvm.barrier"]> {
  let dropParts = ["reductionOp", "reductionPredicate", "res"];
  let setArguments = (ins Aligned:$aligned);
  let assemblyFormat = "oilist(`id` `=` $barrierId | `number_of_threads` `=` $numberOfThreads | `aligned` `=` $aligned) attr-dict";
  let hasVerifier = 0;
}
def : Amend<["nvvm.barrier.arrive"]> { let setArguments = (ins Aligned:$aligned); }
def : Before<["nvvm.barrier.arrive"], "(`aligned` `=` $aligned^)?">;

def BarrierReductionOp : NVVM_Op<"barrier.reduction"> {
  let arguments = (ins Optional<I32>:$barrierId, BarrierReductionAttr:$reductionOp, I32:$reductionPredicate, Aligned:$aligned);
  let results = (outs I32:$res);
  let assemblyFormat = [{
    qualified($reductionOp) $reductionPredicate (`id` `=` $barrierId^)? `->` type($res) (`aligned` `=` $aligned^)? attr-dict
  }];
}

def : Before<["nvvm.cluster.arrive*", "nvvm.cluster.wait"], "(`aligned` $aligned^)?">;
def : BareCase<["nvvm.clusterlaunchcontrol.query.cancel"], "query_type">;
def : BareCase<["nvvm.griddepcontrol", "nvvm.match.sync", "nvvm.redux.sync", "nvvm.shfl.sync", "nvvm.vote.sync"], "kind">;
def : BareCase<["nvvm.setmaxregister"], "action">;
def : Before<["nvvm.shfl.sync"], "(`return_value_and_is_valid` $return_value_and_is_valid^)?">;

def ReductionAttr : Keywords<"ReductionKind", "reduction_kind", "NVVM Reduction Kind attribute",
                          ["add", "and", "max", "min", "or", "umax", "umin", "xor", "fmin", "fmax"], 1>;
def : Drop<["#nvvm.redux_kind"]>;
def : Amend<["nvvm.redux.sync"]> { let setArguments = (ins ReductionAttr:$kind); }
def : Before<["nvvm.redux.sync"], Options<["abs", "nan"]>.text>;

def : Amend<["nvvm.inline_ptx"]> { let setArguments = (ins Off:$memoryClobber); }
def : Respell<["nvvm.inline_ptx"], "(`,` `predicate`", "(`memory_clobber` `=` $memoryClobber^)? (`,` `predicate`">;
