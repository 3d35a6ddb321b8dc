"""The `*-opt` of each version of MLIR, where it is installed."""

import pytest

from mlirls.dev.compare import ask
from mlirls.ir.versions import BASE, TRUNK
from mlirls.opt import facts
from mlirls.opt.tool import Tool, ToolError


def judge_of(version):
    name = "iree-opt" if version == TRUNK else f"mlir-opt-{version or BASE}"
    try:
        return Tool.find(name)
    except ToolError:
        pytest.skip(f"needs {name}")


def answers(version, texts):
    return ask(judge_of(version), texts)


def has_dialect(version, dialect):
    return dialect in facts.dialects(judge_of(version))
