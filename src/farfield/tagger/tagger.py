"""A local model together with all that the whole document adds to it."""

import os
from abc import ABCMeta
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple, Self

from farfield._kernels.threads import thread_count, thread_map
from farfield.constraints.base import Constraint, as_constraints
from farfield.core.batch import Batch, batch_of, same_context
from farfield.core.document import Document
from farfield.core.lattice import Lattice
from farfield.core.registry import Registry, component
from farfield.decoding.plan import Decoder, Plan
from farfield.errors import FarfieldError
from farfield.features.tokenisers import TOKENISERS
from farfield.formats.atomic import atomic
from farfield.models.base import Model, SecondStage
from farfield.runtime.collector import not_collecting
from farfield.tagger import model_file, nesting
from farfield.tagger.annotating import annotate

FINISHERS: Registry[Callable[[Document], Document]] = Registry("finishing step")

# For each thread: enough text to make the cost of a call vanish, and little enough for the caches.
_BATCH_CHARACTERS = 120_000
_LEAST_SHARE = 20_000
# Python's part of tagging is about a third, and only one thread at a time can do that.
_MOST_THREADS = 4


class How(NamedTuple):
    """How a tagger or a pipeline is run. `flags` are a task's own switches, such as "notes".

    Unless it is `explained`, the results have no `changes`, which an export does not read.
    """

    local: bool = False
    decoder: Decoder = "auto"
    flags: frozenset[str] = frozenset()
    explained: bool = True


@component("tagger@1")
@dataclass(frozen=True, eq=False, repr=False)
class Tagger(metaclass=ABCMeta):  # so that a pipeline can register as one
    """A local model, with all that the whole document adds to it. `train` and `load` make one.

    It never changes, so threads may share one, and it can be pickled. `task`, `labels` and
    `constraints` say what it was trained for, what it can find and what it applies to outer labels.

    The other fields are private. `inner` has a tagger for each label with labels inside it.
    Confidence is read from the scores multiplied by `sharpness`, which is fitted to calibrate it.

    >>> tagger = ff.train(ff.read("examples/orders.jsonl"))
    >>> tagger.task
    'generic'
    """

    task: str
    tokeniser: str
    model: Model
    second_stage: SecondStage | None = None
    constraints: tuple[Constraint, ...] = ()
    inner: Mapping[str, "Tagger"] = field(default_factory=dict)
    group_by: str | None = None
    finish: str | None = None
    sharpness: float = 1.0
    # The arguments of `train`, but for the data, and what `with_constraints` has added since.
    training: Mapping[str, Any] | None = None
    added: tuple[Constraint, ...] = ()

    def __new__(cls, *arguments: Any, **keywords: Any) -> Self:
        if not arguments and not keywords:
            # A pickle of version 0.1 begins so, and goes on to build parts that name their views.
            from farfield.tasks.loading import import_released_names

            import_released_names()
        return super().__new__(cls)

    def __post_init__(self) -> None:
        if not 0 < self.sharpness < 100:
            raise FarfieldError(f"a sharpness of {self.sharpness} is out of range.")
        _ = TOKENISERS[self.tokeniser], self.finish and FINISHERS[self.finish]

    def __repr__(self) -> str:
        return f"<Tagger for {self.task}: {', '.join(self.labels)}>"

    def __reduce__(self) -> tuple[Any, ...]:
        # A model file names no module, so a pickle that holds one survives any move of the code.
        code: list[Any] = []
        return unpickle, (model_file.dumps(self, code), code, self.model.device)

    @cached_property
    def labels(self) -> tuple[str, ...]:
        """The labels that its spans can have."""
        nested = (f"{outer}/{x}" for outer, tagger in self.inner.items() for x in tagger.labels)
        return tuple(sorted((*self.model.tags.labels, *nested)))

    def with_constraints(self, constraints: Iterable[Constraint]) -> "Tagger":
        """Return a tagger that applies these constraints as well as its own.

        Args:
            constraints: Any that need no fitting. One on `a/b` acts within each span of `a`.

        >>> tagger = ff.train([ff.Document("to Hull", [ff.Span(3, 7, "town")])])
        >>> tagger.with_constraints([ff.Reentry("town", 0)]).constraints[0].name
        "Reentry('town', 0)"
        """
        given = as_constraints(constraints)
        routed = nesting.route(given, self.inner)
        nesting.check_labels(routed[None], self.model.tags)
        inner = {label: self.inner[label].with_constraints(routed[label]) for label in self.inner}
        own, added = (*self.constraints, *routed[None]), (*self.added, *given)
        return replace(self, constraints=own, inner=inner, added=added)

    def tokenise(self, document: str | Document) -> Document:
        """Return the document with the tokens that are the positions of its lattice, for `decode`.

        Args:
            document: A text, or a `Document`, which keeps any tokens that it has.

        >>> tagger = ff.train(ff.read("examples/orders.jsonl"))
        >>> ff.decode(tagger.lattice("Ship it"), [ff.Agreement()], tagger.tokenise("Ship it")).exact
        True
        """
        document = _as_document(document)
        return replace(document, tokens=self._batch([document]).tokens[0])

    def lattice(self, document: str | Document, *, local: bool = False) -> Lattice:
        """Return the scores of the outer labels before any constraint, for `decode`.

        Args:
            document: A text or a `Document`.
            local: Whether to leave out the second stage too.

        >>> tagger = ff.train(ff.read("examples/orders.jsonl"))
        >>> len(tagger.lattice("Ship it to Hull"))
        4
        """
        batch = self._batch([_as_document(document)])
        lattice = self.model.lattice(batch)
        return (
            lattice if local or not self.second_stage else self.second_stage.refine(batch, lattice)
        )

    def tag(
        self, document: str | Document, *, local: bool = False, decoder: Decoder = "auto"
    ) -> Document:
        """Return the document with predicted `spans`, and the `changes` to the local model's.

        Args:
            document: A text, or a `Document`, whose own spans are ignored.
            local: Whether to use the local model alone, without constraints or second stage.
            decoder: "auto", or "gibbs" or a `Gibbs` for the annealed sampler.

        >>> tagger = ff.train([ff.Document("Ship it to Hull", [ff.Span(11, 15, "town")])])
        >>> [(span.label, span.text) for span in tagger.tag("Ship it to York").spans]
        [('town', 'York')]
        """
        return self._tag([_as_document(document)], How(local, decoder))[0]

    def tag_many(
        self, documents: Iterable[str | Document], *, local: bool = False, decoder: Decoder = "auto"
    ) -> Iterator[Document]:
        """Tag a stream of documents lazily and in order. It is faster than one `tag` call each.

        Args:
            documents: Texts or `Document`s.
            local: Whether to use the local model alone, without constraints or second stage.
            decoder: "auto", or "gibbs" or a `Gibbs` for the annealed sampler.

        >>> tagger = ff.train(ff.read("examples/orders.jsonl"))
        >>> [document.text for document in tagger.tag_many(["one", "two"])]
        ['one', 'two']
        """
        return self.run(as_documents(documents), How(local, decoder))

    def run(self, documents: Iterable[Document], how: How) -> Iterator[Document]:
        """Private: `tag_many`, as a pipeline calls it."""
        size = _BATCH_CHARACTERS * min(thread_count(), _MOST_THREADS)
        batches = groups(documents, self.group_by, size)
        return chain.from_iterable(self._share(group, how) for group in batches)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the model file, which `load` opens. It appears whole or not at all.

        Args:
            path: The file, by convention with the suffix .ff.

        >>> tagger = ff.train(ff.read("examples/orders.jsonl"))
        >>> tagger.save("orders.ff")
        """
        data = model_file.dumps(self)
        with atomic(Path(path)) as file:
            file.write(data)

    def on(self, device: str | None) -> "Tagger":
        """Private: return it with its model on an accelerator, if that can use one."""
        return replace(self, model=self.model.on(device))

    def _batch(self, documents: Sequence[Document]) -> Batch:
        return batch_of(documents, TOKENISERS[self.tokeniser], self.group_by)

    @not_collecting()
    def _share(self, documents: list[Document], how: How) -> list[Document]:
        """Tag a batch on several threads, where kernels do most of the work."""
        size = sum(map(_size, documents))
        threads = min(thread_count(), _MOST_THREADS, size // _LEAST_SHARE)
        compiled = all(constraint.compiled for constraint in self.constraints)
        # A transformer has its own threads, and Ctrl-C would have to wait for a sampler's.
        busy = self.inner or self.model.threaded or how.decoder != "auto"
        if threads < 2 or busy or not compiled:
            return self._tag(documents, how)
        shares = groups(documents, self.group_by, size / threads)
        tagged = thread_map(lambda share: self._tag(share, how), shares, threads)
        return list(chain.from_iterable(tagged))

    def _tag(self, documents: Sequence[Document], how: How) -> list[Document]:
        batch = self._batch(documents)
        stage, constraints = (None, ()) if how.local else (self.second_stage, self.constraints)
        plan, lattice = Plan(constraints, how.decoder), self.model.lattice(batch)
        tagged = annotate(batch, lattice, stage, plan, self.sharpness, how.explained)
        if self.inner:
            tagged = self._tag_inside(tagged, how)
        if self.finish:
            tagged = list(map(FINISHERS[self.finish], tagged))
        for document in tagged:
            # These are this call's own copies.
            vars(document)["tagged_by"] = self.task, self.labels
        return tagged

    def _tag_inside(self, tagged: list[Document], how: How) -> list[Document]:
        spans, changes = [list(d.spans) for d in tagged], [list(d.changes) for d in tagged]
        for label, tagger in self.inner.items():
            outers = [
                (d, s) for d, each in enumerate(tagged) for s in each.spans if s.label == label
            ]
            parts = (nesting.inside(tagged[d], span) for d, span in outers)
            results = tagger.run(parts, how)
            for (d, outer), result in zip(outers, results, strict=True):
                spans[d] += [nesting.lifted(span, outer) for span in result.spans]
                changes[d] += [nesting.lifted_change(change, outer) for change in result.changes]
        return [
            replace(
                document,
                spans=tuple(sorted(found, key=lambda span: (span.start, -span.end))),
                changes=tuple(changed),
            )
            for document, found, changed in zip(tagged, spans, changes, strict=True)
        ]


def unpickle(data: bytes, code: list[Any], device: str | None) -> Tagger:
    """Pickles name this function, so it keeps its name and its place."""
    from farfield.tasks.loading import opened

    tagger: Tagger = opened(data, "the pickled tagger", code)
    return tagger.on(device)


def _as_document(value: Any) -> Document:
    if isinstance(value, Document):
        return replace(value, partial=False) if value.partial else value
    return Document(value)


def as_documents(values: Iterable[Any]) -> Iterator[Document]:
    if isinstance(values, str) or not isinstance(values, Iterable):
        raise FarfieldError("tag_many takes several documents. For one, use tag.")
    return _as_documents(values)


def _as_documents(values: Iterable[Any]) -> Iterator[Document]:
    for row, value in enumerate(values):
        if not isinstance(value, str | Document):
            # A pandas column is indexed by labels of its own, which a list is not.
            labels = getattr(values, "index", None)
            named = f" (index {list(labels)[row]!r})" if isinstance(labels, Iterable) else ""
            raise FarfieldError(
                f"row {row}{named} is {value!r:.60}, where a text must be a string or a Document. "
                'In pandas, fill missing values with fillna("").'
            )
        yield _as_document(value)


def _size(document: Document) -> int:
    return len(document.text) + 20


def groups(
    documents: Iterable[Document], group_by: str | None, characters: float | None = None
) -> Iterator[list[Document]]:
    """Documents in batches of about so many characters, which never cut a context."""
    group: list[Document] = []
    size, full = 0, characters or 2 * _BATCH_CHARACTERS
    for document in documents:
        if size >= full and not same_context(group[-1], document, group_by):
            yield group
            group, size = [], 0
        group.append(document)
        size += _size(document)
    if group:
        yield group
