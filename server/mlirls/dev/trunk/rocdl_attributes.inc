// The enums of rocdl, some of which amdgpu uses too.

#ifndef MLIRLS_ROCDL_ATTRIBUTES
#define MLIRLS_ROCDL_ATTRIBUTES

include "keywords.inc"
include "mlir/Dialect/LLVMIR/LLVMTypes.td"
include "mlir/Dialect/LLVMIR/ROCDLOps.td"

class RocdlKeywords<string name, string mnemonic, string summary, list<string> words>
    : KeywordAttr<ROCDL_Dialect, KeywordEnum<ROCDL_Dialect, name, summary, words>, mnemonic>;
class RocdlFlags<string name, string mnemonic, string summary, list<string> words, list<int> values>
    : KeywordAttr<ROCDL_Dialect, FlagEnum<ROCDL_Dialect, name, summary, words, values>, mnemonic>;

def LanePermutationAttr : RocdlKeywords<"MFMAPermB", "mfma_perm_b", "permutations of the lanes storing B in an MFMA",
    ["none", "bcast_first_32", "bcast_second_32", "rotate_16_right", "bcast_first_16", "bcast_second_16", "bcast_third_16",
     "bcast_fourth_16"]>;
def NegationAttr : RocdlFlags<"MFMANegModifier", "mfma_neg_modifier", "negation modifier bitfield for gfx94x double-precision MFMA",
    ["none", "neg_a", "neg_b", "neg_c"], [0, 1, 2, 4]>;
def MatrixFormatAttr : RocdlKeywords<"MatrixFormat", "matrix_format", "matrix operand formats selected by scaled MFMA/WMMA format fields",
    ["fp8_e4m3", "fp8_e5m2", "fp6_e2m3", "fp6_e3m2", "fp4_e2m1"]>;
def ScaleRowAttr : RocdlKeywords<"WMMAMatrixScale", "wmma_matrix_scale", "matrix scale row selector", ["row0", "row1"]>;
def ScaleFormatAttr : RocdlKeywords<"WMMAMatrixScaleFormat", "wmma_matrix_scale_format", "matrix scale exponent formats",
    ["e8", "e5m3", "e4m3"]>;
def ModifierAttr : RocdlFlags<"WMMACModifier", "wmma_c_modifier", "WMMA C operand modifiers",
    ["none", "neg", "abs", "neg_abs"], [0, 1, 2, 3]>;

def InstructionMaskAttr : RocdlFlags<"SchedGroupMask", "sched_group_mask", "instruction type mask for scheduling barriers",
    ["none", "non_mem_non_sideeffect", "valu", "salu", "mfma_wmma", "all_vmem", "vmem_read", "vmem_write", "all_ds", "ds_read",
     "ds_write", "transcendental", "ldsdma", "all"],
    [0, 1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4095]>;
def StagesAttr : RocdlFlags<"AsyncStages", "async_stages", "async stage mask for asyncmark and wait.asyncmark",
    ["all", "tensor", "global_load_async_to_lds", "global_load_async_to_lds_mcast", "global_store_async_from_lds",
     "buffer_global_load"],
    [0, 1, 2, 4, 8, 32]>;

def PreGfx12PolicyAttr : RocdlFlags<"PreGfx12CachePolicy", "pre_gfx12_cache_policy", "pre-gfx12 buffer cache policy bits",
    ["none", "glc", "slc", "dlc", "swz", "scc", "all", "volatile"], [0, 1, 2, 4, 8, 16, 23, 0x80000000]>;
def Gfx942PolicyAttr : RocdlFlags<"Gfx942CachePolicy", "gfx942_cache_policy", "gfx942 buffer cache policy bits",
    ["none", "sc0", "nt", "swz", "sc1", "volatile"], [0, 1, 2, 8, 16, 0x80000000]>;
def Gfx12PolicyAttr : RocdlFlags<"Gfx12CachePolicy", "gfx12_cache_policy", "gfx12 cache policy bits",
    ["none", "nt", "ht", "lu", "nt_rt", "rt_nt", "nt_ht", "nt_wb", "scope_se", "scope_dev", "scope_sys", "nv", "swz", "scal",
     "volatile"],
    [0, 1, 2, 3, 4, 5, 6, 7, 8, 16, 24, 32, 64, 2048, 0x80000000]>;
def Gfx12AtomicPolicyAttr : RocdlFlags<"Gfx12AtomicCachePolicy", "gfx12_atomic_cache_policy", "gfx12 atomic cache policy bits",
    ["none", "return", "nt", "cascade", "scope_se", "scope_dev", "scope_sys", "nv", "volatile"],
    [0, 1, 2, 4, 8, 16, 24, 32, 0x80000000]>;

def OutOfBoundsModeAttr : RocdlKeywords<"BufferOOBMode", "buffer_oob_mode", "ROCDL buffer out-of-bounds mode",
    ["any", "relaxed", "strict"]>;

foreach kind = ["Buffer", "TBuffer"] in
  def kind # FlagAttr : ROCDL_Attr<kind # "OOBModeModuleFlag", !tolower(kind) # "_oob_mode_flag",
                                   [AttrInterface<"ModuleFlagAttrInterface">]> {
    let parameters = (ins EnumParameter<OutOfBoundsModeAttr.enum>:$value);
    let assemblyFormat = "`<` $value `>`";
  }

#endif
