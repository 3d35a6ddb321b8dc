"""What a test needs of the system."""

import sys

import pytest

IS_WINDOWS = sys.platform == "win32"
needs_posix = pytest.mark.skipif(IS_WINDOWS, reason="needs POSIX's pipes, links, signals, names or shell")
needs_windows = pytest.mark.skipif(not IS_WINDOWS, reason="needs Windows")
