"""A small LaTeX project in a folder."""

from farfield.formats.opening import read_document

DATABASE = r"""@string{jtm = "Journal of Transport Memory"}
@book{tam, author = {Tam, Lei}, title = {Locks and weirs}, publisher = {Aire Press}, year = 2004}
@book{unused, author = {Vesk, O.}, title = {Nobody cites this}, year = 2011}
@article{okoro, author = {Okoro, Nia and van Dijk, Jo and others}, journal = jtm, year = 2016,
  title = {Tolls rose 5% with the tides}, volume = 31, pages = {512--527}, doi = {10.5555/a_1}}
"""
MADE = r"\begin{thebibliography}{1}\bibitem{tam} L. Tam. Locks. 2004.\end{thebibliography}"


def project(folder, body, preamble="", encoding="utf-8", **files):
    files["main_tex"] = rf"\documentclass{{article}}{preamble}\begin{{document}}{body}" + "\n"
    files["main_tex"] += r"\end{document}"
    for name, text in files.items():
        path = folder / ".".join(name.replace("__", "/").rsplit("_", 1))
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding)
    return folder / "main.tex"


def lines(path, **options):
    return list(filter(None, read_document(path, **options).text.split("\n")))
