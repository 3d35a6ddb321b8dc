"""Where mlir.llvm.org documents a dialect."""

from __future__ import annotations

import re
from urllib.parse import quote, urljoin

_SITE = "https://mlir.llvm.org/docs/Dialects"
_PAGES = {
    **{name.lower(): name for name in ("Affine", "AMDGPU", "AMX", "Builtin", "EmitC", "Func", "GPU", "IRDL", "Linalg")},
    **{
        name.lower(): name for name in ("LLVM", "MemRef", "MPI", "NVGPU", "Shard", "SMT", "TOSA", "Transform", "Vector")
    },
    **{name.lower(): name for name in ("X86Vector", "XeGPU")},
    **{name.lower(): f"{name}Ops" for name in ("Arith", "Bufferization", "Complex", "Index", "Math", "PDL", "Ptr")},
    **{name.lower(): f"{name}Ops" for name in ("Tensor", "UB", "WasmSSA")},
    **{name.lower(): f"{name}Dialect" for name in ("Async", "DLTI", "NVVM", "Quant", "ROCDL", "SCF", "Shape", "XeVM")},
    "acc": "OpenACCDialect",
    "arm_neon": "ArmNeon",
    "arm_sme": "ArmSME",
    "arm_sve": "ArmSVE",
    "cf": "ControlFlowDialect",
    "ml_program": "MLProgramOps",
    "omp": "OpenMPDialect",
    "pdl_interp": "PDLInterpOps",
    "sparse_tensor": "SparseTensorOps",
    "spirv": "SPIR-V",
}


def url_of(name: str) -> str | None:
    """The page of an op, type or attribute, scrolled to its name. None for a project's own dialect."""
    page = _PAGES.get(name.partition(".")[0])
    return page and f"{_SITE}/{page}/#:~:text={quote(name, safe='')}"


def resolved(name: str, target: str) -> str | None:
    """Where a link in the description of upstream's op, type or attribute leads."""
    page = _PAGES.get(name.partition(".")[0])
    if page is None:
        return None
    source = re.fullmatch(r"(?:Dialects/)?([^:#]+)\.md/?(#.*)?", target)
    # The site has a folder for each Markdown file, and so a link to a file starts one level higher.
    url = urljoin(f"{_SITE}/", f"{source[1]}/{source[2] or ''}") if source else urljoin(f"{_SITE}/{page}/", target)
    return quote(url, safe="/:#?=&%") if url.startswith(("https://", "http://")) else None
