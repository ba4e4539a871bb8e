"""The parts of a web page that are not its text: menus, controls, scripts and notices."""

import re
from typing import Any

# Not <head>: where no <body> ends it, libxml2 leaves the elements of HTML5 inside.
_NEVER_TEXT = frozenset(
    """annotation annotation-xml audio canvas datalist dialog iframe nav noscript object
    option rp rt script select style svg template textarea title video""".split()  # noqa: SIM905
)
_ROLES = (
    "navigation",
    "menu",
    "menubar",
    "search",
    "toolbar",
    "tablist",
    "doc-toc",
    "doc-backlink",
)
_NAMED_MENU = re.compile(
    r"(?<![a-z])(?:nav|navbar|navbox|navigation|menu|breadcrumbs?|toc|pagination|share|sidebar"
    r"|related|footer|header)(?![a-z])"
)
_NAMED_CONTROL = re.compile(
    r"cookie-?(?:banner|notice|consent|bar)|backlink|editsection|skip-?(?:link|to)|sr-only|visually-?hidden"
)
# What is hidden may be folded, for the reader to open. Within a paragraph, less than this is a tip.
_FOLDED = 200  # characters
_ENTRIES = ("li", "tr", "dt", "dd", "p")
_SECTIONS = ("div", "section", "article", "ol", "ul", "dl", "table", "tbody", "blockquote")
_LONGEST_NOTICE = 1_000


class Navigation:
    def __init__(self, root: Any) -> None:
        # Of each element: its visible characters, those in links, and the links within the site.
        self._counts: dict[Any, tuple[int, int, int]] = {}
        for element in reversed(list(root.iter("*"))):
            inner = [self._counts[x] for x in element.iterchildren("*") if x.tag not in _NEVER_TEXT]
            own = "".join([element.text or "", *(child.tail or "" for child in element)])
            size, linked, links = map(
                sum, zip((len("".join(own.split())), 0, 0), *inner, strict=True)
            )
            if element.tag == "a" and (address := element.get("href")) is not None:
                linked, links = size, links + (":" not in address[:8])
            self._counts[element] = size, linked, links
        self._has_main = bool(root.xpath("//main | //*[@role='main']"))

    def has(self, element: Any, style: dict[str, str]) -> bool:
        """Return whether this element, with all in it, is left out."""
        tag, (size, linked, links) = element.tag, self._counts[element]
        if tag in _NEVER_TEXT or element.get("role") in _ROLES:
            return True
        if tag == "button":  # but for the heading of a folded section
            return not (element.get("aria-expanded") and size > 3) and not any(
                True for _ in element.iterancestors("h1", "h2", "h3", "h4")
            )
        names = f"{element.get('class', '')} {element.get('id', '')}".lower()
        hidden = element.get("hidden") is not None or style.get("display") == "none"
        is_tip = hidden and size < _FOLDED and not _stands_alone(element)
        if is_tip or (size < _LONGEST_NOTICE and _NAMED_CONTROL.search(names)):
            return not re.fullmatch("h[1-6]", tag)
        if tag in ("html", "body", "main", "a", "span", "p", "li") or links < 2:
            return False
        # A list of links into the site is a menu, unless they are as long as titles are.
        if _NAMED_MENU.search(names):
            return linked > 0.6 * size
        return linked > 0.9 * size and links > 2 and linked < 25 * links

    def is_margin(self, element: Any) -> bool:
        """Return whether this is the site's own head or foot, around the page's text."""
        if element.get("role") in ("banner", "contentinfo"):
            return True
        if element.tag not in ("header", "footer") or not self._has_main:
            return False
        inside = element.xpath("ancestor::main | ancestor::article | ancestor::*[@role='main']")
        # A page that is one person's résumé has the name up there, as its only title.
        return not inside and element.find(".//h1") is None


def _stands_alone(element: Any) -> bool:
    """Whether this is an entry, or a block that is not part of one."""
    inside = next(element.iterancestors("li", "p"), None) is not None
    return element.tag in _ENTRIES or (element.tag in _SECTIONS and not inside)
