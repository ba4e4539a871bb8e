"""Markdown for a search index or a language model. A citation links to its entry in the list."""

import re
from collections.abc import Iterator

from farfield.tasks.paper.cues import HAN
from farfield.tasks.paper.writers._mixed import Values, cells, ids_of, pieces

# Only what CommonMark would read as markup is escaped, so that the text stays easy to search.
_MARKUP = re.compile(
    r"[\\`*]|(?<![^\W_])_|_(?![^\W_])|<(?=[^\s\d=]|[^\s<]*@)|&(?=#?\w+;)|\](?=[(:])|!$|~(?=~)"
    r"|(?<!\S)#(?=#*$)"
)
_OPENS_A_BLOCK = re.compile(r"^(\d+(?=[.)](?:\s|$))|(?=[#>+=|-]))")
_BULLET = re.compile(r"^[•●○◦▪■‣∙►➢\ue000-\uf8ff] ?")


def write(paper: Values) -> str:
    return "\n\n".join(filter(None, _blocks(paper, ids_of(paper)))) + "\n"


def _escaped(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", re.sub(r"[\n\t]", " ", text))


def _inline(text: Values, ids: dict[str, str], start: int = 0, end: int | None = None) -> str:
    found = []
    for string, citation in pieces(text, start, end):
        if citation and citation["references"]:
            shown = re.sub(r"(?<!\\)[\[\]]", r"\\\g<0>", _escaped(string))
            found.append(f"[{shown}](#{ids[citation['references'][0]]})")
        else:
            found.append(_escaped(string))
    return "".join(found)


def _paragraph(line: str) -> str:
    return _BULLET.sub("- ", _OPENS_A_BLOCK.sub(r"\1\\", line.strip()))


def _name(author: Values) -> str:
    if HAN.fullmatch(name := author.get("family", "") + author.get("given", "")):
        return str(name)
    return " ".join(filter(None, map(author.get, ("literal", "given", "family", "suffix"))))


def _blocks(paper: Values, ids: dict[str, str]) -> Iterator[str]:
    yield f"# {_escaped(paper['title'])}" if paper["title"] else ""
    yield _paragraph(_escaped(", ".join(map(_name, paper["authors"]))))
    yield "\n".join(f"- {_paragraph(_escaped(own['text']))}" for own in paper["affiliations"])
    source = paper["journal"], paper["date"], paper["doi"] and f"https://doi.org/{paper['doi']}"
    yield _paragraph(_escaped(", ".join(filter(None, source))))
    yield "## Abstract" if paper["abstract"] else ""
    yield from (_paragraph(_inline(text, ids)) for text in paper["abstract"])
    yield f"**Keywords:** {_escaped('; '.join(paper['keywords']))}" if paper["keywords"] else ""
    for section in paper["sections"]:
        if section["heading"]:
            title = f"{_escaped(section['number'] or '')} {_inline(section['heading'], ids)}"
            yield f"{'#' * (section['level'] + 1)} {title.strip()}"
        for text in section["content"]:
            yield _fenced(text) if text["type"] == "formula" else _paragraph(_inline(text, ids))
    yield "## Figures and tables" if paper["floats"] else ""
    for own in paper["floats"]:
        label = f"**{_escaped(own['label'])}.** " if own["label"] else ""
        yield label + _paragraph(_inline(own["caption"], ids)) if own["caption"] else ""
        for text in own["content"]:
            if own["type"] == "box":
                yield f"> {_paragraph(_inline(text, ids))}"
            else:
                yield _table(text, ids) if own["type"] == "table" else _fenced(text)
    yield "## Notes" if paper["footnotes"] else ""
    for text in paper["footnotes"]:
        number = f"({_escaped(text['number'])}) " if text["number"] else ""
        yield _paragraph(number + _inline(text, ids))
    yield "## References" if ids else ""
    yield "\n".join(
        f'- <a id="{ids[item["id"]]}"></a>{_escaped(item["custom"]["source"])}'
        for item in paper["references"]
    )


def _fenced(text: Values) -> str:
    fence = max(["``", *re.findall("`+", text["text"])], key=len) + "`"
    return f"{fence}\n{text['text']}\n{fence}"


def _table(text: Values, ids: dict[str, str]) -> str:
    rows = [[_inline(text, ids, *x).replace("|", r"\|") for x in row] for row in cells(text)]
    if (width := max(map(len, rows))) == 1:
        return _paragraph(_inline(text, ids))
    rows.insert(1, ["---"] * width)
    return "\n".join(f"| {' | '.join(row + [''] * (width - len(row)))} |" for row in rows)
