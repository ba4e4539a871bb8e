"""Pieces of regular expressions that finding and items share."""

_ALPHABETS = "".join(map(chr, [*range(0x41, 0x530), *range(0x1E00, 0x1F00)]))
UPPER = f"[{''.join(filter(str.isupper, _ALPHABETS))}]"
YEAR = r"(?<!\d)(?:1[4-9]|20)\d\d(?!\d)"
# What stands for the authors of the reference before. TeX draws its dash as a rule, which
# leaves only the comma behind it.
DITTO = (
    r"(?:[-‐‑–—―─_⸺⸻]{2,}+|[—–―⸺⸻]|[-_](?=[.,:]| ?\(?\d{4})|^(?=[,.] )"
    r"|(?:[Dd]ers|[Dd]ies|Id|Ead)\.|(?:Idem|Eadem|IDEM)\b)"
)
UNDATED = (
    r"(?i:\bn\. ?d\b|\bo\. ?J\b|\bs\. ?[dfa]\.|no date|in press|forthcoming|submitted|to appear"
    r"|unpublished|in prep\w*|im Druck|im Erscheinen|sous presse|à paraître|en prensa)"
)
OTHERS = (
    r"(?:\bet\.?|&|\band|\be) ?al(?:ii|\.|\b)|\band (?:\d+ )?(?:others|colleagues|co-?authors)\b"
    r"|\bu\. ?a\.|\bet (?:coll\.|autres)|\by (?:otros|cols?\.)|\be (?:outros|altri|cols?\.)"
    r"|\be\.a\.|\[?\bи др\.?\]?|\[et al\.\]|等|ほか|他"
)
