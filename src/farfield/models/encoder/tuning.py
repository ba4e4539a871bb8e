"""Fine-tuning an encoder, once, in a way that also yields scores of text that it has not seen.

The held-out sentences are kept back for the first three quarters of the steps. They are then
scored, and join the rest for the last quarter, so that no labelled text is lost.
"""

import hashlib
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save

from farfield._kernels.arrays import Bools, Floats, Ints, Longs
from farfield._kernels.threads import thread_count
from farfield.core.batch import Batch
from farfield.errors import FarfieldError
from farfield.formats.atomic import atomic
from farfield.models.encoder.classifier import Trainable
from farfield.models.encoder.pieces import Pieces
from farfield.models.networks import Window, usable_device

_KEPT_BACK_FOR = 0.75
# The learning rate for 384 dimensions. It falls with the width, to the usual 5e-5 for BERT's 768.
_RATE, _RATE_OF_NEW_LAYERS, _WARM_UP = 1.5e-4, 2e-3, 0.06
# The pieces of a step. Little data gets smaller steps, to have enough of them.
_LEAST_STEP, _LARGEST_STEP, _ENOUGH_STEPS = 256, 768, 1000
# The share of words that are hidden, so that it learns from their neighbours as for unseen words.
_HIDDEN = 0.04
_FORMAT = "farfield-encoder-checkpoint@1"
_SECONDS_BETWEEN_SAVES = 60
_WAY_OUT = "Delete it, or name another file."

Step = list[tuple[Pieces, Window]]


@dataclass(frozen=True, eq=False)
class Tuning:
    """What an encoder is fine-tuned on, and how.

    gold, weights (T,): each token's tag, and how much it counts. held (S,): the held-out sentences.
    epochs: by default, fewer the more text there is. rate: a multiplier of its body's rate.
    progress: called with the step, the number of steps and the recent loss.
    """

    batch: Batch
    gold: Ints
    weights: Floats
    held: Bools
    epochs: int | None = None
    rate: float = 1.0
    seed: int = 0
    threads: int | None = None
    device: str | None = None
    progress: Callable[[int, int, float], None] | None = None
    checkpoint: Path | None = None


def fine_tune(trainable: Trainable, tuning: Tuning) -> Floats:
    """Train the classifier in place. Return the log-probabilities (T, K) of the held-out text."""
    reader, batch = trainable.reader, tuning.batch
    held, rest = (reader.pieces(batch, chosen) for chosen in (tuning.held, ~tuning.held))
    early, late = _steps(rest, held, reader.room, tuning)
    steps = [*early, *late]
    with _torch_settings(tuning.threads):
        run = _Run(trainable, tuning, len(steps))
        checkpoint = tuning.checkpoint and _Checkpoint(tuning.checkpoint, run)
        for number in range(checkpoint.restore() if checkpoint else 0, len(steps)):
            if number == len(early):
                run.score(held)
            loss = run.learn(steps[number], number)
            if checkpoint and (checkpoint.due or number + 1 == len(steps)):
                checkpoint.save(number + 1)
            if tuning.progress:
                tuning.progress(number + 1, len(steps), loss)
    return np.asarray(run.held_out.numpy(), np.float64)


def check_resumable(
    path: Path, trainable: Trainable, batch: Batch, epochs: int | None, seed: int
) -> None:
    """Refuse a checkpoint that was begun with other options, before any other training is done."""
    if path.exists():
        asked = _options(trainable.reader.pieces(batch).ids, epochs, seed)
        with _opened(path) as file:
            begun = (file.metadata() or {}).get("options", asked)
        if begun != asked:
            raise FarfieldError(
                f"{path} was begun with {begun}, and this run has {asked}. "
                "Give the same options, delete it, or name another file."
            )


def _options(pieces: Longs, epochs: int | None, seed: int) -> str:
    return f"--epochs {epochs or default_epochs(len(pieces))} --seed {seed}"


@contextmanager
def _opened(path: Path) -> Iterator[Any]:
    try:
        with safe_open(path, "pt") as file:
            yield file
    except (SafetensorError, OSError) as error:
        raise FarfieldError(f"{path} is not a checkpoint ({error}). {_WAY_OUT}") from error


def default_epochs(pieces: int) -> int:
    """Five for 200,000 words, sixteen for 4,000, and three for a million."""
    return int(np.clip(round(5 * (270_000 / pieces) ** 0.3), 2, 20))


def _steps(rest: Pieces, held: Pieces, room: int, tuning: Tuning) -> tuple[list[Step], list[Step]]:
    """The steps before the held-out text is scored, and those after."""
    random, count = np.random.default_rng(tuning.seed), len(rest.ids) + len(held.ids)
    epochs = tuning.epochs or default_epochs(count)
    size = int(np.clip(count * epochs / _ENOUGH_STEPS, _LEAST_STEP, _LARGEST_STEP))
    usual = [step for _ in range(epochs) for step in _epoch(rest, room, size, random)]
    cut = int(_KEPT_BACK_FOR * len(usual))
    # In the steps that are left, the held-out text is read twice as often as the rest.
    repeats = int(np.ceil(2 * (1 - _KEPT_BACK_FOR) * epochs))
    late = usual[cut:] + [step for _ in range(repeats) for step in _epoch(held, room, size, random)]
    return usual[:cut], [late[n] for n in random.permutation(len(late))]


def _epoch(pieces: Pieces, room: int, size: int, random: np.random.Generator) -> list[Step]:
    """Each window once, in steps of about `size` pieces. Windows of like length need no padding."""
    found = pieces.windows(room, random)
    lengths = np.array([window.end - window.first for window in found])
    order = np.argsort(lengths + random.uniform(0, 6, len(found)))
    numbers = (lengths[order].cumsum() - 1) // size
    groups = np.split(order, np.diff(numbers).nonzero()[0] + 1) if found else []
    return [[(pieces, found[n]) for n in groups[g]] for g in random.permutation(len(groups))]


@contextmanager
def _torch_settings(threads: int | None) -> Iterator[None]:
    """Use farfield's number of threads, and leave the caller's number and random state alone."""
    before = torch.get_num_threads()
    torch.set_num_threads(thread_count(threads))
    try:
        with torch.random.fork_rng(devices=[]):
            yield
    finally:
        torch.set_num_threads(before)


def _has_bfloat16(device: Any) -> bool:
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return device.type == "cpu" and bool(torch.cpu._is_avx512_bf16_supported())


class _Run:
    """A classifier on its device, with its optimiser."""

    def __init__(self, trainable: Trainable, tuning: Tuning, steps: int) -> None:
        self.reader, self.tuning, self.steps = trainable.reader, tuning, steps
        self.device = usable_device(tuning.device)
        self.classifier = classifier = trainable.classifier.to(self.device)
        self.bfloat16 = _has_bfloat16(self.device)
        # In bfloat16 on a processor, fused attention is five times slower than the plain kind.
        if classifier.body._supports_sdpa and not (self.bfloat16 and self.device.type == "cpu"):
            classifier.body.set_attn_implementation("sdpa")
        width = classifier.body.config.hidden_size
        self.rates = _RATE * min(384 / width, 1.5) ** 1.5 * tuning.rate, _RATE_OF_NEW_LAYERS
        groups = classifier.body.parameters(), classifier.parameters(recurse=False)
        self.optimiser = torch.optim.AdamW([{"params": list(g)} for g in groups], fused=True)
        self.held_out = torch.zeros(len(tuning.batch), len(trainable.names))
        self.loss = 0.0

    def learn(self, step: Step, number: int) -> float:
        """Take one step, whose chance depends on its number alone. Return the recent loss."""
        random = np.random.default_rng([self.tuning.seed, number])
        torch.manual_seed(int(random.integers(2**62)))
        self.classifier.train()
        logs, tokens = self._forward(step, random)
        gold = torch.tensor(self.tuning.gold[tokens], dtype=torch.int64, device=self.device)
        weights = torch.tensor(self.tuning.weights[tokens], dtype=torch.float32, device=self.device)
        loss = -(logs.gather(1, gold[:, None])[:, 0] * weights).sum() / max(len(tokens), 1)
        loss.backward()
        if not torch.nn.utils.clip_grad_norm_(self.classifier.parameters(), 1.0).isfinite():
            raise FarfieldError("the encoder's training diverged. Try another seed or encoder.")
        done = (number + 0.5) / self.steps
        share = min(done / _WARM_UP, (1 - done) / (1 - _WARM_UP))
        for group, rate in zip(self.optimiser.param_groups, self.rates, strict=True):
            group["lr"] = rate * share
        self.optimiser.step()
        self.optimiser.zero_grad()
        # For a thousand words, which is of the size of a chain model's loss.
        latest = 1000 * float(loss.item())
        self.loss += (latest - self.loss) * (0.05 if self.loss else 1)
        return self.loss

    def score(self, pieces: Pieces) -> None:
        self.classifier.eval()
        with torch.no_grad():
            for window in pieces.windows(self.reader.room):
                logs, tokens = self._forward([(pieces, window)], None)
                self.held_out[tokens] = logs.cpu()

    def _forward(self, step: Step, random: np.random.Generator | None) -> tuple[Any, Any]:
        """The log-probabilities (n, K) of the tokens (n,) that the windows answer for."""
        rows = [self.reader.inputs(*each) for each in step]
        longest = max(len(ids) for ids, _ in rows)
        ids, mask = np.zeros((2, len(rows), longest), np.int64)
        cues = np.zeros((len(rows), longest, self.reader.width), np.float32)
        tokens, places = [], []
        for n, ((own_ids, own_cues), (pieces, window)) in enumerate(zip(rows, step, strict=True)):
            if random is not None:
                words = pieces.heads[window.first : window.end].cumsum()
                hidden = (random.random(words[-1] + 1) < _HIDDEN)[words].nonzero()[0]
                own_ids[hidden + len(self.reader.opening)] = self.reader.unknown
            own = slice(len(own_ids))
            ids[n, own], cues[n, own], mask[n, own] = own_ids, own_cues, 1
            answered, at = self.reader.answers(pieces, window)
            tokens.append(answered)
            places.append(n * longest + at)
        with torch.autocast(self.device.type, torch.bfloat16, enabled=self.bfloat16):
            logs = self.classifier(
                *(torch.tensor(x, device=self.device) for x in (ids, cues, mask))
            )
        return logs.flatten(0, 1)[np.concatenate(places)], np.concatenate(tokens)


class _Checkpoint:
    """A run's weights, its optimiser's moments and its held-out scores, in a safetensors file."""

    def __init__(self, path: Path, run: _Run) -> None:
        self._path, self._run = path, run
        self._saved = time.monotonic()
        tuning = run.tuning
        words = run.reader.pieces(tuning.batch).ids
        arrays = words, tuning.batch.offsets, tuning.gold, tuning.weights, tuning.held
        settings = np.array([run.steps, tuning.seed, tuning.rate, run.reader.width])
        self._training = _digest([*arrays, settings, run.classifier.scales.cpu().numpy()])
        self._options = _options(words, tuning.epochs, tuning.seed)

    @property
    def due(self) -> bool:
        return time.monotonic() >= self._saved + _SECONDS_BETWEEN_SAVES

    def save(self, steps: int) -> None:
        run = self._run
        tensors = {"steps": torch.tensor(steps), "held_out": run.held_out}
        for name, weight in run.classifier.named_parameters():
            if moments := run.optimiser.state.get(weight):
                for part, tensor in {"weight": weight, **moments}.items():
                    tensors[f"{name}/{part}"] = tensor.detach().cpu().contiguous()
        checksum = _digest([tensors[name].numpy() for name in sorted(tensors)])
        header = {"format": _FORMAT, "training": self._training, "checksum": checksum}
        with atomic(self._path) as file:
            file.write(save(tensors, header | {"options": self._options}))
        self._saved = time.monotonic()

    def restore(self) -> int:
        """Take up the file's state if there is a file, and return the steps that are done."""
        if not self._path.exists():
            return 0
        tensors, run = self._verified(), self._run
        for name, weight in run.classifier.named_parameters():
            if f"{name}/weight" in tensors:
                weight.data.copy_(tensors[f"{name}/weight"])
                run.optimiser.state[weight] = {
                    part: tensors[f"{name}/{part}"].to(run.device, copy=True)
                    for part in ("step", "exp_avg", "exp_avg_sq")
                }
        run.held_out.copy_(tensors["held_out"])
        return int(tensors["steps"])

    def _verified(self) -> dict[str, Any]:
        path = self._path
        with _opened(path) as file:
            header = file.metadata() or {}
            tensors = {name: file.get_tensor(name) for name in sorted(file.keys())}
        if (header.get("format"), header.get("training")) != (_FORMAT, self._training):
            raise FarfieldError(f"{path} is a checkpoint of other data or options. {_WAY_OUT}")
        if header.get("checksum") != _digest([tensor.numpy() for tensor in tensors.values()]):
            raise FarfieldError(f"the checkpoint {path} is damaged. {_WAY_OUT}")
        return tensors


def _digest(arrays: list[Any]) -> str:
    digest = hashlib.sha256()
    for array in arrays:
        digest.update(np.ascontiguousarray(array).data)
    return digest.hexdigest()
