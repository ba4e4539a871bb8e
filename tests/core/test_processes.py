import operator
import os
from functools import partial

import pytest

from farfield.core.processes import process_map


@pytest.mark.extras
def test_a_task_that_kills_its_process_costs_only_its_own_result(monkeypatch):
    monkeypatch.setenv("FARFIELD_THREADS", "2")
    tasks = [partial(abs, -n) for n in range(30)]
    tasks[3] = partial(os._exit, 1)
    found = list(process_map(operator.call, tasks, lambda task: "crashed"))
    assert found == [0, 1, 2, "crashed", *range(4, 30)]
