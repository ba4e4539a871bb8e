"""A line as a string with one character for each word or mark, alike in every language.

"Okoro, N. (2004). The salt roads" is "W,I.(Y).Fww".

    W Word     w word      s short word     I initial     A ABC        C CAPITALS
    Y year     n number    N long number    u address     H, h a short or long run of ideographs
    k kana     ~ a long dash or a rule      = mathematics * bullet     ? anything else

The other letters stand for the word lists below. F and V are f and v with a capital.
"""

import re
from typing import NamedTuple

import numpy as np

from farfield._kernels.arrays import Ints, Longs, ints
from farfield.core.characters import CharacterTable, code_points
from farfield.core.vocabulary import KnownWords, Vocabulary, remembered

_WORDS = {
    "&": "and und et y e и och og",
    "f": "of the a an for on to with from by at as its their der die das dem des ein eine einer "
    "im zur zum für mit bei auf über als nach aus le la les un une à au aux pour sur dans par el "
    "los las una para por con o os em no na do il lo per nel nella della dell в на по для с о к из",
    "v": "we our is are was were be been has have had that this these those which will would "
    "should may might could can also however he she his her they it there such than not but if "
    "then when thus because each ist sind wird werden wurde wurden dass daß sich auch nicht "
    "er sie es hat "
    "noch wie diese dieser aber nur kann oder est sont nous qui que cette ce ne se pas plus mais "
    "elle être fue su más pero este esta puede são não é foi ser pode mas mais che è non si sono "
    "più anche questo ma essere не что как это также является может быть были который которые "
    "этом его их при но",
    "p": "van von de du da di del den dos ten ter",
    "i": "in en",
    "e": "al others др",
    "J": "journal press proc proceedings verlag publishers publishing university univ review rev "
    "conference conf symposium workshop thesis dissertation diss books zeitschrift revue revista "
    "rivista éditions editora editorial springer elsevier wiley routledge ieee acm trans "
    "transactions lett letters phys chem biol sci soc res med int acad natl nature science annals "
    "bulletin quarterly report tech preprint london york berlin paris oxford cambridge frankfurt "
    "münchen wiesbaden madrid roma milano журнал вестник спб изд",
    "E": "ed eds editor editors hrsg hg éd dir coord org cura ред edition edn aufl",
    "P": "pp pages page vol volume nr bd jg heft págs núm tome issue",
    "M": "jan feb mar apr jun jul aug sep sept oct nov dec january february march april june july "
    "august september october november december",
    "L": "doi url isbn issn arxiv pmid retrieved accessed available online visited zugriff "
    "abgerufen verfügbar consulté disponible disponível acesso обращения доступа crossref pubmed",
    "S": "see cf cfr vgl siehe voir véase vedi см ibid ibidem ebd ebenda ivi supra cit там",
    "D": "ders dies id idem eadem",
}
CLASS_OF = {word: kind for kind, words in _WORDS.items() for word in words.split()}

_MARKS = {mark: mark for mark in ".,;:()[]/&\t"} | {
    mark: kind
    for kind, marks in {
        ".": "。．?!…",
        ",": "，、",
        ";": "；",
        ":": "：",
        "(": "（",
        ")": "）",
        "[": "［【",
        "]": "］】",
        "-": "-‐‑–−\u00ad",
        '"': "\"'“”‘’„‚«»「」『』《》",
        "=": "=+<>×±≤≥∈→∑%{}|^",
        "*": "•●○◦▪■□‣·∙►*†",
        "~": "—―⸺⸻_",
        "P": "№",
    }.items()
    for mark in marks
}
# A token is an address, a run of characters of one of these kinds, or any other character.
_RUNS = (r"[\u3040-\u309f]", r"[\u30a0-\u9fff]", r"[^\W\d_]", r"\d", "[-–—―─_]", " ")
_SPACE, _OTHER = len(_RUNS), len(_RUNS) + 1
_KINDS = CharacterTable(
    lambda x: next((n for n, kind in enumerate(_RUNS, 1) if re.match(kind, x)), _OTHER), np.uint8
)
_ADDRESS = re.compile(
    r"(?:h(?<![^\W\d_\u3040-\u9fff].)ttps?:|w(?<![^\W\d_\u3040-\u9fff].)ww\.|1(?<!\d.)0\.\d{4,5}/)"
    r"\S*[^\s.,;)]"
)
# Of a whole paragraph, so many characters at each end are enough.
_HEAD, _TAIL = 220, 100


class Shaped(NamedTuple):
    """The tokens of some lines end to end, with a line break as a token after each line."""

    classes: bytes
    numbers: Ints  # among the known words
    known: KnownWords

    def words(self, tokens: Longs) -> list[str]:
        return self.known.words(self.numbers[tokens])


def shaped(lines: list[str]) -> Shaped:
    """Cut lines into tokens. An empty one gets a no-break space, whose word is a plain space."""
    kept = (x if len(x) <= _HEAD + _TAIL else f"{x[:_HEAD]} {x[-_TAIL:]}" for x in lines)
    codes = code_points(text := "".join([(line or "\xa0") + "\n" for line in kept]))
    kinds, edges = _KINDS.of(codes), np.ones(len(codes) + 1, bool)
    edges[1:-1] = (kinds[1:] != kinds[:-1]) | (kinds[1:] == _OTHER)
    for address in _ADDRESS.finditer(text):
        edges[address.start() + 1 : address.end()] = False
    bounds = ints(edges.nonzero()[0])
    tokens = (kinds.take(bounds[:-1]) != _SPACE).nonzero()[0]
    vocabulary = Vocabulary(len(tokens), len(codes))
    types = vocabulary.add(codes, bounds.take(tokens), bounds.take(tokens + 1))
    known, numbers = remembered(vocabulary)
    classes = known.column(_class_code, numbers, hashed=False).astype(np.uint8)
    return Shaped(classes.take(types).tobytes(), numbers.take(types), known)


def _class_code(token: str) -> int:
    return ord(token if token == "\n" else class_of(token))


def class_of(token: str) -> str:
    first = token[0]
    if first in "hw1" and len(token) > 4 and token.startswith(("http:", "https:", "www.", "10.")):
        return "u"
    if first.isdigit():
        year = len(token) == 4 and "1500" <= token < "2040"
        return "Y" if year else "n" if len(token) < 5 else "N"
    if not first.isalpha():
        return "~" if len(token) > 1 else _MARKS.get(token, "?")
    if "\u3040" <= first <= "\u9fff":
        return "k" if first < "\u30a0" else "H" if len(token) <= 4 else "h"
    if token.isupper() and len(token) <= 3:
        return "I" if len(token) == 1 else "L" if token in ("DOI", "URL") else "A"
    if kind := CLASS_OF.get(token.lower()):
        return kind.upper() if first.isupper() and kind in "fv" else kind
    if first.isupper():
        return "C" if token.isupper() else "W"
    return "s" if len(token) < 3 else "w"
