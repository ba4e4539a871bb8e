"""A fine-tuned encoder as 8-bit ONNX."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, lru_cache, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from farfield._kernels.arrays import Bools, Float32s, Floats
from farfield._kernels.threads import thread_map
from farfield.core.batch import Batch
from farfield.core.labels import OUTSIDE
from farfield.core.registry import component
from farfield.errors import FarfieldError, require
from farfield.models.encoder.graph_check import check_graph
from farfield.models.encoder.pieces import PieceReader
from farfield.models.networks import Window, first_line

# Each correction decodes its document again. So many windows are about 80,000 words.
_WINDOWS_REMEMBERED = 1024


@component("onnx-encoder@1")
@dataclass(frozen=True, eq=False)
class Network:
    """Gives each token the log-probabilities of the tags `names`.

    origin: the name of the pretrained encoder. config: its config.json, to fine-tune it further.
    graph: an ONNX model from `ids` (1, N) and `cues` (1, N, C) to log-probabilities (1, N, K).
    """

    names: tuple[str, ...]
    origin: str
    config: str = field(repr=False)
    reader: PieceReader = field(repr=False)
    graph: NDArray[np.uint8] = field(repr=False)

    def __post_init__(self) -> None:
        check_graph(self.graph.ravel().data)

    @cached_property
    def _scores(self) -> Callable[[bytes, bytes], Float32s]:
        run = partial(_run, self._session(), len(self.names), self.reader.width)
        return lru_cache(_WINDOWS_REMEMBERED)(run)

    def _session(self) -> Any:
        runtime = require("onnxruntime", "encoder")
        options = runtime.SessionOptions()
        # Windows are shared among farfield's threads, since a pool here would not survive a fork.
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.log_severity_level = 4
        # Otherwise it may take the bytes for its own format, which was not checked.
        options.add_session_config_entry("session.load_model_format", "ONNX")
        try:
            return runtime.InferenceSession(self.graph.tobytes(), options, ["CPUExecutionProvider"])
        # Its errors have no common base.
        except Exception as error:
            raise FarfieldError(f"cannot load the model's encoder: {first_line(error)}") from error

    def logs(self, batch: Batch, sentences: Bools | None = None) -> Floats:
        """The log-probabilities (T, K) in the sentences (S,) that are chosen, and 0 in others."""
        pieces, scores = self.reader.pieces(batch, sentences), self._scores
        logs = np.zeros((len(batch), len(self.names)))

        # Activations are scaled to 8 bits by their range, so a window that was run together with
        # others would get other scores.
        def read(window: Window) -> None:
            ids, cues = self.reader.inputs(pieces, window)
            tokens, rows = self.reader.answers(pieces, window)
            logs[tokens] = scores(ids.tobytes(), cues.astype(np.float32).tobytes())[rows]

        thread_map(read, pieces.windows(self.reader.room))
        return logs


def _run(session: Any, tags: int, width: int, ids: bytes, cues: bytes) -> Float32s:
    """The log-probabilities (N, K) of one window."""
    inputs: dict[str, Any] = {
        "ids": np.frombuffer(ids, np.int64)[None],
        "cues": np.frombuffer(cues, np.float32).reshape(1, -1, width),
    }
    try:
        found = np.asarray(session.run(None, inputs)[0], np.float32)
    except Exception as error:
        raise FarfieldError(f"the model's encoder failed: {first_line(error)}") from error
    if found.shape != (*inputs["ids"].shape, tags) or not np.isfinite(found).all():
        raise FarfieldError("the model's encoder does not give a number for each tag.")
    return np.asarray(found[0])


def like_tags(old: tuple[str, ...], new: tuple[str, ...]) -> list[int]:
    """Each tag's number among the old ones. A new tag has O's, which it was taken for."""
    outside = old.index(OUTSIDE) if OUTSIDE in old else 0
    return [old.index(name) if name in old else outside for name in new]
