"""What rendered papers are made of: real articles, headers, names, affiliations and works."""

import gzip
import json
import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from xml.etree import ElementTree

from farfield.tasks.paper import cues, lines, naming

from .articles import (
    LOWERED,
    RAISED,
    Article,
    Block,
    Person,
    bare,
    cited,
    from_jats,
    marked,
    parsed,
)

_RECORDS = ("crossref", "dblp", "acl", "evobib", "scielo", "petsc", "langsci")
# These split names as their bearers do, and not by BibTeX's rule.
_NAMED = ("acl", "crossref", "manubot", "chemistry", "langsci")
_FULL_NAME = re.compile(r"[A-ZÀ-Þ][a-zà-ž][\w .-]{0,30}\|(?:[\w'’-]{2,} ){0,3}[\w'’-]+[a-zà-ž]")
_SCRIPTS = {"ru": "[А-Я][А-яё .«»-]+", "zh": "[\u4e00-\u9fff]+", "ja": "[\u3040-\u9fff]+"}
_COMMON_IN_CHINA = (*"王李张刘陈杨黄赵吴周徐孙马朱胡郭何高林罗郑梁谢宋唐", "欧阳", "司马", "诸葛")
_ZONES = {
    **{"titlePart": lines.TITLE, "docAuthor": lines.AUTHORS, "div": lines.ABSTRACT},
    **dict.fromkeys(("affiliation", "address"), lines.AFFILIATION),
    **dict.fromkeys(("keyword", "keywords"), lines.KEYWORDS),
}
_MARK = r"\d\d?(?:[-–]\d\d?)?|[a-h]|[*†‡§¶#∗]+"
_MARKS = re.compile(rf" ?(?<![\w.'-])((?:{_MARK})(?: ?,? ?(?:{_MARK})(?![\w.]))*)(?![\w.'-])")
_LABEL = re.compile(rf"({_MARK}) (?=[A-Z])")
_PERSON = re.compile(
    r"((?:[A-ZÀ-Ž][^\s,]*\s+){1,3}?)"
    r"((?:(?:van|von|de|der|den|del|da|di|dos|la|le) )*[A-ZÀ-Ž][\w'’-]+)"
)
_DEGREE = re.compile(
    r"(?:[A-Z][A-Za-z]{0,2}\.?[A-Z][A-Za-z]{0,2}\.? ?)+"
    r"|(?:\w+ )?(?:Member|Fellow)|Jr\.?|[Bb]y|Authors?:?"
)


def records(path: Path) -> Iterator[dict]:
    with gzip.open(path, "rt", encoding="utf-8") as file:
        yield from map(json.loads, file)


def trees(corpora: Path, name: str) -> Iterator[tuple[str, ElementTree.Element]]:
    """Yield GROBID's records of one kind, each once, with "\\n" for the end of a line."""
    seen = set()
    for record in records(corpora / "papers/grobid" / f"{name}.jsonl.gz"):
        xml = re.sub(r"\s+", " ", record["tei"]).replace("<lb/>", "&#10;")
        try:
            root = parsed(xml.encode())
        except ElementTree.ParseError:
            continue
        if (text := "".join(root.itertext())) not in seen:
            seen.add(text)
            yield record["id"], root


def text_of(element: ElementTree.Element) -> str:
    return re.sub(r" *\n\s*", "\n", re.sub(" +", " ", "".join(element.itertext()))).strip()


def unwrapped(text: str) -> str:
    return " ".join(re.sub(r"(?<=[a-z])-\n ?(?=[a-z])", "", text).split())


class Stock:
    def __init__(self, corpora: Path) -> None:
        self.corpora, self._lexicons = corpora, dict[tuple[str, str], list[str]]()
        self.files = sorted((corpora / "papers/train").glob("*.xml.gz"))

    @cached_property
    def articles(self) -> list[Article]:
        return list(map(from_jats, self.files))

    @cached_property
    def bodies(self) -> list[list[Block]]:
        """Those of the articles that have sections, and GROBID's, which are of more fields."""
        found = [[x for x in each.blocks if x.zone in _IN_BODY] for each in self.articles]
        found += [list(_body(root)) for _, root in trees(self.corpora, "fulltext")]
        return [body for body in found if sum(x.zone == lines.PARAGRAPH for x in body) > 8]

    @cached_property
    def headers(self) -> list[Article]:
        return [_header(name, root) for name, root in trees(self.corpora, "header")]

    @cached_property
    def blocks(self) -> dict[str, list[Block]]:
        """All blocks by their zone, and the notes of GROBID's headers by their type."""
        found = defaultdict(list)
        for block in (x for each in (*self.articles, *self.headers) for x in each.blocks):
            found[block.role if block.zone == lines.FRONT else block.zone].append(block)
        found[lines.FORMULA] += [x for body in self.bodies for x in body if x.zone == lines.FORMULA]
        return found

    @cached_property
    def statements(self) -> dict[str, list[str]]:
        """The first paragraph of each part of the end matter, by its kind."""
        found = defaultdict(list)
        for heading, text in (pair for each in self.articles for pair in pairwise(each.blocks)):
            if (heading.zone, text.zone) == (lines.HEADING, lines.PARAGRAPH) and len(
                text.text
            ) < 600:
                found[heading.role].append(bare(text.text))
        return found

    @cached_property
    def people(self) -> list[Person]:
        found = [person for each in self.articles for person in each.people if person.given]
        files = (self.corpora / "references/records" / f"{name}.jsonl.gz" for name in _NAMED)
        names = (x for path in files for work in records(path) for x in work.get("author", ()))
        pairs = dict.fromkeys((name.get("given", ""), name.get("family", "")) for name in names)
        pairs = [pair for pair in pairs if _FULL_NAME.fullmatch("|".join(pair))]
        givens, families = (Counter(pair[at].split()[-at] for pair in pairs) for at in (0, 1))

        def is_sound(given: str, family: str) -> bool:
            """Records may cut a name after its first word or a particle, or swap its parts."""
            first, *more = family.split()
            is_given = givens[first] > 3 * families[first]
            is_swapped = families[given] > 3 * givens[given] + 3 and families[family] < 3
            is_cut_late = " " in given and naming.particles(given.split()[-1:])[0]
            return not ((is_given and more) or is_swapped or is_cut_late)

        return found + [Person(*pair) for pair in pairs if is_sound(*pair)]

    @cached_property
    def long_names(self) -> list[Person]:
        """Those with several family names or given names, which are rare and hard to split."""
        several = [x for x in self.people if " " in x.family]
        return several + [x for x in self.people if re.search(r" \w\w", x.given)][::2]

    @cached_property
    def short_places(self) -> list[str]:
        """Universities and firms whose names have the shape of a person's."""
        shape = r"[A-Z][A-Za-z]+(?: [A-Z][a-z]+){1,2}"
        return self.lexicon("universities", shape) + self.lexicon("organisations", shape)[::4]

    def lexicon(self, name: str, script: str) -> list[str]:
        if (name, script) not in self._lexicons:
            with gzip.open(self.corpora / "references/lexicons" / f"{name}.txt.gz", "rt") as file:
                own = (line.strip().partition("\t")[0] for line in file)
                self._lexicons[name, script] = [x for x in own if re.fullmatch(script, x)]
        return self._lexicons[name, script]

    def university(self, rng: random.Random, language: str) -> str:
        return rng.choice(self.lexicon("universities", _SCRIPTS.get(language, r"[ -\u036f]+")))

    def person(self, rng: random.Random, language: str) -> Person:
        """Return a name in the script of a language."""
        if language not in _SCRIPTS:
            return rng.choice(self.people)
        script = _SCRIPTS[language]
        given = rng.choice(self.lexicon("given-names", script))
        if language == "ru":
            father = rng.choice(self.lexicon("given-names", "[А-Я][а-я]+[нрлдмс]"))
            given += f" {father}{rng.choice(('ович', 'овна', 'евич'))}" * (rng.random() < 0.7)
        elif language == "zh":
            given = given[-rng.choice((1, 2, 2, 2)) :]
            if rng.random() < 0.5:
                return Person(given, rng.choice(_COMMON_IN_CHINA))
        length = {"zh": "(?=.$)", "ja": "(?=..)"}.get(language, "")
        return Person(given, rng.choice(self.lexicon("family-names", length + script)))

    @cached_property
    def abstracts(self) -> list[str]:
        texts = (block.text for block in self.blocks[lines.ABSTRACT])
        return [text for text in texts if len(text) > 500 and "\x10" not in text]

    @cached_property
    def foreign(self) -> dict[str, list[dict]]:
        """Works by their language."""
        found = defaultdict(list)
        for name in "langsci", "scielo", "acl", "style-examples":
            for work in records(self.corpora / "references/records" / f"{name}.jsonl.gz"):
                name = (work.get("author") or [{}])[0]
                if 25 < len(work.get("title", "")) < 150 and name.get("given") and "family" in name:
                    found[work.get("language")].append(work)
        for language, name in ("zh", "chinese-titles"), ("ja", "jalc"):
            found[language] = list(
                records(self.corpora / "references/records" / f"{name}.jsonl.gz")
            )
        return found

    @cached_property
    def affiliations(self) -> list[str]:
        found = [text for each in (*self.articles, *self.headers) for text in each.affiliations]
        return [unwrapped(text) for text in found if 12 < len(text) < 220]

    @cached_property
    def works(self) -> list[dict]:
        files = (self.corpora / "references/records" / f"{name}.jsonl.gz" for name in _RECORDS)
        return [
            work
            for path in files
            for work in list(records(path))[:4000]
            if work.get("author")
            and work.get("container-title")
            and 15 < len(work.get("title", "")) < 150
            if all(name.get("family") and name.get("given") for name in work["author"])
            if str(work.get("issued", {}).get("date-parts", [[0]])[0][0]).startswith(("19", "20"))
            if max(json.dumps(work, ensure_ascii=False)) < "\u0250" and "<" not in work["title"]
        ]

    @cached_property
    def journals(self) -> list[str]:
        return sorted(
            {work["container-title"] for work in self.works if work["type"] == "article-journal"}
        )


_IN_BODY = (lines.HEADING, lines.PARAGRAPH, lines.CAPTION, lines.TABLE, lines.FORMULA)


def _body(root: ElementTree.Element) -> Iterator[Block]:
    for element in root.find("text"):
        for ref in element.iterfind(".//ref[@type='biblio']"):
            ref.text = cited("", [0])
        text = unwrapped(text_of(element))
        if element.tag == "head":
            opening = cues.opening_of(text)
            is_top = cues.CUES[opening.cue] in ("introduction", "main") or opening.form in (
                cues.DECIMAL,
                cues.ROMAN,
            )
            level = opening.number.count(".") + 1 if opening.form == cues.DECIMAL else 2 - is_top
            yield Block(lines.HEADING, text[opening.words :], str(min(level, 3)))
        elif element.tag in ("p", "item", "formula"):
            yield Block(lines.FORMULA if element.tag == "formula" else lines.PARAGRAPH, text)


def _header(name: str, root: ElementTree.Element) -> Article:
    """GROBID's header in its printed order. Its marks are raised, and its names split, by rule."""
    article, front = Article(name, linked=False), root.find("text/front")
    parts = [(None, front.text)]
    for outer in front:
        inner = list(outer) if outer.tag in ("byline", "docTitle") else [outer]
        parts += [*((each, "".join(each.itertext())) for each in inner), (None, outer.tail)]
    is_open = False
    for element, raw in parts:
        tag = "" if element is None else element.tag
        zone = _ZONES.get(tag, lines.FRONT)
        if not (text := re.sub(r" *\n\s*", "\n", re.sub(" +", " ", raw or "")).strip()):
            is_open &= "\n" not in (raw or "")
            continue
        last = article.blocks[-1] if article.blocks else Block("", "")
        text = _with_facts(article, tag, zone, text, last.zone)
        role = tag if element is None or tag != "note" else element.get("type", "")
        if is_open and {zone, last.zone} <= {lines.FRONT, lines.AFFILIATION} and zone != last.zone:
            # A line that has an affiliation and more is of the affiliation's zone.
            last.zone, last.text = lines.AFFILIATION, f"{last.text} {text}"
        elif is_open and zone == last.zone:
            last.text += " " + text
        else:
            article.blocks.append(Block(zone, text, role))
        is_open = not raw.rstrip(" ").endswith("\n")
    return article


def _with_facts(article: Article, tag: str, zone: str, text: str, last: str) -> str:
    if zone == lines.TITLE:
        article.title = text = unwrapped(text)
    elif zone == lines.ABSTRACT:
        text = re.sub(r"(?<=[A-Z]) (\d) (?=[A-Z])", marked(r"\1", LOWERED), unwrapped(text))
    elif zone == lines.KEYWORDS:
        opening = cues.opening_of(text)
        if cues.CUES[opening.cue] != "classes":
            article.keywords += filter(
                None, re.split(r" ?[,;·•] ", unwrapped(text[opening.end :]).strip(" .:"))
            )
    elif zone == lines.AUTHORS:
        for part in re.split(
            r"[,;&·•\n\x01]| and | AND ",
            _MARKS.sub("\x01", text.replace("\n", " " if "," in text else "\n")),
        ):
            if person := _PERSON.fullmatch(part := part.strip()):
                article.people.append(Person(person[1].strip(), person[2]))
            elif part and not _DEGREE.fullmatch(part):
                article.people.append(
                    Person("\u01c2", "\u01c2")
                )  # not found, so that the rest is unknown
        text = _MARKS.sub(lambda found: marked(found[1].replace(" ", ""), RAISED), text)
    elif tag == "address" and last == lines.AFFILIATION and article.affiliations:
        article.affiliations[-1] = f"{article.affiliations[-1]} {text}".strip(" ,.;")
    elif zone == lines.AFFILIATION:
        label = _LABEL.match(text)
        article.affiliations.append(text[label.end() :] if label else text)
        text = marked(label[1], RAISED) + text[label.end() :] if label else text
    return text
