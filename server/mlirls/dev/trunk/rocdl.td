include "rocdl_attributes.inc"
include "rocdl_products.inc"

class Intrinsic<string name, dag takes, dag gives, string format, list<Trait> traits = []> : ROCDL_Op<name, traits> {
  let arguments = takes;
  let results = gives;
  let assemblyFormat = format;
}

// Registers, lanes and scheduling

def : Drop<["rocdl.grid.dim.*", "rocdl.workgroup.dim.*", "rocdl.tensor.*.d2"]>;

foreach name = ["cluster.workgroup.id.x", "cluster.workgroup.id.y", "cluster.workgroup.id.z", "wave.id"] in
  def Register_ # !subst(".", "_", name) : ROCDL_SpecialIdRegisterOp<name>;

def RsqOp : ROCDL_Math_IntrOp<"rsq">;

foreach name = ["permlane16", "permlanex16"] in
  def Variable_ # name : Intrinsic<name # ".var", (ins I32:$old, I32:$src0, I32:$src1, I1Attr:$fi, I1Attr:$boundControl),
      (outs I32:$res), [{
        attr-dict $old `,` $src0 `,` $src1 `,` $fi `,` $boundControl
        `:` `(` type($old) `,` type($src0) `,` type($src1) `)` `->` type($res)
      }]>;

def : Respell<["rocdl.mbcnt.*"], "attr-dict", "prop-dict attr-dict">;

def : Amend<["rocdl.sched.barrier", "rocdl.sched.group.barrier"]> { let setArguments = (ins InstructionMaskAttr:$mask); }
def : BareCase<["rocdl.sched.barrier", "rocdl.sched.group.barrier"], "mask">;

def : Amend<["rocdl.s.barrier.init", "rocdl.s.barrier.join", "rocdl.s.barrier.signal.var", "rocdl.s.get.named.barrier.state",
             "rocdl.s.wakeup.barrier"]> {
  let setArguments = (ins LLVM_PointerInAddressSpace<15>:$ptr);
}

def WaveBarrierOp : Intrinsic<"wave.barrier", (ins), (outs), "attr-dict">;

defvar Stages = (ins DefaultValuedAttr<StagesAttr, "::mlir::ROCDL::AsyncStages::all">:$stages);
defvar StagesFormat = "(`stages` `=` enum($stages)^)? attr-dict";
def AsyncmarkOp : Intrinsic<"asyncmark", Stages, (outs), StagesFormat>;
def WaitAsyncmarkOp : Intrinsic<"wait.asyncmark", !con((ins I16Attr:$count), Stages), (outs), !strconcat("$count ", StagesFormat)>;

// Memory. A cache policy is a number, or the flags of one family of chips.

class Policy<list<Attr> families, string kind>
    : DefaultValuedAttr<AnyAttrOf<!listconcat([I32Attr], families), kind # " cache policy attribute">, "0"> {
  let constBuilderCall = "$_builder.getI32IntegerAttr($0)";
}
defvar OlderPolicy = Policy<[PreGfx12PolicyAttr, Gfx942PolicyAttr], "pre-gfx12 or gfx942 AMDGPU">;
defvar NewerPolicy = Policy<[Gfx12PolicyAttr], "gfx12 non-atomic AMDGPU">;
defvar BufferPolicy = Policy<[PreGfx12PolicyAttr, Gfx942PolicyAttr, Gfx12PolicyAttr], "non-atomic AMDGPU buffer">;
defvar AtomicPolicy = Policy<[PreGfx12PolicyAttr, Gfx942PolicyAttr, Gfx12AtomicPolicyAttr], "atomic AMDGPU buffer">;

defvar Aliasing = (ins OptionalAttr<LLVM_AliasScopeArrayAttr>:$alias_scopes, OptionalAttr<LLVM_AliasScopeArrayAttr>:$noalias_scopes,
                       OptionalAttr<LLVM_TBAATagArrayAttr>:$tbaa);
defvar Aux = "custom<CachePolicy>($aux)";
defvar BothPointers = " prop-dict attr-dict `:` qualified(type($globalPtr)) `,` qualified(type($ldsPtr))";

def : Respell<["rocdl.cluster.load.*", "rocdl.ds.atomic.*", "rocdl.ds.load.*", "rocdl.ds.read.*", "rocdl.global.load.*",
               "rocdl.load.to.lds", "rocdl.*.prefetch"], "attr-dict", "prop-dict attr-dict">;

def : Amend<["rocdl.cluster.load.*"]> { let setArguments = (ins NewerPolicy:$cpol); }
def : Respell<["rocdl.cluster.load.*"], "$cpol", "custom<CachePolicy>($cpol)">;
def : Amend<["rocdl.global.load.async.to.lds.*"]> { let setArguments = (ins NewerPolicy:$aux); }
def : Amend<["rocdl.global.load.lds", "rocdl.load.to.lds"]> { let setArguments = (ins OlderPolicy:$aux); }
def : Respell<["rocdl.global.load.async.to.lds.*", "rocdl.global.load.lds", "rocdl.load.to.lds"], "$aux", Aux>;

def : Amend<["rocdl.*.prefetch"]> {
  let dropParts = ["scope"];
  let setArguments = (ins NewerPolicy:$cachePolicy);
}
def : Respell<["rocdl.*.prefetch"], "`scope` $scope", "custom<CachePolicy>($cachePolicy)">;

class AsyncLoad<string name, Type pointer> : Intrinsic<name,
    !con((ins pointer:$globalPtr, ROCDLBufferLDS:$ldsPtr, I32Attr:$size, I32Attr:$offset, OlderPolicy:$aux), Aliasing), (outs),
    !strconcat("$globalPtr `,` $ldsPtr `,` $size `,` $offset `,` ", Aux, BothPointers)>;
def GlobalLoadAsyncOp : AsyncLoad<"global.load.async.lds", ROCDLGlobalBuffer>;
def LoadAsyncOp : AsyncLoad<"load.async.to.lds", LLVM_AnyPointer>;

foreach width = [8, 32, 64, 128] in
  def AsyncStore # width : Intrinsic<"global.store.async.from.lds.b" # width,
      !con((ins ROCDLGlobalBuffer:$globalPtr, ROCDLBufferLDS:$ldsPtr, I32Attr:$offset, NewerPolicy:$aux), Aliasing), (outs),
      !strconcat("$globalPtr `,` $ldsPtr `,` $offset `,` ", Aux, BothPointers)>;

defvar Groups = "$dgroup0 `,` $dgroup1 `,` $dgroup2 `,` $dgroup3 `,` $dgroup4";
defvar GroupTypes = " `:` type($dgroup0) `,` type($dgroup1)";
def : Amend<["rocdl.tensor.*"]> {
  let setArguments = (ins ROCDL_V8I32Type:$dgroup4, NewerPolicy:$cachePolicy);
  let assemblyFormat = !strconcat(Groups, " `,` custom<CachePolicy>($cachePolicy) prop-dict attr-dict", GroupTypes);
  let otherFormats = [!strconcat("attr-dict ", Groups, " `cachepolicy` $cachePolicy", GroupTypes)];
}

// Buffers

def : Amend<["rocdl.make.buffer.rsrc"]> {
  let setArguments = (ins AnySignlessInteger:$numRecords);
  let assemblyFormat = "$base `,` $stride `,` $numRecords `,` $flags attr-dict `:` type($base) `,` type($numRecords) `to` type($res)";
}

defvar Place = !strconcat("$rsrc `,` $offset `,` $soffset `,` ", Aux);
def : Amend<["rocdl.raw.buffer.*"]> { let setArguments = (ins ROCDL_V4I32Type:$rsrc, I32:$offset, I32:$soffset); }
def : Amend<["rocdl.raw.*.load", "rocdl.raw.*.store", "rocdl.raw.*.load.lds"]> { let setArguments = (ins BufferPolicy:$aux); }
def : Amend<["rocdl.raw.*.atomic.*"]> { let setArguments = (ins AtomicPolicy:$aux); }
def : Amend<["rocdl.raw.*.atomic.[fsu]*"]> {
  let results = (outs LLVM_Type:$res);
  let addTraits = [AllTypesMatch<["res", "vdata"]>];
}
def : Amend<["rocdl.raw.*.load"]> { let assemblyFormat = Place # " attr-dict `:` type($res)"; }
def : Amend<["rocdl.raw.*.store", "rocdl.raw.*.atomic.[fsu]*"]> {
  let assemblyFormat = !strconcat("$vdata `,` ", Place, " attr-dict `:` type($vdata)");
}
def : Amend<["rocdl.raw.ptr.buffer.atomic.cmpswap"]> {
  let assemblyFormat = !strconcat("$src `,` $cmp `,` ", Place, " attr-dict `:` type($res)");
}
def : Respell<["rocdl.raw.buffer.atomic.cmpswap"], "operands", !strconcat("$src `,` $cmp `,` ", Place)>;

defvar ToLds = !strconcat("$rsrc `,` $ldsPtr `,` $size `,` $voffset `,` $soffset `,` $offset `,` ", Aux, " attr-dict");
def : Amend<["rocdl.raw.ptr.buffer.load.lds"]> { let assemblyFormat = ToLds; }
def BufferLoadAsyncOp : Intrinsic<"raw.ptr.buffer.load.async.lds",
    !con((ins ROCDLBufferRsrc:$rsrc, ROCDLBufferLDS:$ldsPtr, I32:$size, I32:$voffset, I32:$soffset, I32:$offset,
              OlderPolicy:$aux), Aliasing), (outs), ToLds>;
def : Respell<["rocdl.raw.ptr.*"], "attr-dict", "prop-dict attr-dict">;

def ScalarBufferLoadOp : Intrinsic<"ptr.s.buffer.load", !con((ins ROCDLBufferRsrc:$rsrc, I32:$offset, BufferPolicy:$aux), Aliasing),
    (outs LLVM_Type:$res), !strconcat("$rsrc `,` $offset `,` ", Aux, " prop-dict attr-dict `:` type($res)")>;
