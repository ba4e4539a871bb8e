"""Real records, names and sentences, from which works and remarks are drawn."""

import gzip
import json
import random
import re
from collections import defaultdict
from pathlib import Path

from lxml import html

# Notes are a habit of law and the humanities, so the files of other fields are left out.
_RECORD_FILES = """aozora chinese-titles crossref evobib fingreylit glottolog langsci manubot ndl
    jalc nist rusdracor scielo style-examples"""
_PROSE_FILES = ("wikinews", "congress-press", "redocred", "wikitext2-test")
_HANDBOOK = {
    "de": "de-DE", "fr": "fr-FR", "it": "it-IT", "es": "es-ES", "pt": "pt-BR", "ru": "ru-RU",
    "zh": "zh-CN", "ja": "ja-JP",
}  # fmt: skip
# Commands, file names, and what is not yet translated.
_NO_PROSE = re.compile(r"[/_=@*]|\w\.\w|--|\b(?:the|is|and|of|to)\b|Debian")
_CJK = ("zh", "ja")
_BODIES = {
    "de": "Bundes|Deutsch|für|Stiftung|verband",
    "fr": r"\b(?:Ministère|Conseil|Agence|Institut national|française?)\b",
    "it": r"\b(?:Istituto|Ministero|Fondazione)\b",
    "es": r"\b(?:Ministerio|Fundación|Consejo)\b",
    "pt": r"\b(?:Ministério|Fundação|Conselho)\b",
    "ru": "^[А-Я]",
    "zh": "^[一-鿿]+$",
    "ja": "[ぁ-ヿ]",
    "en": r"\b(?:Office|Council|Commission|Department|Association|Institute of|Society|Agency)\b",
}
_NEWSPAPERS = {
    "en": "The Times|The Guardian|New York Times|N.Y. Times|Washington Post|The Economist|"
    "Financial Times|Wall St. J.|Daily Telegraph|BBC News|The Independent|Observer",
    "de": "Frankfurter Allgemeine Zeitung|FAZ|Süddeutsche Zeitung|Der Spiegel|Die Zeit|NZZ|"
    "Die Welt|Handelsblatt|Frankfurter Rundschau|Der Tagesspiegel|Spiegel Online|taz",
    "fr": "Le Monde|Le Figaro|Libération|Les Échos|L’Humanité|Le Temps|La Croix",
    "it": "Corriere della Sera|La Stampa|la Repubblica|Il Sole 24 Ore",
    "es": "El País|La Vanguardia|El Mundo|Clarín|La Jornada",
    "pt": "Folha de S.Paulo|O Globo|Público|Diário de Notícias",
    "ru": "Известия|Коммерсантъ|Российская газета|Ведомости",
    "zh": "人民日报|光明日报|法制日报|申报",
    "ja": "朝日新聞|読売新聞|日本経済新聞",
}
_GERMAN_SIGLA = """NJW JZ GRUR AcP ZUM MMR CR NVwZ DÖV DVBl AöR ZRP JuS NZA ZIP WM ZHR ZGR EuZW EuR
    K&R AfP DuD ZD NStZ ZStW StV FamRZ RabelsZ VersR BB DB KJ HZ GWU VfZ KZfSS PVS APuZ ZfS DVjs
    GG AfS ZfG JURA NZG WRP ZaöRV VerwArch ÖJZ JBl"""


def _lines(path: Path) -> list[str]:
    with gzip.open(path, "rt", encoding="utf-8") as file:
        return file.read().splitlines()


def _sentences(text: str) -> list[str]:
    found = re.split(r"(?<=[^\W\d]{4}\.)\s+(?=[^a-z])|(?<=。)|\n", text)
    return [each for each in found if 20 < len(each) < 260 and each.endswith((".", "。"))]


class Stock:
    """`pools[language, kind]` holds the values of one kind, such as "publisher" or "person"."""

    def __init__(self, corpora: Path) -> None:
        self.pools: defaultdict[tuple[str, str], list] = defaultdict(list)
        self._add_records(corpora / "data/references/records")
        self._add_lexicons(corpora / "data/references/lexicons")
        for name in _PROSE_FILES:
            path = corpora / f"data/entities/open-text/{name}.jsonl"
            for line in path.read_text(encoding="utf-8").split("\n")[:400]:
                text = json.loads(line)["text"] if line else ""
                self.pools["en", "sentence"] += _sentences(text)[:40]

    def add_handbook(self, folder: Path) -> None:
        """Sentences in the other languages, from the translations of one book."""
        for language, locale in _HANDBOOK.items():
            for page in sorted((folder / locale).glob("*.html")):
                for paragraph in html.parse(page).xpath('//div[@class="para"]'):
                    text = " ".join(paragraph.text_content().split())
                    self.pools[language, "sentence"] += [
                        each for each in _sentences(text) if not _NO_PROSE.search(each)
                    ]
            if not self.pools[language, "sentence"]:
                raise SystemExit(f"{folder / locale} is missing. Install debian-handbook.")

    def draw(self, rng: random.Random, language: str, kind: str):
        return rng.choice(self.pools[language, kind] or self.pools["en", kind])

    def _add_records(self, folder: Path) -> None:
        for name in _RECORD_FILES.split():
            for line in _lines(folder / f"{name}.jsonl.gz")[: 600 if name == "nist" else None]:
                record = json.loads(line)
                language, title = record.get("language"), record["title"].rstrip(". ")
                if not language or len(title) > 150 or re.search(r"[\[\]{}<>\\;]|\s\s|\n", title):
                    continue
                self.pools[language, "title"].append(title)
                self.pools[language, "person"] += [
                    person
                    for person in record.get("author", []) + record.get("editor", [])
                    if _is_person(person, language)
                ][:3]
                journal = record["type"] in ("article-journal", "article-magazine")
                container = "journal" if journal else "booktitle"
                for kind, variable in {
                    container: "container-title",
                    "institution" if record["type"] == "thesis" else "publisher": "publisher",
                    "place": "publisher-place",
                    "series": "collection-title",
                    "url": "URL",
                    "doi": "DOI",
                }.items():
                    if 1 < len(value := record.get(variable, "")) < 70 and "\n" not in value:
                        self.pools[language, kind].append(value)

    def _add_lexicons(self, folder: Path) -> None:
        def rows(name: str) -> list[list[str]]:
            return [line.split("\t") for line in _lines(folder / f"{name}.txt.gz")]

        def latin(name: str, column: int = 0) -> list[str]:
            found = (row[column] for row in rows(name))
            return [each for each in found if max(each) < "\u0250" and len(each) < 60]

        pools, bodies = self.pools, [row[0] for row in rows("organisations")]
        for language, cue in _BODIES.items():
            pools[language, "body"] = [b for b in bodies if len(b) < 60 and re.search(cue, b)]
            pools[language, "newspaper"] = _NEWSPAPERS[language].split("|")
        pools["en", "newspaper"] = pools["en", "newspaper"] * 300 + latin("newspapers")
        pools["en", "acronym"] = [each for each in latin("organisations", -1) if len(each) < 8]
        pools["en", "given"], pools["en", "family"] = latin("given-names"), latin("family-names")
        pools["en", "city"] = latin("cities")
        pools["en", "law_journal"] = latin("journals-law", -1) * 2 + latin("journals-law")
        pools["en", "journal"] += latin("journals-law") * 2 + latin("journals-humanities")
        pools["en", "reporter"] = latin("law-reporters", -1) + ["F.2d", "F.3d", "F. Supp."] * 200
        pools["en", "code"] = latin("law-codes", -1)
        sigla = [each for each in latin("journals-humanities", -1) if len(each) < 7]
        pools["en", "siglum"] = sigla + _GERMAN_SIGLA.split() * 25


def _is_person(person: dict, language: str) -> bool:
    if language in _CJK:
        name = person.get("literal") or person.get("family", "") + person.get("given", "")
        return bool(re.fullmatch("[ぁ-鿿]{2,5}", name))
    parts = person.get("family", ""), person.get("given", "")
    return all(re.fullmatch(r"[^\W\d_][\w .'’-]{0,22}", part) for part in parts)
