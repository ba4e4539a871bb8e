"""On the first run ever, a second process compiles the kernels that the command will need last.

Numba compiles one kernel at a time in a process. This one leaves its results in the kernel cache,
where the command finds them when it has compiled the others.
"""

import atexit
import subprocess
import sys


def start(command: str) -> None:
    """Start that process, if there is a core for it. It ends with this one at the latest."""
    from farfield._kernels.threads import thread_count

    if thread_count() > 1:
        quiet = subprocess.DEVNULL
        arguments = [sys.executable, "-P", "-m", __name__, command]
        helper = subprocess.Popen(arguments, stdin=quiet, stdout=quiet, stderr=quiet)
        atexit.register(helper.wait)
        atexit.register(helper.kill)


def _compile(command: str) -> None:
    import gc

    gc.disable()
    import numpy as np

    from farfield.constraints.agreement import MentionAgreement
    from farfield.constraints.reentry import Reentry
    from farfield.core.document import Document
    from farfield.core.lattice import Lattice, tags_of
    from farfield.decoding.decode import decode

    lattice = Lattice(np.eye(2)[[1, 0, 1]], np.zeros((2, 2)), ["O", "B-a"])
    lattice.marginals()
    if command == "tag":
        words = Document.from_tokens(["Ash", "and", "Ash"])
        decode(lattice, [MentionAgreement.unfitted(tags_of(lattice))], words)
    else:
        decode(lattice, [Reentry("a", 0)])


if __name__ == "__main__":
    _compile(sys.argv[1])
