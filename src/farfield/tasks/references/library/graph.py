"""Who cites whom, from the items of a merged library."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import PurePath
from string import ascii_lowercase
from typing import Any, NamedTuple

from farfield.core.keys import UniqueKeys
from farfield.tasks.references import variables as get
from farfield.tasks.references.variables import Item

# The file of items that name none, such as those of one list.
_UNNAMED = "the list"


class Sentence(NamedTuple):
    text: str
    place: str  # its section and its page


class Citation(NamedTuple):
    paper: "Node"
    printed: str
    sentences: list[Sentence]
    times: int  # how many sentences or notes cite it, and at least 1


@dataclass(eq=False)
class Node:
    """A cited work, a paper of the folder, or both."""

    key: str
    label: str
    title: str = ""
    authors: str = ""
    venue: str = ""
    year: int | None = None
    type: str = ""
    doi: str = ""
    files: list[str] = field(default_factory=list)  # those that hold it
    repeats: list[str] = field(default_factory=list)  # the keys of works that it may be
    cited_by: list[Citation] = field(default_factory=list)

    def counts(self) -> "Counter[Node]":
        """Return how often each paper cites it."""
        counts = Counter[Node]()
        for citation in self.cited_by:
            counts[citation.paper] += citation.times
        return counts


def graph_of(items: Iterable[Item]) -> list[Node]:
    """Return the works, and then the files whose own paper is not known."""
    keys, works = UniqueKeys(), []
    papers: dict[str, Node] = {}
    cited = defaultdict(list)
    for item in items:
        work = _work(item, keys.add(get.text(item, "id") or "work"))
        works.append(work)
        papers |= dict.fromkeys(work.files, work)
        for each in _citations(item):
            cited[str(each["file"])].append((work, each))
    _letter_namesakes(works)
    # Several files may hold one paper. For each work, the copy that cites it most often counts.
    fullest: dict[tuple[Node, Node], list[Citation]] = {}
    for file, citations in cited.items():
        if file not in papers:
            papers[file] = Node(keys.add(file), PurePath(file).name or file, files=[file])
            works.append(papers[file])
        paper, own = papers[file], defaultdict(list)
        for work, citation in citations:
            if work is not paper:  # a paper's list may name its own preprint
                own[work].append(_citation(paper, citation))
        for work, found in own.items():
            fullest[paper, work] = max(fullest.get((paper, work), []), found, key=_times)
    for (_, work), found in fullest.items():
        work.cited_by += found
    return works


def _times(citations: list[Citation]) -> int:
    return sum(citation.times for citation in citations)


def _letter_namesakes(works: list[Node]) -> None:
    """Tell works with one label apart as a list of references does: Tam 2004a, Tam 2004b."""
    namesakes = defaultdict(list)
    for work in works:
        namesakes[work.label].append(work)
    for group in namesakes.values():
        if len(group) > 1 and group[0].year:
            group.sort(key=lambda work: (work.title, work.key))
            for work, letter in zip(group, ascii_lowercase, strict=False):
                work.label += letter


def _listed(item: Item, name: str) -> list[Any]:
    value = (item.get("custom") or {}).get(name)
    return value if isinstance(value, list) else []


def _citations(item: Item) -> list[Item]:
    """A paper's own header and an entry of a library are no citations."""
    custom = item.get("custom") or {}
    citations = [x for x in _listed(item, "citations") if isinstance(x, Mapping) and "file" in x]
    if not citations:
        citations = [{**custom, "file": file} for file in _listed(item, "files") or [_UNNAMED]]
    return [each for each in citations if "header" not in each and "key" not in each]


def _citation(paper: Node, citation: Item) -> Citation:
    sentences = []
    for each in citation.get("sentences") or ():
        parts = each if isinstance(each, Mapping) else {"text": each}
        place = get.text(parts, "section"), get.text(parts, "page") and f"p. {parts['page']}"
        sentences.append(Sentence(get.text(parts, "text"), ", ".join(filter(None, place))))
    notes = citation.get("notes")
    times = max(len(sentences), len(notes) if isinstance(notes, list) else 0, 1)
    return Citation(paper, get.text(citation, "source"), sentences, times)


def _work(item: Item, key: str) -> Node:
    people = get.names(item, "author") or get.names(item, "editor")
    surnames = [get.literal(name) or get.family(name) for name in people]
    cut = len(surnames) > 2 or get.is_cut(item, "author")
    who = f"{surnames[0]} et al." if cut else " and ".join(surnames)
    year = next(iter(get.date_parts(item, "issued")), None)
    title = get.plain(item, "title") or get.custom(item, "source")
    return Node(
        key,
        f"{who or title[:40] or key} {year or ''}".strip(),
        title,
        "; ".join(map(get.inverted, people)),
        get.plain(item, "container-title") or get.text(item, "publisher"),
        year,
        item["type"],
        get.text(item, "DOI"),
        list(map(str, _listed(item, "papers"))),
        list(map(str, _listed(item, "possible-repeats"))),
    )
