"""A Hugging Face encoder with a layer that scores tags, as torch trains it."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
import transformers
from transformers.models.auto.modeling_auto import MODEL_FOR_MASKED_LM_MAPPING_NAMES

from farfield.errors import FarfieldError
from farfield.features.encoder import Encoder
from farfield.models.encoder.pieces import PieceReader
from farfield.models.networks import first_line, frame_of, quiet

# Attention costs the square of this, and a few sentences are context enough.
_ROOM = 126
# An ONNX model holds 2 GiB, and it is exported with four bytes a weight.
_MOST_WEIGHTS = 500_000_000
_EXAMPLE = "sentence-transformers/all-MiniLM-L6-v2"


class Classifier(torch.nn.Module):  # type: ignore[misc]
    """From pieces (B, N) and their cues (B, N, C) to the log-probabilities of tags (B, N, K).

    The pieces' own embeddings are not trained, so that unseen words stay like the seen ones. They
    are therefore held in 8 bits from the start, with a scale for each.
    """

    def __init__(self, body: Any, cues: int, tags: int) -> None:
        super().__init__()
        table = body.get_input_embeddings().weight.detach()
        scales = table.abs().amax(1, keepdim=True).clamp(min=1e-8) / 127
        self.register_buffer("table", (table / scales).round().to(torch.int8))
        self.register_buffer("scales", scales)
        body.set_input_embeddings(torch.nn.Embedding(1, table.shape[1]))
        self.body = body
        self.cue_table = torch.nn.Parameter(torch.zeros(cues, table.shape[1]))
        self.head = torch.nn.Parameter(torch.zeros(body.config.hidden_size, tags))
        self.bias = torch.nn.Parameter(torch.zeros(tags))

    def forward(self, ids: Any, cues: Any, mask: Any = None) -> Any:
        embedded = self.table[ids].float() * self.scales[ids] + cues @ self.cue_table
        states = self.body(inputs_embeds=embedded, attention_mask=mask).last_hidden_state
        return (states @ self.head + self.bias).float().log_softmax(-1)


@dataclass(frozen=True, eq=False)
class Trainable:
    """A classifier, with all else that a `Network` of it holds."""

    classifier: Classifier
    names: tuple[str, ...]
    origin: str
    config: str
    reader: PieceReader


def pretrained(name: str, cues: Encoder, names: tuple[str, ...]) -> Trainable:
    """An untrained classifier of the tags `names`, on the encoder of this name or folder."""
    origin = name
    if (folder := Path(name).expanduser()).is_dir():
        # The model file may be shared, so it does not say where the folder was.
        name, origin = str(folder.resolve()), folder.resolve().name
    elif folder.exists() or name[:1] in "./~":
        raise FarfieldError(
            f"the encoder {name!r} is no folder. Give one, or a name such as {_EXAMPLE}."
        )
    try:
        with quiet(transformers):
            stated = transformers.AutoConfig.from_pretrained(name, trust_remote_code=False)
            config = stated.to_json_string(use_diff=False)
            body, loading = transformers.AutoModel.from_pretrained(
                name,
                config=_configuration(config),
                dtype=torch.float32,
                attn_implementation="eager",
                trust_remote_code=False,
                output_loading_info=True,
            )
            tokenizer = transformers.AutoTokenizer.from_pretrained(
                name, trust_remote_code=False, add_prefix_space=True
            )
            spelling = tokenizer.backend_tokenizer.to_str()
    # The hub, the tokenisers and the weight formats each have their own family of errors.
    except Exception as error:
        # The hub answers a mistyped name as it does a private model, or a failed connection.
        hint = "" if folder.is_dir() else f" Check that the name is whole, as in {_EXAMPLE}."
        raise FarfieldError(f"cannot load the encoder {name}: {first_line(error)}{hint}") from error
    if lacking := sorted(key for key in loading["missing_keys"] if "pooler" not in key):
        raise FarfieldError(f"the encoder {name} lacks weights, such as {lacking[0]}.")
    if len(tokenizer) <= len(tokenizer.all_special_ids):
        raise FarfieldError(f"the encoder {name} has no tokenizer files. Save them beside it.")
    if body.num_parameters() > _MOST_WEIGHTS:
        raise FarfieldError(
            f"the encoder {name} has {body.num_parameters():,} weights, and a model file holds "
            f"{_MOST_WEIGHTS:,}. Choose a smaller one."
        )
    opening, closing, room = frame_of(tokenizer, body.config)
    unknown = tokenizer.unk_token_id or 0
    reader = PieceReader(spelling, (*opening,), (*closing,), unknown, min(room, _ROOM), cues)
    classifier = Classifier(body, reader.width, len(names))
    return Trainable(classifier, names, origin, json.dumps(_settings(config)), reader)


def restored(config: str, weights: Mapping[str, Any], cues: int, tags: int) -> Classifier:
    """The classifier that has these weights, which are NumPy arrays by their names."""
    try:
        body = transformers.AutoModel.from_config(
            _configuration(config), attn_implementation="eager", trust_remote_code=False
        )
        classifier = Classifier(body, cues, tags)
        # A part that the scores do not depend on, such as BERT's pooler, is not in the graph.
        tensors = {name: torch.tensor(array) for name, array in weights.items()}
        if unknown := classifier.load_state_dict(tensors, strict=False).unexpected_keys:
            raise FarfieldError(f"this version of transformers has no weight {unknown[0]}.")
    except Exception as error:
        raise FarfieldError(f"cannot train the encoder further: {first_line(error)}") from error
    return classifier


def _settings(config: str) -> dict[str, Any]:
    """A config.json's own settings of its kind of encoder.

    Those that all kinds share are left out, since some name code to fetch or a path.
    """
    stated = json.loads(config)
    kind = stated.get("model_type")
    if kind not in MODEL_FOR_MASKED_LM_MAPPING_NAMES or stated.get("is_encoder_decoder"):
        raise FarfieldError(f"it is a {kind}, and not an encoder like BERT. Try {_EXAMPLE}.")
    own = transformers.AutoConfig.for_model(kind).to_dict().keys()
    own -= transformers.PretrainedConfig().to_dict().keys()
    return {"model_type": kind, **{key: stated[key] for key in sorted(own) if key in stated}}


def _configuration(config: str) -> Any:
    settings = _settings(config)
    # Dropout inside attention takes a fifth of a processor's time, and the other kind is enough.
    for key in settings.keys() & {"attention_probs_dropout_prob", "attention_dropout"}:
        settings[key] = 0.0
    return transformers.AutoConfig.for_model(**settings)
