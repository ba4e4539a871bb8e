"""The real records, names and words that references are made up from."""

import gzip
import json
import re
import tomllib
from collections import Counter, defaultdict
from functools import cache
from pathlib import Path
from typing import Any

Record = dict[str, Any]

LANGUAGES = {"en": 54, "de": 14, "fr": 6, "es": 5, "pt": 5, "it": 3, "ru": 6, "zh": 6, "ja": 7}
UNSPACED = ("zh", "ja")
SCRIPTS = {"ru": "[а-я]", "zh": "[\u4e00-\u9fff]", "ja": "[\u3040-\u9fff]"}
_UNUSABLE = re.compile(r"[<>{}\\$^_~|\[\]@#*=\n]|https?:|\s\s|&\w+;")
STOCK = tomllib.loads(Path(__file__).with_name("stock.toml").read_text(encoding="utf-8"))
# Debian's package mecab-ipadic.
_JAPANESE = Path("/usr/share/mecab/dic/ipadic")
_ACRONYM = re.compile(r"[,(] ?([A-Z][A-Za-z/@-]*[A-Z])(?: (?:19|20|')\d\d|\))")


@cache
def read_records(corpora: Path) -> list[Record]:
    return [
        json.loads(line)
        for path in sorted((corpora / "data/references/records").glob("*.jsonl.gz"))
        for line in gzip.decompress(path.read_bytes()).splitlines()
    ]


def read_lexicon(corpora: Path, pattern: str) -> list[list[str]]:
    """Each entry of the lexicons that match, and its abbreviation if it has one."""
    return [
        line.split("\t")
        for path in sorted((corpora / "data/references/lexicons").glob(f"{pattern}.txt.gz"))
        for line in gzip.decompress(path.read_bytes()).decode().splitlines()
    ]


def japanese_words() -> dict[str, list[str]]:
    """Names and nouns in ideographs, and nouns in katakana. Common ones are listed three times."""
    found = defaultdict(list)
    for name in ("Noun.name", "Noun.org", "Noun.verbal", "Noun"):
        for line in (_JAPANESE / f"{name}.csv").read_text(encoding="euc-jp").splitlines():
            word, _, _, cost, _, _, kind, part, *_ = line.split(",")
            kana = bool(re.fullmatch("[ァ-ー]{3,9}", word))
            if kind == "人名" and part != "一般":
                shelf = (
                    "katakana-names" if kana else f"{'family' if part == '姓' else 'given'}-names"
                )
                wanted = kana or (len(word) < 4 and (part == "名" or min(word) > "\u3400"))
                found[shelf] += [word] * wanted * (1 + 2 * (int(cost) < 7000))
            elif kind == "組織":
                found["organisations"] += [word] * (len(word) > 3)
            elif kana or re.fullmatch("[一-鿿]{2}", word):
                found["loans" if kana else name] += [word] * (kana or int(cost) < 5600)
    return found


def script_of(text: str) -> str:
    if re.search("[\u3040-\u30ff]", text):
        return "ja"
    latin = "other" if re.search("[\u0370-\u1dff\uac00-\ud7af]", text) else "en"
    return next((name for name, letter in SCRIPTS.items() if re.search(letter, text)), latin)


def is_plain(name: Record) -> bool:
    family, given = name.get("family", ""), name.get("given", "")
    words = f"{family} {given}".split()
    sound = re.fullmatch(r"[^\W\d_][\w'’ -]*", family) and re.fullmatch(r"[\w .’'-]+", given)
    return (
        bool(sound)
        and len(words) < 6
        and not {"and", "et", "al", "al.", "of", "Author", "Anonymous"} & set(words)
    )


class Library:
    """The records and lexicons, shelved by language and by what they can serve as."""

    def __init__(self, corpora: Path) -> None:
        self.shelves: dict[tuple[str, str], list[Any]] = defaultdict(list)
        for record in read_records(corpora):
            self._shelve(record)
        for pattern in ("organisations", "universities", "cities", "newspapers", "conferences"):
            for entry in read_lexicon(corpora, pattern):
                if len(entry[0]) < 90:
                    self.shelves[script_of(entry[0]), pattern].append(entry)
        for part in ("given-names", "family-names"):
            for name, *_ in read_lexicon(corpora, part):
                self.shelves[script_of(name), part].append(name)
        for field in ("general", "chemistry", "mathematics", "humanities", "medline", "law"):
            entries = read_lexicon(corpora, f"journals-{field}")
            self.shelves["en", field] = [e for e in entries if not re.search(r"[(=;\[]| : ", e[0])]
        self.shelves["en", "reporters"] = read_lexicon(corpora, "law-reporters")
        for name, words in japanese_words().items():
            self.shelves["ja", name] = [[w] for w in words] if name == "organisations" else words
        chinese = set(STOCK["zh"]["romanised"].split("|"))
        people = self.shelves["en", "people"]
        self.shelves["en", "chinese"] = [name for name in people if name["family"] in chinese]
        self.shelves["en", "acronyms"] = acronyms(self.shelves["en", "paper-conference"])
        self.abbreviations = _abbreviations(read_lexicon(corpora, "journals-general"))

    def _shelve(self, record: Record) -> None:
        title = record.get("title", "").rstrip(". ")
        language = record.get("language") or "en"
        if not 3 < len(title) < 200 or _UNUSABLE.search(title) or language not in LANGUAGES:
            return
        if (language in SCRIPTS) != (script_of(title) != "en") or " ́" in title or "ś " in title:
            return
        record = record | {"title": title}
        if re.search(r"\d", record.get("publisher", "")):  # volumes and pages have strayed into it
            del record["publisher"]
        self.shelves[language, "titles"].append(title)
        if not any(_UNUSABLE.search(record.get(k, "")) for k in ("container-title", "publisher")):
            self.shelves[language, record["type"]].append(record)
        people = [*record.get("author", ()), *record.get("editor", ())]
        for name in people:
            if (
                is_plain(name) and (script_of(name["family"]) != "en") == (language in SCRIPTS)
            ) or (
                language in UNSPACED
                and re.fullmatch(r"[\u3040-\u9fff]{2,5}", name.get("literal", ""))
            ):
                self.shelves[language, "people"].append(name)
        for variable in ("URL", "DOI"):
            if re.fullmatch(r"[\w./:?=&%~()#-]{12,110}", record.get(variable, "")):
                self.shelves["en", variable].append(record[variable])


def acronyms(records: list[Record]) -> list[str]:
    """Those of the meetings at which these papers were given."""
    titles = (record.get("container-title", "") for record in records)
    return sorted({found for title in titles for found in _ACRONYM.findall(title)})


def _abbreviations(journals: list[list[str]]) -> dict[str, str]:
    """Each word's commonest short form in the names of journals."""
    counts = Counter(
        (word, short)
        for entry in journals
        for short in entry[-1].split()
        for word in entry[0].split()
        if short[2:].endswith(".") and word.startswith(short[:-1]) and len(word) > len(short)
    )
    return dict(pair for pair, _ in reversed(counts.most_common()))
