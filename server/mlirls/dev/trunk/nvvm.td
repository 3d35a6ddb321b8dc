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
