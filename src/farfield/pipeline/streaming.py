"""Tagging a stream in which a bad document need not stop the rest."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from farfield.core.document import Document
from farfield.decoding.plan import Decoder
from farfield.errors import FarfieldError
from farfield.pipeline.pipeline import Model, as_pipeline
from farfield.tagger.tagger import groups


@dataclass(frozen=True)
class TaggingJob:
    """A tagger and how it is to be run. With `keep_tokens`, results carry the tagger's tokens."""

    tagger: Model
    local: bool = False
    decoder: Decoder = "auto"
    skip_bad: bool = False
    keep_tokens: bool = False

    def batches(self, documents: Iterable[Document]) -> Iterator[list[Document]]:
        return groups(documents, self.tagger.group_by)

    def run(
        self, documents: Iterable[Document], skipped: Callable[[str], None]
    ) -> Iterator[Document]:
        """The documents, tagged and in order. `skipped` is told of each that is left out."""
        for batch in self.batches(documents):
            yield from self._tag(batch, skipped)

    def _tag(self, batch: list[Document], skipped: Callable[[str], None]) -> list[Document]:
        try:
            # Inner taggers cut the text more finely than the outer one, which may take whole lines.
            pipeline = as_pipeline(self.tagger)
            tokenise = self.keep_tokens and pipeline.main and not pipeline.tagger.inner
            given = map(self.tagger.tokenise, batch) if tokenise else batch
            return list(self.tagger.tag_many(given, local=self.local, decoder=self.decoder))
        except FarfieldError as error:
            if not self.skip_bad:
                raise
            if len(batch) == 1:
                name = batch[0].name
                skipped(f"skipped {error}" if name in str(error) else f"skipped {name}: {error}")
                return []
        # Halving finds one bad document among n for the price of tagging 2n.
        middle = len(batch) // 2
        return self._tag(batch[:middle], skipped) + self._tag(batch[middle:], skipped)
