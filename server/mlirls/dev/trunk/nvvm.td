include "nvvm_attributes.inc"
include "mlir/Interfaces/InferTypeOpInterface.td"

// Trunk writes most attributes as `keyword = value`. `Optionals` lists such clauses, which may come in any order.
class Clause<string keyword, string value> { string text = "`" # keyword # "` `=` " # value; }
class Named<list<string> names> { list<string> all = !foreach(name, names, Clause<name, "$" # name>.text); }
class Optionals<list<string> clauses> { string text = " oilist(" # !interleave(clauses, " | ") # ") "; }
class Options<list<string> names> : Optionals<Named<names>.all>;
class Before<list<string> targets, string clauses> : Respell<targets, "attr-dict", clauses # " attr-dict">;

// The format that a new op had until its attributes left their braces.
class WasWritten<list<string> targets, string format> : Amend<targets> { let otherFormats = [format]; }

class Keywords<string name, string mnemonic, string summary, list<string> words, int first = 0>
    : KeywordAttr<NVVM_Dialect, KeywordEnum<NVVM_Dialect, name, summary, words, first>, mnemonic>;

def : BracketCase<["#nvvm.action", "#nvvm.cache_eviction_priority", "#nvvm.cluster_launch_control_query_type",
                   "#nvvm.grid_dep_action", "#nvvm.load_cache_modifier", "#nvvm.match_sync_kind", "#nvvm.prefetch_cache_level",
                   "#nvvm.shfl_kind", "#nvvm.vote_sync_kind"]>;

include "nvvm_threads.inc"
include "nvvm_floats.inc"
include "nvvm_memory.inc"
include "nvvm_matrices.inc"

// The chips that have an op. Trunk multiplies a chip's number by ten, and adds 2 for `f` or 3 for `a`.

class Requires<list<string> ops, list<int> chips> : Amend<!foreach(op, ops, "nvvm." # op)> {
  let addTraits = [ParamNativeOpTrait<"NVVMRequiresSM", !interleave(chips, ",")>];
}
def : Amend<["nvvm.tcgen05.[acfsw]*", "nvvm.tcgen05.dealloc", "nvvm.tcgen05.ld", "nvvm.tcgen05.relinquish_alloc_permit",
             "nvvm.tcgen05.mma", "nvvm.tcgen05.mma.[sw]*", "nvvm.tcgen05.mma.block_scale"]> {
  let dropTraits = ["NVVMRequiresSMa"];
}
def : Requires<["tcgen05.[acfw]*", "tcgen05.dealloc", "tcgen05.ld", "tcgen05.st", "tcgen05.relinquish_alloc_permit", "tcgen05.mma",
                "tcgen05.mma.[sw]*", "tcgen05.mma.block_scale"], [1002, 1012, 1102]>;
def : Requires<["tcgen05.shift"], [1003, 1013, 1033, 1103]>;
def : Requires<["tcgen05.ld.red"], [1012, 1102]>;
def : Requires<["tcgen05.*.decompress_b"], [1072]>;
def : Requires<["sparse.*"], [1073]>;
def : Requires<["tensormap.replace"], [903, 1002, 1102, 1202]>;
def : Requires<["movmatrix"], [750]>;
def : Requires<["mbarrier.init", "mbarrier.inval", "mbarrier.arrive", "mbarrier.arrive_drop", "mbarrier.*.nocomplete",
                "mbarrier.test.wait"], [800]>;
def : Requires<["mbarrier.*_tx", "mbarrier.try_wait*", "mbarrier.check_layout", "prefetch.valid_addr", "store.async.shared"], [900]>;
def : Requires<["store.async.global"], [1000]>;
