"""PaddleOCR's two networks, run on onnxruntime.

The package rapidocr supplies the weights. It is never imported: its own pipeline needs OpenCV,
is slower, and does not straighten a page.
"""

from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from farfield.errors import FarfieldError

Pixels = NDArray[np.uint8]  # (height, width), 0 for black

INSTALL = 'pip install ".[ocr]"'
LINE_HEIGHT = 48  # in pixels, of what the recogniser reads
FRAME = 8  # the width in pixels for which it gives one character
_DETECTOR, _RECOGNISER = "PP-OCRv6_det_small.onnx", "PP-OCRv6_rec_small.onnx"


@cache
def is_installed() -> bool:
    return all(map(find_spec, ("rapidocr", "onnxruntime")))


def text_chances(image: Pixels) -> NDArray[np.float32]:
    """For each pixel, the chance that it lies in the core of a line. Sides are multiples of 32."""
    return np.asarray(_run(_DETECTOR, image)[0, 0])


def characters(line: Pixels) -> tuple[list[str], NDArray[np.float32]]:
    """Return the likeliest character in each frame, "" for CTC's blank, and its chance."""
    chances = _run(_RECOGNISER, line)[0]
    best, alphabet = chances.argmax(axis=1), _alphabet()
    return [alphabet[number] for number in best], chances[np.arange(len(best)), best]


def _run(model: str, image: Pixels) -> Any:
    scaled = image.astype(np.float32) / 127.5 - 1
    return _session(model).run(None, {"x": np.repeat(scaled[None, None], 3, axis=1)})[0]


@cache
def _alphabet() -> list[str]:
    listed = _session(_RECOGNISER).get_modelmeta().custom_metadata_map["character"]
    return ["", *listed.removesuffix("\n").split("\n"), " "]


@cache
def _session(model: str) -> Any:
    import onnxruntime

    package = find_spec("rapidocr")
    path = Path((package and package.origin) or ".").with_name("models") / model
    if not path.is_file():
        raise FarfieldError(f"the installed rapidocr has no {model}. Run {INSTALL} again.")
    options = onnxruntime.SessionOptions()
    # Lines are read side by side, which scales better than threads within one line.
    options.intra_op_num_threads = 1
    # Each line has another width, for which a plan of memory would be made and kept.
    options.enable_mem_pattern = False
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
