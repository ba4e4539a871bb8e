"""The library of compiled kernels: it is that of today's source, and it takes only what fits."""

import os
import pkgutil
import platform
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import numpy as np
import pytest

from farfield import _kernels
from farfield._kernels import jit
from farfield._kernels.chain import is_sound

EXAMPLES = Path(__file__).parents[2] / "examples"
CPU = Path("/proc/cpuinfo")
pytestmark = pytest.mark.skipif(
    platform.machine() != "x86_64"
    or not (CPU.exists() and "avx2" in CPU.read_text())
    or bool(os.environ.get("FARFIELD_COMPILE")),
    reason="the library is not in use",
)


def compiled(kernel):
    return getattr(jit.library(), f"{jit.version_of(kernel)}-{kernel.__name__}", None)


def test_it_has_every_kernel_as_it_is_now():
    names = {each.name for each in pkgutil.iter_modules(_kernels.__path__)}
    for name in names - {"compiling", "intrinsics"}:
        import_module(f"farfield._kernels.{name}")
    assert is_sound in jit.KERNELS
    stale = [kernel.__name__ for kernel in jit.KERNELS if compiled(kernel) is None]
    assert not stale, "run training/kernels/build.py"


def test_it_leaves_arguments_of_other_types_to_numba():
    table, offsets = np.zeros((2, 2)), np.array([0, 2], np.int32)
    assert compiled(is_sound)(table, table, offsets) is True
    frozen = table.copy()
    frozen.flags.writeable = False
    others = table.astype(np.float32), table.astype(">f8"), table.T, table[0], frozen, 0.0, (table,)
    for other in others:
        assert compiled(is_sound)(other, table, offsets) is NotImplemented
    assert compiled(is_sound)(table, table) is NotImplemented
    assert compiled(is_sound)(table, table, offsets, offsets) is NotImplemented


@pytest.mark.extras
def test_numba_then_compiles_the_kernel_for_them():
    table = np.array([[0, np.nan]], np.float32)
    assert is_sound(table, table, np.array([0, 1], np.int32)) is False


@pytest.mark.extras
def test_the_bundled_models_need_no_numba():
    program = """
import sys
from farfield.cli import run
for command in (
    "tag entities news.txt", "references references.txt", "references footnotes.docx",
    "resume resume.md", "paper paper.pdf",
):
    assert run(command.split()) == 0
    assert "numba" not in sys.modules, command
"""
    done = subprocess.run([sys.executable, "-c", program], cwd=EXAMPLES, capture_output=True)
    assert done.returncode == 0, done.stderr.decode()
