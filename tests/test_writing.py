"""Rewriting a user's file changes its text and nothing else, or nothing at all."""

import os
import signal
import subprocess
import sys

import pytest

from mlirls.support.files import FileError
from mlirls.support.writing import rewrite

POSIX = pytest.mark.skipif(os.name != "posix", reason="needs POSIX")
LINKS = pytest.mark.parametrize("links", [0, 1], ids=["one name", "hard link"])


def made(folder, links=0, name="a.mlir"):
    file = folder / name
    file.write_bytes(b"the old text")
    for number in range(links):
        os.link(file, folder / f"link{number}")
    return file


def contents(folder):
    return [file.read_bytes() for file in folder.iterdir()]


@LINKS
@pytest.mark.parametrize("new", [b"new", b"a new and longer text"])
def test_every_name_gets_the_text_and_a_new_time(tmp_path, links, new):
    file = made(tmp_path, links)
    os.utime(file, (1000, 1000))
    rewrite(file, b"the old text", new)
    assert contents(tmp_path) == [new] * (1 + links)
    assert file.stat().st_mtime > 1000


@POSIX
def test_the_longest_name_will_do(tmp_path):
    rewrite(made(tmp_path, name="a" * 255), b"the old text", b"new")
    assert contents(tmp_path) == [b"new"]


@LINKS
def test_a_save_in_the_meantime_stays(tmp_path, links):
    with pytest.raises(FileError, match="changed in the meantime"):
        rewrite(made(tmp_path, links), b"what was read", b"new")
    assert contents(tmp_path) == [b"the old text"] * (1 + links)


def test_a_file_that_is_gone_stays_gone(tmp_path):
    with pytest.raises(FileError):
        rewrite(tmp_path / "a.mlir", b"", b"new")
    assert contents(tmp_path) == []


@pytest.mark.skipif(os.name != "posix" or os.geteuid() != 0, reason="needs root")
def test_the_owner_and_the_mode_stay(tmp_path):
    file = made(tmp_path)
    os.chown(file, 1234, 5678)
    file.chmod(0o664)
    rewrite(file, b"the old text", b"new")
    status = file.stat()
    assert (status.st_uid, status.st_gid, status.st_mode & 0o777, file.read_bytes()) == (1234, 5678, 0o664, b"new")


def rewritten_after(preparation, file):
    program = f"""import os, pathlib, resource, signal, sys
from mlirls.support.writing import rewrite
{preparation}
rewrite(pathlib.Path(sys.argv[1]), b"the old text", b"new" * 100)"""
    return subprocess.run([sys.executable, "-B", "-c", program, file], capture_output=True, text=True)


@POSIX
@LINKS
def test_sigterm_waits_for_the_file(tmp_path, links):
    done = rewritten_after("os.fsync = lambda _: os.kill(os.getpid(), signal.SIGTERM)", made(tmp_path, links))
    assert (done.returncode, contents(tmp_path)) == (-signal.SIGTERM, [b"new" * 100] * (1 + links))


@POSIX
@LINKS
def test_without_room_the_old_text_stays(tmp_path, links):
    done = rewritten_after("resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))", made(tmp_path, links))
    assert "FileError: file too large" in done.stderr
    assert contents(tmp_path) == [b"the old text"] * (1 + links)
