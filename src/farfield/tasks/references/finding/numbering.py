"""The numbers, keys and bullets that stand before references and notes."""

import re
import unicodedata
from typing import NamedTuple

from farfield.tasks.references.patterns import UPPER

_NUMBER = r"(?:\d{1,3}|[1-9]\d{3,4}(?<!1[5-9]\d\d)(?<!20\d\d))"  # but no year
_FORMS = {
    "bracketed": r"[\[［【〔] ?[A-Z]?\d{1,5} ?[\]］】〕][.:]?",
    "parenthesised": rf"[(（] ?{_NUMBER} ?[)）]\.?",
    "dotted": rf"S?{_NUMBER} ?[.．、][-)]?(?!\d\d|\d\.|\d )",
    "closed": rf"{_NUMBER}[)）\]:](?!\d)",
    "bare": rf"{_NUMBER}(?=\s+\S|$)",
    "glued": rf"{_NUMBER}(?={UPPER}[^\d ]|[‘“„«\u3040-\u9fff])",
    "circled": "[①-⑳]",
    "raised": "[⁰¹²³⁴-⁹]{1,4}",
    "key": r"\[(?=[^\]]{0,60}[^\W\d])[^\]]{1,60}\](?=\s*[^\s.,\[])",
    "bullet": r"[•●○◦▪■□‣·∙►➢✓・†‡\ue000-\uf8ff]|[-–—*+](?=\s)|\*{1,3}",
}
_MARKER = re.compile("|".join(f"(?P<{form}>{pattern})" for form, pattern in _FORMS.items()))
_DIGITS = re.compile(r"\d+")


class Marker(NamedTuple):
    """What a line seems to begin with. Whether it is so, the finder's labels tell."""

    form: str = ""
    text: str = ""
    number: int | None = None

    @property
    def label(self) -> str:
        """ "12" of "[12]"."""
        return re.sub(r"^\W+|(?<=[\w+])[^\w+]+$", "", unicodedata.normalize("NFKC", self.text))


_NONE = Marker()


def marker_of(text: str, raised: int = 0) -> Marker:
    """`raised` is the length of the superscript that the text begins with, if it does."""
    if 0 < raised <= 5:
        form, found = "raised", text[:raised]
    elif match := _MARKER.match(text):
        form, found = str(match.lastgroup), match[0]
    else:
        return _NONE
    digits = form != "key" and _DIGITS.search(unicodedata.normalize("NFKC", found))
    return Marker(form, found, int(digits[0]) if digits else None)
