"""A spaCy pipeline component. spaCy finds it by its entry point: `nlp.add_pipe("farfield")`."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import tee
from pathlib import Path
from typing import TYPE_CHECKING, Any

from farfield.errors import require

# spaCy imports this module whenever it makes a pipeline, so the rest waits until it is used.
if TYPE_CHECKING:
    from farfield.core.document import Document
    from farfield.pipeline.pipeline import Model

_FILE = "model.ff"
_KEY = "farfield"


class Component:
    """Sets doc.ents to a tagger's outer spans, and doc.spans["farfield"] to all of them."""

    def __init__(self, model: str, local: bool) -> None:
        self._model, self._local = model, local

    @cached_property
    def tagger(self) -> "Model":
        """Loaded on first use, unless one is assigned."""
        from farfield.tasks.loading import load

        return load(self._model)

    def __call__(self, doc: Any) -> Any:
        return _marked(doc, self.tagger.tag(doc.text, local=self._local))

    def pipe(self, docs: Iterable[Any], batch_size: int = 0) -> Iterator[Any]:
        ahead, behind = tee(docs)
        tagged = self.tagger.tag_many((doc.text for doc in ahead), local=self._local)
        return map(_marked, behind, tagged)

    def score(self, examples: Iterable[Any], **settings: Any) -> dict[str, Any]:
        """Return what `nlp.evaluate` reports for spaCy's own recogniser: ents_f and its kin."""
        return dict(require("spacy.scorer", "spacy").get_ner_prf(examples))

    def to_bytes(self, exclude: Iterable[str] = ()) -> bytes:
        from farfield.tagger import model_file

        return model_file.dumps(self.tagger)

    def from_bytes(self, data: bytes, exclude: Iterable[str] = ()) -> "Component":
        from farfield.tasks.loading import opened

        self.tagger = opened(data, "the pipeline's farfield model")
        return self

    def to_disk(self, path: Path, exclude: Iterable[str] = ()) -> None:
        Path(path).mkdir(parents=True, exist_ok=True)
        self.tagger.save(Path(path, _FILE))

    def from_disk(self, path: Path, exclude: Iterable[str] = ()) -> "Component":
        from farfield.tasks.loading import load

        self.tagger = load(Path(path, _FILE))
        return self


def _marked(doc: Any, tagged: "Document") -> Any:
    spacy = require("spacy", "spacy")
    pairs = [
        (doc.char_span(span.start, span.end, span.label, alignment_mode="expand"), span.confidence)
        for span in tagged.spans
    ]
    spans = [span for span, _ in pairs]
    scores = [confidence for _, confidence in pairs]
    doc.spans[_KEY] = spacy.tokens.SpanGroup(doc, name=_KEY, spans=spans, attrs={"scores": scores})
    # Entities cannot overlap, as inner spans do, and as two within one of spaCy's tokens would.
    doc.ents = spacy.util.filter_spans(spans)
    return doc


def create(nlp: Any, name: str, model: str, local: bool) -> Component:
    return Component(model, local)


require("spacy", "spacy").Language.factory(
    "farfield",
    default_config={"model": "entities", "local": False},
    assigns=["doc.ents", "doc.spans", "token.ent_iob", "token.ent_type"],
    default_score_weights={"ents_f": 1.0, "ents_p": 0.0, "ents_r": 0.0, "ents_per_type": None},
    func=create,
)
