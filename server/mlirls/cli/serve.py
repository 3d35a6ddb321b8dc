"""`mlirls serve`, which is also what `mlirls` alone does."""

from __future__ import annotations

import argparse
import gc
import logging
import sys

from mlirls.cli.outcome import CLEAN, VERSION, complain

_LEVELS = {"error": logging.ERROR, "info": logging.INFO, "verbose": logging.DEBUG}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--log", "-log", choices=_LEVELS, default="error", help="how much goes to standard error")
    parser.add_argument("--stdio", "--pretty", "-pretty", action="store_true", help="accepted, and without effect")
    parser.add_argument("--input-style", "-input-style", choices=["standard"], help=argparse.SUPPRESS)
    parser.add_argument("--clientProcessId", help=argparse.SUPPRESS)


def run(options: argparse.Namespace) -> int:
    logging.basicConfig(format="%(asctime)s %(levelname)s %(name)s: %(message)s")
    logging.getLogger("mlirls").setLevel(_LEVELS[options.log])
    # pygls logs every message whole, and a traceback for every refusal.
    logging.getLogger("pygls").setLevel(logging.DEBUG if options.log == "verbose" else logging.CRITICAL)
    if sys.stdin.isatty():
        complain("waiting for an editor on standard input; to check files, run 'mlirls check PATH'")
    gc.disable()  # start-up makes no garbage; the server collects it by itself from then on
    from mlirls.lsp.lazy_types import import_lsprotocol

    import_lsprotocol()
    from mlirls.lsp.features import all_features
    from mlirls.lsp.server import Server

    Server(VERSION, all_features()).serve()
    return CLEAN
