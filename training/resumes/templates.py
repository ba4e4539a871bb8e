"""Invented people in other people's templates: RenderCV, JSON Resume themes and LaTeX classes.

Each typesetter takes JSON Resume with some extra keys, and writes NAME.pdf for each NAME.json.
"""

import json
import re
import subprocess
from pathlib import Path

import stock
from invent import Inventor

HERE = Path(__file__).parent
# How many people are set in each.
TRAINED = {
    "rendercv-ember": 25, "rendercv-engineeringclassic": 25, "rendercv-engineeringresumes": 25,
    "rendercv-ink": 25, "rendercv-moderncv": 25, "rendercv-sb2nov": 25, "theme-even": 25,
    "theme-flat": 25, "theme-elegant": 25, "theme-kendall": 15, "theme-macchiato": 15,
    "theme-stackoverflow": 15, "latex-moderncv": 25, "latex-europasscv": 25, "latex-europecv": 15,
}  # fmt: skip
HELD_OUT = (
    "rendercv-classic", "rendercv-harvard", "rendercv-opal", "theme-class", "theme-modern",
    "theme-simple-red", "theme-rnord", "theme-latte", "theme-direct", "theme-papirus",
)  # fmt: skip


def person(dice: Inventor) -> dict:
    """JSON Resume. `headings` names the sections, for templates that leave that to the writer."""
    name, year, places = dice.person(), dice.randint(2012, 2025), dice.one("state", "region")

    def dates(start: int, length: int, ended: bool = True) -> dict[str, str]:
        first, last = (f"{y}-{dice.randint(1, 12):02}" for y in (start, start + length))
        return {"startDate": first, **({"endDate": last} if ended else {})}

    def lines(make, low: int, high: int) -> list[str]:
        return [text.replace("\t", ", ") for text in dice.several(make, low, high)]

    def some(make, share: float) -> list[dict]:
        return dice.several(make, 1, 3) if dice.chance(share) else []

    work = [
        {
            "name": dice.employer(),
            "position": dice.title(),
            "location": dice.place(places),
            **dates(year - 3 * n - 2, 2, n > 0 or dice.chance(0.3)),
            "summary": f"{dice.duty()}." * dice.chance(0.3),
            "highlights": lines(dice.duty, 0, 4),
        }
        for n in range(dice.randint(2, 5))
    ]
    # Older themes know an employer by this key.
    work = [job | {"company": job["name"]} for job in work]
    education = [
        {
            "institution": dice.school(),
            "studyType": dice.one(dice.degree(), dice.one("BS", "MS", "PhD", "BA", "MSc")),
            "area": dice.subject(),
            "location": dice.place(places),
            **dates(year - 18 - 4 * n, 3),
            "notes": [note.replace("\t", ", ") for note in dice.study_notes() if dice.chance(0.3)],
        }
        for n in range(dice.randint(1, 2))
    ]
    return {
        "basics": {
            "name": name,
            "label": dice.title() * dice.chance(0.6),
            "email": re.sub(r"[^\w.@-]", "", dice.email(name), flags=re.ASCII),
            "phone": f"+1 {dice.one(212, 415, 503, 617)} 555 01{dice.randint(10, 99)}",
            "summary": " ".join(lines(dice.pitch, 1, 3)) * dice.chance(0.7),
            "location": {"city": dice.town(), "region": dice.region(places)},
            "profiles": [],
        },
        "work": work,
        "education": education,
        "projects": some(
            lambda: {
                "name": dice.project(),
                **dates(year - 2, 1),
                "highlights": lines(dice.duty, 1, 2),
            },
            0.4,
        ),
        "publications": some(
            lambda: {
                "name": dice.paper(),
                "publisher": dice.venue(),
                "releaseDate": dates(year - dice.randint(0, 9), 0)["startDate"],
                "authors": lines(dice.person, 1, 4),
            },
            0.4,
        ),
        "awards": some(lambda: {"title": lines(dice.award, 1, 1)[0]}, 0.3),
        "skills": [
            {"name": group, "keywords": lines(dice.skill, 2, 6)}
            for group in dice.sample(stock.SKILL_GROUPS, dice.randint(1, 3))
        ],
        "headings": {section: dice.heading(section) for section in dice.language.headings},
        "language": dice.code,
        "education first": dice.chance(0.4),
        "variant": dice.randint(0, 99),
    }


def typeset(template: str, sources: list[Path], tools: Path) -> None:
    """`tools` holds RenderCV's environment in rendercv/, and the themes in node_modules/."""
    family, _, name = template.partition("-")
    if family == "rendercv":
        python = tools / "rendercv/bin/python"
        subprocess.run([python, HERE / "set_rendercv.py", name, *sources], check=True)
    elif family == "theme":
        _print_themes(name, sources, tools)
    else:
        for source in sources:
            text = _LATEX[name](json.loads(source.read_text(encoding="utf-8")))
            source.with_suffix(".tex").write_text(text, encoding="utf-8")
            command = ["pdflatex", "-interaction=batchmode", "-no-shell-escape", source.stem]
            subprocess.run(command, cwd=source.parent, capture_output=True, check=False)


_RENDER_THEME = """
const fs = require("fs"), [name, ...files] = process.argv.slice(1);
import(name).then(async (theme) => {
  for (const file of files) {
    const html = await (theme.render || theme.default.render)(JSON.parse(fs.readFileSync(file)));
    fs.writeFileSync(file.replace(/json$/, "html"), html);
  }
});
"""


def _print_themes(name: str, sources: list[Path], tools: Path) -> None:
    from playwright.sync_api import sync_playwright

    script = ["node", "-e", _RENDER_THEME, f"jsonresume-theme-{name}", *sources]
    subprocess.run(script, cwd=tools, check=True, stdout=subprocess.DEVNULL)
    bootstrap = (tools / "node_modules/bootstrap/dist/css/bootstrap.min.css").read_text()
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path="/usr/bin/chromium")
        page = browser.new_context(offline=True, java_script_enabled=False).new_page()
        page.route("**/*", lambda route: route.abort())
        for source in sources:
            html = source.with_suffix(".html").read_text(encoding="utf-8")
            html = re.sub(
                r"<link[^>]*bootstrap.min[^>]*>", lambda _: f"<style>{bootstrap}</style>", html
            )
            page.set_content(re.sub(r"<link[^>]*>|@import url\([^)]*\);?", "", html))
            margins = dict.fromkeys(("top", "bottom", "left", "right"), "1cm")
            page.pdf(path=source.with_suffix(".pdf"), format="A4", margin=margins)


def _tex(text: str) -> str:
    return re.sub(r"([&%$#_])", r"\\\1", text).replace("[", "(").replace("]", ")")


def _period(entry: dict, resume: dict) -> str:
    language = Inventor(0, resume["language"]).language

    def written(date: str) -> str:
        year, month = date.split("-")
        names = (language.short_months, language.months, None)[resume["variant"] % 3]
        return f"{names[int(month) - 1]} {year}" if names else f"{month}/{year}"

    end = written(entry["endDate"]) if "endDate" in entry else language.now[0]
    return written(entry["startDate"]) + (" -- ", "--")[resume["variant"] % 2] + end


def _latex(resume: dict, preamble: str, opening: str, closing: str = "", **forms: str) -> str:
    """Fill in one class's forms, in which <name> stands for a value."""

    def fill(form: str, **values: str) -> str:
        return re.sub(r"<(\w+)>", lambda found: values[found[1]], form) + "\n"

    def entry(form: str, record: dict, items: list[str]) -> str:
        listed = "".join(f"\\item {_tex(item)}\n" for item in items)
        body = _tex(record.get("summary", "")) + fill(forms["items"], items=listed) * bool(items)
        values = {key: _tex(text) for key, text in record.items() if isinstance(text, str)}
        return fill(forms[form], **values, dates=_period(record, resume), body=body.strip())

    basics = {key: _tex(x) for key, x in resume["basics"].items() if isinstance(x, str)}
    basics["place"] = _tex(", ".join(resume["basics"]["location"].values()))
    basics["given"], _, basics["family"] = basics["name"].rpartition(" ")
    sections = {
        "summary": [fill(forms["line"], name="", text=basics["summary"])] * bool(basics["summary"]),
        "experience": [entry("job", job, job["highlights"]) for job in resume["work"]],
        "education": [entry("study", study, study["notes"]) for study in resume["education"]],
        "skills": [
            fill(forms["line"], name=_tex(group["name"]), text=_tex(", ".join(group["keywords"])))
            for group in resume["skills"]
        ],
    }
    main = ["experience", "education"][:: -1 if resume["education first"] else 1]
    body = "".join(
        fill(forms["section"], name=_tex(resume["headings"][name]), body="".join(sections[name]))
        for name in ("summary", *main, "skills")
        if sections[name]
    )
    start = fill(f"{preamble}\n\\begin{{document}}\n{opening}", **basics)
    return f"{start}{body}{closing}\n\\end{{document}}\n"


_FONTS = r"\usepackage[T1]{fontenc}\usepackage{lmodern}"
_ITEMIZE = r"\begin{itemize}<items>\end{itemize}"


def _moderncv(resume: dict) -> str:
    style = ("classic", "banking", "casual", "oldstyle", "classic")[resume["variant"] % 5]
    return _latex(
        resume,
        rf"\documentclass[11pt,a4paper,sans]{{moderncv}}"
        rf"\moderncvstyle[nosymbols]{{{style}}}{_FONTS}"
        r"\usepackage[scale=0.8]{geometry}\name{<given>}{<family>}\address{<place>}{}{}"
        r"\phone[mobile]{<phone>}\email{<email>}"
        + r"\title{<label>}"
        * bool(resume["basics"]["label"]),
        r"\makecvtitle",
        section=r"\section{<name>}<body>",
        job=r"\cventry{<dates>}{<position>}{<name>}{<location>}{}{<body>}",
        study=r"\cventry{<dates>}{<studyType> in <area>}{<institution>}{<location>}{}{<body>}",
        line=r"\cvitem{<name>}{<text>}",
        items=_ITEMIZE,
    )


def _europasscv(resume: dict) -> str:
    return _latex(
        resume,
        r"\documentclass[english,a4paper,nologo]{europasscv}"
        r"\ecvname{<name>}\ecvaddress{<place>}\ecvmobile{<phone>}\ecvemail{<email>}",
        r"\begin{europasscv}\ecvpersonalinfo",
        r"\end{europasscv}",
        section=r"\ecvsection{<name>}<body>",
        job=r"\ecvtitle{<dates>}{<position>}\ecvitem{}{<name>\newline <location>}"
        r"\ecvitem{}{<body>}",
        study=r"\ecvtitle{<dates>}{<studyType>, <area>}\ecvitem{}{<institution>, <location>}"
        r"\ecvitem{}{<body>}",
        line=r"\ecvblueitem{<name>}{<text>}",
        items=r"\begin{ecvitemize}<items>\end{ecvitemize}",
    )


def _europecv(resume: dict) -> str:
    return _latex(
        resume,
        r"\documentclass[english,a4paper,nologo,notitle]{europecv}"
        rf"\usepackage{{graphicx}}{_FONTS}"
        r"\usepackage[margin=1.5cm]{geometry}\usepackage[english]{babel}"
        r"\ecvname{<name>}\ecvaddress{<place>}\ecvtelephone{<phone>}\ecvemail{<email>}",
        r"\begin{europecv}\ecvpersonalinfo",
        r"\end{europecv}",
        section=r"\ecvsection{<name>}<body>",
        job=r"\ecvitem{Dates}{<dates>}\ecvitem{Position held}{<position>}"
        r"\ecvitem{Employer}{<name>, <location>}\ecvitem[8pt]{Main activities}{<body>}",
        study=r"\ecvitem{Dates}{<dates>}\ecvitem{Qualification}{<studyType> in <area>}"
        r"\ecvitem[8pt]{Organisation}{<institution>, <location>}",
        line=r"\ecvitem{<name>}{<text>}",
        items=_ITEMIZE,
    )


_LATEX = {"moderncv": _moderncv, "europasscv": _europasscv, "europecv": _europecv}
