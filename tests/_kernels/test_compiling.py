"""A damaged kernel cache, or a Numba without the private names, costs a compilation and no more."""

import os
import subprocess
import sys

import pytest

pytestmark = pytest.mark.extras

PROGRAM = """
import logging, numpy as np
logging.basicConfig(level=logging.INFO)
{before}
from farfield._kernels.chain import is_sound
print(is_sound(np.zeros((1, 1)), np.zeros((1, 1)), np.array([0, 1], np.int32)))
"""


def compiles(cache, before=""):
    command = [sys.executable, "-c", PROGRAM.format(before=before)]
    environment = os.environ | {"FARFIELD_CACHE": str(cache), "FARFIELD_COMPILE": "1"}
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "True\n"), done.stderr
    return "Compiling" in done.stderr


def test_each_kind_of_damage_costs_one_compilation(tmp_path):
    assert compiles(tmp_path)
    [file] = [path for path in tmp_path.rglob("*") if path.is_file()]
    whole = file.read_bytes()
    middle = len(whole) // 2
    for damaged in b"", whole[:middle], whole[:middle] + bytes(512) + whole[middle + 512 :]:
        file.write_bytes(damaged)
        assert compiles(tmp_path)
    assert not compiles(tmp_path)


def test_it_works_when_private_names_have_gone(tmp_path):
    assert compiles(tmp_path)
    gone = "from numba.core.compiler import CompileResult; del CompileResult._rebuild"
    assert compiles(tmp_path, gone)
