"""Checks many files on all cores, and gives the reports in order."""

from __future__ import annotations

import logging
import os
import signal
from collections.abc import Callable, Generator, Sequence
from functools import cache, partial
from threading import Thread

from mlirls.cli.findings import FileReport, Job, check_file
from mlirls.cli.inputs import STANDARD_INPUT, Inputs
from mlirls.cli.outcome import INTERRUPTED, Misuse
from mlirls.opt import process
from mlirls.support.forks import cores

# A worker has to load the dialects again, which takes about as long as checking this much.
_BYTES_FOR_A_WORKER = 150_000
_MOST_WORKERS = 61  # on Windows
_BYTES_LIKE_A_RUN_OF_OPT = 20_000
# On Windows and macOS a worker starts as `python -c`, which imports from the current folder unless this is set.
_SAFE_PATH, _SET_BY_US = "PYTHONSAFEPATH", "mlirls"


def check_all(
    names: Sequence[str], inputs: Inputs, job: Job, progress: Callable[[float], None]
) -> Generator[FileReport, None, None]:
    if (workers := _worker_count(names, job)) < 2:
        for done, name in enumerate(names):
            report = partial(lambda done, fraction: progress(done + fraction), done)
            yield check_file(name, inputs.project_of(name), job._replace(cores=cores()), report)
            progress(done + 1)
        return
    # These are slow to import, and one file does not need them.
    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
    from multiprocessing import active_children

    os.environ[_SAFE_PATH] = os.environ.get(_SAFE_PATH) or _SET_BY_US
    pool = ProcessPoolExecutor(workers, initializer=_start_worker, initargs=(logging.getLogger().level,))
    try:
        # Not `map`: it cancels what is left, and Python 3.11 then stumbles over the ended workers.
        for done, future in enumerate([pool.submit(_check_in_worker, job, name) for name in names]):
            yield future.result()
            progress(done + 1)
    except BrokenProcessPool:
        raise Misuse("a worker process was killed, perhaps for want of memory; not all files were checked") from None
    finally:
        for child in active_children():
            child.terminate()
        pool.shutdown()
        _restore_environment()


def _restore_environment() -> None:
    """The user's `*-opt` may be a Python script that imports its neighbours."""
    if os.environ.get(_SAFE_PATH) == _SET_BY_US:
        del os.environ[_SAFE_PATH]


def _worker_count(names: Sequence[str], job: Job) -> int:
    if STANDARD_INPUT in names or any(os.path.exists(name) and not os.path.isfile(name) for name in names):
        return 1
    size = sum(os.path.getsize(name) for name in names if os.path.isfile(name))
    size += len(names) * _BYTES_LIKE_A_RUN_OF_OPT if job.tool else 0
    return min(cores(), _MOST_WORKERS, len(names), size // _BYTES_FOR_A_WORKER)


def _start_worker(log_level: int) -> None:
    from multiprocessing import parent_process

    def end(*_: object) -> None:
        process.end_all()
        os._exit(INTERRUPTED)

    def follow_the_parent() -> None:
        if parent := parent_process():
            parent.join()
            end()

    _restore_environment()
    logging.basicConfig(format="mlirls: %(message)s", level=log_level)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the main process ends us
    signal.signal(signal.SIGTERM, end)
    Thread(target=follow_the_parent, daemon=True).start()


@cache
def _worker_inputs(tblgen: str) -> Inputs:
    return Inputs(lambda _: None, tblgen)  # the main process has said it all


def _check_in_worker(job: Job, name: str) -> FileReport:
    return check_file(name, _worker_inputs(job.tblgen).project_of(name), job)
