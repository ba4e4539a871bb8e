"""A tagger around a Hugging Face token classifier."""

from farfield.features.tokenisers.for_classifiers import WORDS_OR_IDEOGRAPHS
from farfield.models.transformer import load_transformer
from farfield.tagger.tagger import Tagger


def pretrained_tagger(name: str, device: str | None = None) -> Tagger:
    """The classifier of this name or folder, with the default penalties for names."""
    from farfield.tasks import entities

    tagger = Tagger("entities", WORDS_OR_IDEOGRAPHS, load_transformer(name, device))
    return tagger.with_constraints(entities.for_pretrained())
