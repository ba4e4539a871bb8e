"""Any Hugging Face token classifier as the local model."""

import logging
import re
import threading
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from farfield._kernels.arrays import Floats, Ints, Longs
from farfield.core.batch import Batch
from farfield.core.labels import OUTSIDE, TagSet, tag_set
from farfield.core.lattice import Lattice, assemble
from farfield.core.registry import component
from farfield.errors import FarfieldError, require
from farfield.formats.tags import TagOptions, TagReader, is_number
from farfield.models.base import Model
from farfield.models.networks import Window, first_line, frame_of, quiet, usable_device, windows

_PIECES_AT_ONCE = 2048
# The labels that some classifiers were taught to give to padding and to special tokens.
_PADDING = re.compile(r"(?i)[\[<](?:pad|cls|sep|unk|mask|/?s)[\]>]|pad|-100")
_OTHER_OUTSIDES = ("0", "o", "-", "_", "out", "outside", "other", "none", "b-o", "i-o")

log = logging.getLogger("farfield")


@component("transformer@1")
@dataclass(frozen=True, eq=False)
class Transformer(Model):
    """A model file holds the classifier's name and tags. Its weights are loaded on first use.

    It reads a sentence at a time, as most were taught: whole documents cost dslim/bert-base-NER
    seven points of F1.
    """

    name: str
    names: tuple[str, ...]
    device: str | None = field(default=None, init=False)

    pretrained = True
    threaded = True
    uses_device = True

    @property
    def tags(self) -> TagSet:
        return tag_set(tuple(dict.fromkeys(standard_names(self.names))))

    def on(self, device: str | None) -> "Transformer":
        """The same model on a torch device. None takes an accelerator if there is one."""
        moved = replace(self)
        object.__setattr__(moved, "device", device)
        return moved

    def lattice(self, batch: Batch) -> Lattice:
        network = _network(self.name, self.device)
        if network.names != self.names:
            raise FarfieldError(
                f"hf:{self.name} has other labels than when this model was saved. Train it again."
            )
        pieces, heads = network.pieces(batch)
        views = list(windows(heads[batch.offsets].tolist(), network.room))
        logs = network.classify(pieces, heads[:-1], views)
        tags, meant = self.tags, np.array(standard_names(self.names))
        if len(tags) < len(meant):
            logs = np.stack(
                [np.logaddexp.reduce(logs[:, meant == tag], 1) for tag in tags.names], 1
            )
        _let_inner_tags_begin(logs, tags, batch.offsets)
        return assemble(logs, np.zeros((len(tags),) * 2), tags, batch.offsets)


def load_transformer(name: str, device: str | None = None) -> Transformer:
    """A token classifier by its name on the Hugging Face Hub, or by its folder."""
    if not name:
        raise FarfieldError("hf: needs a model's name or folder, as in hf:dslim/bert-base-NER.")
    if (folder := Path(name).expanduser()).is_dir():
        name = str(folder.resolve())
    elif name[0] in "./~":
        raise FarfieldError(f"cannot load hf:{name}: there is no such folder.")
    model = Transformer(name, _network(name, device).names).on(device)
    if unnamed := [tag for tag in model.tags.names if re.fullmatch(r"(?:LABEL_)?\d+", tag)]:
        raise FarfieldError(
            f"hf:{name} has labels such as {unnamed[0]}, which do not say what they mark or which "
            "means no label. Save a copy whose config.json has tags like O and B-PER in id2label."
        )
    if OUTSIDE not in model.tags.names:
        log.warning("hf:%s has no tag O, so every word will be in a span.", name)
    return model


@lru_cache(maxsize=16)
def standard_names(names: tuple[str, ...]) -> tuple[str, ...]:
    """Return a classifier's labels spelt as O and B-PER. Several may come to the same."""
    tags = [
        re.sub(r"^([bimeslu]-|[BIMESLU]_)(?=.)", lambda x: x[0][0].upper() + "-", n.strip())
        for n in names
    ]
    if not any(tag.startswith(("B-", "I-")) for tag in tags):
        tags = [name.strip() for name in names]
    prefixed = any(tag.startswith(("B-", "I-")) for tag in tags)
    tags = [
        OUTSIDE if _PADDING.fullmatch(tag) or (prefixed and tag == "X") else tag for tag in tags
    ]
    if OUTSIDE not in names and not all(tag.isdecimal() for tag in tags):
        tags = [OUTSIDE if tag.lower() in _OTHER_OUTSIDES else tag for tag in tags]
    spelling = TagReader(TagOptions(), tags, "the classifier")
    return tuple(tag if is_number(tag) else spelling.standard([tag])[0] for tag in tags)


def _let_inner_tags_begin(logs: Floats, tags: TagSet, offsets: Ints) -> None:
    """Give B-x the probability that I-x stands where it continues nothing.

    A classifier knows no transitions, and one taught in IOB1 begins most spans with I-x.
    """
    if "E" in tags.prefix:
        return
    for begin, inner, _, _ in tags.spelling[:-1].tolist():
        if begin != inner and min(begin, inner) >= 0:
            fresh = 1 - np.roll(np.exp(logs[:, begin]) + np.exp(logs[:, inner]), 1)
            fresh[offsets[:-1]] = 1
            stray = logs[:, inner] + np.log(np.maximum(fresh, 1e-12))
            logs[:, begin] = np.logaddexp(logs[:, begin], stray)


class _Network:
    def __init__(self, tokenizer: Any, model: Any) -> None:
        self._tokenizer, self._model = tokenizer, model
        self._lock = threading.Lock()
        config = model.config
        self.names = tuple(str(config.id2label[k]) for k in range(config.num_labels))
        self._opening, self._closing, self.room = frame_of(tokenizer, config)

    def pieces(self, batch: Batch) -> tuple[Longs, Longs]:
        """The word pieces of all tokens, and (T + 1,) where each token's pieces begin."""
        words = [[word.encode(errors="replace").decode()] for word in batch.vocabulary] or [["a"]]
        with self._lock:
            found = self._tokenizer(
                words, is_split_into_words=True, add_special_tokens=False, verbose=False
            )
        # A word of control characters has no pieces, but it must still get scores.
        spelt = [ids or [self._tokenizer.unk_token_id or 0] for ids in found["input_ids"]]
        each = [spelt[word] for word in batch.types.tolist()]
        return np.fromiter(chain.from_iterable(each), np.int64), np.cumsum([0, *map(len, each)])

    def classify(self, pieces: Longs, heads: Longs, views: list[Window]) -> Floats:
        """The log-probabilities (T, K) at each token's first piece."""
        logs = np.empty((len(heads), len(self.names)))
        waiting = sorted(views, key=lambda view: view.first - view.end)
        done = 0
        while done < len(waiting):
            count = max(_PIECES_AT_ONCE // (waiting[done].end - waiting[done].first + 2), 1)
            group = waiting[done : done + count]
            answers = self._run([pieces[view.first : view.end].tolist() for view in group])
            for view, answer in zip(group, answers, strict=True):
                tokens = slice(*heads.searchsorted((view.low, view.high)))
                logs[tokens] = answer[heads[tokens] - view.first + len(self._opening)]
            done += count
        if not np.isfinite(logs).all():
            raise FarfieldError("the transformer gave scores that are not numbers.")
        return logs

    def _run(self, rows: list[list[int]]) -> Any:
        torch = require("torch", "transformers")
        rows = [self._opening + row + self._closing for row in rows]
        width, pad = max(map(len, rows)), self._tokenizer.pad_token_id or 0
        ids = [row + [pad] * (width - len(row)) for row in rows]
        mask = [[1] * len(row) + [0] * (width - len(row)) for row in rows]
        with torch.inference_mode():
            logits = self._model(
                input_ids=torch.tensor(ids, device=self._model.device),
                attention_mask=torch.tensor(mask, device=self._model.device),
            ).logits
            return logits.float().log_softmax(-1).cpu().numpy()


@lru_cache(maxsize=4)
def _network(name: str, device: str | None) -> _Network:
    _, transformers = (require(module, "transformers") for module in ("torch", "transformers"))
    try:
        with quiet(transformers):
            model, loading = transformers.AutoModelForTokenClassification.from_pretrained(
                name, trust_remote_code=False, output_loading_info=True
            )
            tokenizer = transformers.AutoTokenizer.from_pretrained(
                name, trust_remote_code=False, add_prefix_space=True
            )
    # The hub, the tokenisers and the weight formats each have their own family of errors.
    except Exception as error:
        raise FarfieldError(f"cannot load hf:{name}: {first_line(error)}") from error
    if any("classifier" in key for key in loading["missing_keys"]):
        raise FarfieldError(
            f"hf:{name} was not trained to label tokens, so its answers would be random. "
            "Choose a token classifier, such as hf:dslim/bert-base-NER."
        )
    # Such a head has the shape of a token classifier's, so it loads without complaint.
    if re.search("SequenceClassification|MultipleChoice", str(model.config.architectures)):
        raise FarfieldError(
            f"hf:{name} is a sequence classifier: it labels whole texts, not their words. "
            "Choose a token classifier, such as hf:dslim/bert-base-NER."
        )
    if len(tokenizer) <= len(tokenizer.all_special_ids):
        raise FarfieldError(f"hf:{name} has no tokenizer files. Save its tokenizer beside it.")
    return _Network(tokenizer, model.to(usable_device(device)).eval())
