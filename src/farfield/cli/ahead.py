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

    from farfield.constraints.agreement import WeighedAgreement
    from farfield.constraints.reentry import Reentry
    from farfield.core.batch import batch_of
    from farfield.core.document import Document
    from farfield.core.lattice import Lattice, tags_of
    from farfield.decoding.plan import Plan
    from farfield.models.stacked.style import by_log_votes

    batch = batch_of([Document.from_tokens([["Ash", "and"], ["Ash"]])], None)
    scores, path = np.eye(2)[[1, 0, 1]], np.array([1, 0, 1], np.int32)
    lattice = Lattice(scores, np.zeros((2, 2)), ["O", "B-a"], batch.offsets, well_formed=False)
    if command == "tag":
        Plan([WeighedAgreement.unfitted(tags_of(lattice))]).decode(lattice, batch)
    else:
        # The search is the largest kernel, and the command needs it before the votes.
        Plan([Reentry("a", 0)]).improve(lattice, None, batch.bounds, path)
        by_log_votes("lower@1", 1).refine(batch, lattice)
        tags_of(lattice).spans(path, batch.offsets)


if __name__ == "__main__":
    _compile(sys.argv[1])
