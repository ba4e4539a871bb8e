"""The references of many files as one library, with one item for each work."""

import logging
import pickle
import tempfile
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from heapq import heappop, heappush
from itertools import chain, groupby, islice
from typing import IO, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from farfield.core.keys import UniqueKeys
from farfield.errors import FarfieldError
from farfield.runtime.executor import Cores
from farfield.tasks.references import variables as get
from farfield.tasks.references.library.entries import entry_of
from farfield.tasks.references.library.keys import stem_of
from farfield.tasks.references.library.voting import voted

Item = dict[str, Any]
Indices = NDArray[np.int64]

log = logging.getLogger("farfield")

# What `custom` says of one citation, which `custom.citations` keeps for each.
_OF_THE_CITATION = ("source", "page", "row", "notes", "sentences", "key")
_OF_THE_LIBRARY = ("files", "citations", "papers", "keys", "possible-repeats", "sentences", "row")
# The text between the entries of a BibTeX file, which must keep its place when entries go.
_BEFORE, _AFTER = "bibtex-before", "bibtex-after"
# Fewer citations have voted before other processes could have started and helped.
_WORTH_PROCESSES, _WORKS_AT_ONCE = 50_000, 2000


class Paper(NamedTuple):
    """A file and the works that it cites.

    Attributes:
        items: Each may have `custom.sentences`: the sentences that cite it, as strings or as
            objects with `text`, and perhaps `section` and `page`.
        header: The paper itself as a CSL-JSON item, by which its citations are known.
    """

    file: str
    items: Iterable[Item]
    header: Item | None = None


class _Citation(NamedTuple):
    file: str
    item: Item
    is_header: bool


def merged(
    papers: Iterable[Paper | tuple[str, Iterable[Item]]], *, within: bool = False
) -> Iterator[Item]:
    """Yield one item for each work, in the order of the files' names and of their lists.

    Two entries of one file need more evidence to be joined than others do, unless `within` is set.
    The items wait in temporary files, and only what the matcher compares is held in memory.
    """
    # SciPy's graphs take a while to import, which a single list should not wait for.
    from farfield.tasks.references.library.grouping import grouped

    try:
        with tempfile.TemporaryFile() as one, tempfile.TemporaryFile() as other:
            citations, works = _Spool(one), _Spool(other)
            files: dict[str, int] = {}
            lists, entries = array("q"), array("b")

            def items() -> Iterator[Item]:
                for citation in _citations(papers):
                    citations.append(tuple(citation))
                    lists.append(files.setdefault(citation.file, len(files)))
                    entries.append(_claim_to_lead(citation.item))
                    yield citation.item

            grouping = grouped(items(), None if within else lists)
            ranks = np.argsort(np.argsort(np.array(list(files), object)))
            order = np.argsort(ranks[np.array(lists, np.int64)], kind="stable")
            members = _members(grouping.works, order, np.array(entries, np.int64))
            yield from _keyed(_voted(citations, members), works, grouping.doubts)
    except OSError as error:
        raise FarfieldError(
            f"cannot keep the library in a temporary file: {error.strerror}. "
            "Set TMPDIR to a folder with room."
        ) from error


def merged_rows(rows: Iterable[tuple[str, Item]]) -> Iterator[Item]:
    """Merge rows, given with their files. Each citation has its number in its file, as `row`."""

    def numbered(of_one_file: Iterable[tuple[str, Item]]) -> Iterator[Item]:
        for number, (_, item) in enumerate(of_one_file, 1):
            if get.custom(item, "source"):
                yield item | {"custom": item["custom"] | {"row": number}}

    files = groupby(rows, key=lambda row: row[0])
    return merged(((file, numbered(each)) for file, each in files), within=True)


class _Spool:
    """A list in a file, which is written to its end before it is read."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file, self._starts = file, array("q", [0])

    def __len__(self) -> int:
        return len(self._starts) - 1

    def append(self, value: object) -> None:
        self._starts.append(self._starts[-1] + self._file.write(pickle.dumps(value)))

    def pickled(self, place: int) -> bytes:
        self._file.seek(self._starts[place])
        return self._file.read(self._starts[place + 1] - self._starts[place])


def _citations(papers: Iterable[Paper | tuple[str, Iterable[Item]]]) -> Iterator[_Citation]:
    for paper in papers:
        file, items, header = Paper(*paper)
        if header:
            yield _Citation(file, {"id": "paper", "type": "article-journal", **header}, True)
        yield from (_Citation(file, item, False) for item in items)


def _claim_to_lead(item: Item) -> int:
    """Manuscripts cite by BibTeX's keys, where the id of another entry is often a mere number."""
    return ("key" in (item.get("custom") or ())) + bool(entry_of(item, "bibtex"))


def _members(
    works: Indices, order: Indices, claims: Indices
) -> Iterator[tuple[int, list[tuple[int, int]]]]:
    """Yield each work with the place in `order` and the number of each of its citations.

    A library's entries come first among its citations, and the work stands where the first does.
    """
    places = np.argsort(order)
    ranked = np.lexsort((places, -claims))
    leads = ranked[np.unique(works[ranked], return_index=True)[1]]
    ranked = ranked[np.argsort(places[leads][works[ranked]], kind="stable")]
    for work, numbers in groupby(ranked, key=works.__getitem__):
        yield int(work), [(int(places[number]), int(number)) for number in numbers]


def _voted(
    citations: _Spool, members: Iterable[tuple[int, list[tuple[int, int]]]]
) -> Iterator[tuple[int, Item]]:
    between: list[tuple[float, str]] = []  # a heap of the texts between entries, by their place

    def due(place: float) -> str:
        texts = []
        while between and between[0][0] <= place:
            texts.append(heappop(between)[1])
        return "\n\n".join(texts)

    unread = (
        (work, [(place, citations.pickled(number)) for place, number in numbers])
        for work, numbers in members
    )
    tasks = iter(lambda: list(islice(unread, _WORKS_AT_ONCE)), [])
    results = (Cores().map if len(citations) > _WORTH_PROCESSES else map)(_each_voted, tasks)
    last = None
    for work, place, item, texts in chain.from_iterable(results):
        for each in texts:
            heappush(between, each)
        if last:
            yield last
        last = work, item
        if text := due(place):
            item["custom"][_BEFORE] = text
    if last:
        if text := due(len(citations)):
            last[1]["custom"][_AFTER] = text
        yield last


def _each_voted(
    works: list[tuple[int, list[tuple[int, bytes]]]],
) -> list[tuple[int, int, Item, list[tuple[float, str]]]]:
    """Return each work with its place, its item, and the texts that stood beside its entries."""
    found = []
    for work, own in works:
        cited, texts = [_Citation(*pickle.loads(each)) for _, each in own], []
        for (place, _), citation in zip(own, cited, strict=True):
            custom = citation.item.get("custom") or {}
            sides = (_BEFORE, place), (_AFTER, place + 0.5)
            texts += [(at, str(custom.pop(side))) for side, at in sides if side in custom]
        found.append((work, own[0][0], _item(cited), texts))
    return found


def _item(cited: list[_Citation]) -> Item:
    items = [citation.item for citation in cited]
    variables, shown = voted(items) if items[1:] else (items[0], items[0])
    customs = [item.get("custom") or {} for item in items]
    entries = [custom for custom in customs if "key" in custom]
    custom = {name: value for each in entries[::-1] for name, value in each.items()}
    if not entries:
        custom = dict(shown.get("custom") or {})
    item = {"id": items[0]["id"] if entries else stem_of(shown), **variables}
    if items[1:]:
        numbered = items[0] if entries else shown
        item |= {k: numbered[k] for k in ("citation-number", "citation-label") if k in numbered}
        custom |= _doubts_left(item, items, custom)
    citations = [each for one in cited for each in _described(one, bool(items[1:]))]
    keys = [str(key) for each in entries for key in (each["key"], *each.get("keys", ()))]
    if cited_as := [str(each["citation-key"]) for each in items if each.get("citation-key")]:
        item["citation-key"] = cited_as[0]
        keys += [key for key in cited_as if key != cited_as[0]]
    custom = {name: value for name, value in custom.items() if name not in _OF_THE_LIBRARY}
    custom |= {
        "files": list({each["file"]: 0 for each in citations if "header" not in each}),
        "papers": list({each["file"]: 0 for each in citations if "header" in each}),
        "keys": [key for key in dict.fromkeys(keys) if key != str(item["id"])],
        "citations": citations,
    }
    optional = ("papers", "keys", "doubtful", "et-al")
    item.pop("custom", None)
    return item | {"custom": {k: v for k, v in custom.items() if v or k not in optional}}


def _doubts_left(work: Item, items: list[Item], custom: Item) -> Item:
    """What two citations agree on is not in doubt, and a list that one gives whole is not cut."""

    def agreeing(variable: str) -> int:
        return sum(variable in work and item.get(variable) == work[variable] for item in items)

    def is_cut(role: str) -> bool:
        longest = [x for x in items if len(get.names(x, role)) >= len(get.names(work, role))]
        return role in work and all(get.is_cut(item, role) for item in longest)

    return {
        "doubtful": [name for name in custom.get("doubtful", ()) if agreeing(name) < 2],
        "et-al": list(filter(is_cut, get.ROLES))
        if any("et-al" in (x.get("custom") or ()) for x in items)
        else [],
    }


def _described(citation: _Citation, joined: bool) -> list[Item]:
    """Return what `custom.citations` says of it. An item that was merged before brings its own."""
    file, item, is_header = citation
    custom = dict(item.get("custom") or {})
    earlier = custom.pop("citations", None)
    if not (
        isinstance(earlier, list) and all(isinstance(x, dict) and "file" in x for x in earlier)
    ):
        files = custom.get("files") if isinstance(custom.get("files"), list) else []
        source = {"source": custom["source"]} if "source" in custom else {}
        earlier = [{"file": str(each), **source} for each in files or ()]
    described = {
        "file": file,
        **{name: custom[name] for name in _OF_THE_CITATION if name in custom},
    }
    if number := item.get("citation-number") or item.get("citation-label"):
        described["number"] = number
    if is_header:
        described["header"] = True
    if joined and "key" in custom:
        described["item"] = item | {"custom": custom}
    return [described, *earlier] if joined or not earlier else earlier


def _joined_keys(work: Item) -> list[str]:
    """Return the keys of BibTeX entries that are no entry's now. Plain BibTeX knows no aliases."""
    joined = (each["item"] for each in work["custom"]["citations"] if "item" in each)
    keys = (str(item["id"]) for item in joined if entry_of(item, "bibtex"))
    return [key for key in dict.fromkeys(keys) if key != str(work["id"])]


def _keyed(
    voted_works: Iterable[tuple[int, Item]], spool: _Spool, doubts: Indices
) -> Iterator[Item]:
    """Give each work a key of its own, the user's keys first, and mark the possible repeats."""
    wanted: dict[int, str] = {}
    own: dict[int, Sequence[str]] = {}
    replaced: list[str] = []
    for work, item in voted_works:
        spool.append(item)
        wanted[work] = str(item["id"])
        if "key" in item["custom"]:
            own[work] = item["custom"].get("keys", ())
            replaced += (f"{key} is {wanted[work]}" for key in _joined_keys(item))
    if replaced:
        log.warning("entries were joined, so change what cites them: %s.", ", ".join(replaced))
    keys, taken = UniqueKeys(), set[str]()
    clashing = []
    for work in own:
        if wanted[work].casefold() in taken:
            clashing.append(work)
        else:
            taken.add(keys.add(wanted[work]).casefold())
    for alias in {key.casefold() for aliases in own.values() for key in aliases} - taken:
        keys.add(alias)
    for work in clashing:
        key, wanted[work] = wanted[work], keys.add(wanted[work])
        log.warning("two works have the key %s, so the second is %s now.", key, wanted[work])
    for work, key in wanted.items():
        if work not in own:
            wanted[work] = keys.add(key)
    repeats = defaultdict(list)
    for one, other in doubts.tolist():
        repeats[one].append(wanted[other])
        repeats[other].append(wanted[one])
    for place, (work, key) in enumerate(wanted.items()):
        item = pickle.loads(spool.pickled(place))
        if work in repeats:
            item["custom"]["possible-repeats"] = sorted(repeats[work])
        yield item if key == str(item["id"]) else item | {"id": key}
