"""One numbered list under a heading, in each format. What stands between asterisks is italic."""

import io
import json
import re
import zipfile
from html import escape
from textwrap import wrap


def _italic(text, form):
    return re.sub(r"\*(.*?)\*", lambda found: form.replace("…", found[1]), text)


def _numbered(entries):
    return [f"{number}. {entry}" for number, entry in enumerate(entries, 1)]


def text(entries):
    return "\n\n".join(["References", *_numbered(entries)]).replace("*", "")


def html(entries):
    links = ' [<a href="https://example.org/1">Google Scholar</a>] [<a href="/2">CrossRef</a>]'
    items = "".join(f"<li>{_italic(escape(x), '<i>…</i>')}{links}\n" for x in entries)
    menu = '<nav><a href="/">Home</a></nav>'
    return f"<!DOCTYPE html><title>A page</title>{menu}<main><h2>References</h2><ol>{items}</ol>"


def markdown(entries):
    """As marker writes it."""
    link = r" [\[CrossRef\]](https://example.org/1)"
    items = (
        f'- <span id="page-1-{at}"></span>{escape(x, False)}{link}\n'
        for at, x in enumerate(_numbered(entries))
    )
    return "## **References**\n\n" + "".join(items)


def latex(entries):
    plain = (x.replace("&", r"\&").replace("ü", r"{\"u}").replace("–", "--") for x in entries)
    items = "".join(r"\item " + _italic(x, r"\emph{…}") + "\n" for x in plain)
    body = r"\section*{References}\begin{enumerate}" + items + r"\end{enumerate}"
    return r"\documentclass{article}\begin{document}" + body + r"\end{document}"


def rtf(entries):
    items = "".join(
        rf"\pard\ls1{{\listtext {at}.\tab}}" + _italic(x, r"{\i …}") + r"\par "
        for at, x in enumerate(entries, 1)
    )
    body = re.sub("[^ -~]", lambda found: rf"\u{ord(found[0])}?", items)
    return r"{\rtf1\ansi{\fonttbl{\f0 Times;}}\pard\outlinelevel0 References\par" + body + "}"


def flat_odt(body, styles=""):
    prefixes = ("office", "text", "style", "fo", "table", "draw", "xlink")
    names = " ".join(f'xmlns:{prefix}="urn:{prefix}"' for prefix in prefixes)
    return f"""<office:document {names}><office:automatic-styles>
        <style:style style:name="I" style:family="text">
        <style:text-properties fo:font-style="italic"/></style:style>
        <text:list-style style:name="L"><text:list-level-style-number text:level="1"
        style:num-format="1" style:num-suffix="."/></text:list-style></office:automatic-styles>
        {styles}<office:body><office:text>{body}</office:text></office:body></office:document>"""


def zipped(members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def odt(entries):
    marked = (_italic(escape(x), '<text:span text:style-name="I">…</text:span>') for x in entries)
    items = "".join(f"<text:list-item><text:p>{x}</text:p></text:list-item>" for x in marked)
    body = f'<text:h>References</text:h><text:list text:style-name="L">{items}</text:list>'
    kind = "application/vnd.oasis.opendocument.text"
    return zipped({"mimetype": kind, "content.xml": flat_odt(body)})


def _boxes(entries):
    """Each line's words, with their boxes on a page of 1,000 by 1,400."""
    plain = (x.replace("*", "") for x in _numbered(entries))
    lines = ["References", *(line for x in plain for line in wrap(x, 70, subsequent_indent="   "))]
    for row, line in enumerate(lines):
        top, words = 200 + 22 * row, re.finditer(r"\S+", line)
        yield [(x[0], 100 + 8 * x.start(), top, 100 + 8 * x.end(), top + 16) for x in words]


def hocr(entries):
    word = "<span class='ocrx_word' title='bbox {} {} {} {}; x_wconf 95'>{}</span>"
    lines = (" ".join(word.format(*box, escape(x)) for x, *box in row) for row in _boxes(entries))
    body = "".join(f"<span class='ocr_line'>{line}</span>" for line in lines)
    return f"<html><body><div class='ocr_page' title='bbox 0 0 1000 1400'>{body}</div></html>"


def alto(entries):
    word = '<String CONTENT="{}" HPOS="{}" VPOS="{}" WIDTH="{}" HEIGHT="16"/><SP/>'
    lines = (
        "".join(word.format(escape(x), left, top, right - left) for x, left, top, right, _ in row)
        for row in _boxes(entries)
    )
    body = "".join(f"<TextLine>{line}</TextLine>" for line in lines)
    page = f'<Page WIDTH="1000" HEIGHT="1400"><TextBlock>{body}</TextBlock></Page>'
    return f'<alto xmlns="http://www.loc.gov/standards/alto/ns-v4#"><Layout>{page}</Layout></alto>'


def boxes(entries):
    words = [word for row in _boxes(entries) for word in row]
    return json.dumps({"words": [x[0] for x in words], "bboxes": [x[1:] for x in words]})


BY_SUFFIX = {".html": html, ".md": markdown, ".tex": latex, ".rtf": rtf, ".odt": odt}
BY_SUFFIX |= {".hocr": hocr, ".xml": alto, ".json": boxes}
