"""A table that runs over pages, as it would be printed on one."""

import re

_LONG = re.compile(
    r"(?s)(\\begin\{(?:longtable|xltabular|longtabu)\*?\})(.*?)"
    r"(?=\\end\{(?:longtable|xltabular|longtabu)\*?\}|\Z)"
)
_ENDED = re.compile(r"(?:\\\\|\\tabularnewline)(?>\s|\\[a-z]++|[{}])*+$")
_SIGN = re.compile(r"\\[\\%]|%.*|\\end(firsthead|head|foot|lastfoot)\b")


def with_each_head_once(source: str) -> str:
    """Return the source without the heads and feet that a longtable repeats on every page."""
    return _LONG.sub(lambda table: table[1] + _on_one_page(table[2]), source)


def _on_one_page(body: str) -> str:
    """The columns are declared in what comes first, whichever part that is."""
    parts, at = {}, 0
    for sign in _SIGN.finditer(body):
        if sign[1]:
            parts[sign[1]], at = body[at : sign.start()], sign.end()
    shown = {"firsthead" if "firsthead" in parts else "head", next(iter(parts), "")}
    foot = "lastfoot" if "lastfoot" in parts else "foot"
    rows = [*(text for name, text in parts.items() if name in shown), body[at:]]
    if foot in parts and foot not in shown:
        rows.append(parts[foot])
    # Each mark also ends a row.
    return "".join(x if _ENDED.search(x[-200:]) else x + "\\\\ " for x in rows[:-1]) + rows[-1]
