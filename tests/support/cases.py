"""Files with a case on each line, as parameters of a test."""

import json

import pytest


def cases(path, still_wrong):
    """Those on the lines `still_wrong`, counted from 1, are strict expected failures."""
    lines = path.read_text(encoding="utf-8").splitlines()
    return [
        pytest.param(
            json.loads(line),
            id=f"line {number}",
            marks=[pytest.mark.xfail(strict=True)] * (number in still_wrong),
        )
        for number, line in enumerate(lines, 1)
    ]
