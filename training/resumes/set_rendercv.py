"""Typeset people in the environment of RenderCV: python set_rendercv.py THEME FILE.json..."""

import json
import sys
from pathlib import Path

from rendercv.renderer.pdf_png import get_package_path, get_typst_compiler
from rendercv.renderer.templater.templater import render_full_template
from rendercv.schema.rendercv_model_builder import build_rendercv_dictionary_and_model

LOCALES = {"en": "english", "de": "german", "fr": "french", "es": "spanish"}


def dated(record: dict) -> dict:
    return {"start_date": record["startDate"], "end_date": record.get("endDate", "present")}


def source(resume: dict, theme: str) -> dict:
    basics = resume["basics"]
    sections = {
        "summary": [basics["summary"]] * bool(basics["summary"]),
        "experience": [
            {"company": job["name"], "position": job["position"], "location": job["location"]}
            | {"summary": job["summary"] or None, "highlights": job["highlights"], **dated(job)}
            for job in resume["work"]
        ],
        "education": [
            {"institution": x["institution"], "area": x["area"], "degree": x["studyType"]}
            | {"location": x["location"], "highlights": x["notes"], **dated(x)}
            for x in resume["education"]
        ],
        "projects": [
            {"name": x["name"], "highlights": x["highlights"], **dated(x)}
            for x in resume["projects"]
        ],
        "publications": [
            {"title": x["name"], "authors": x["authors"], "journal": x["publisher"]}
            | {"date": x["releaseDate"]}
            for x in resume["publications"]
        ],
        "accomplishments": [{"bullet": award["title"]} for award in resume["awards"]],
        "skills": [
            {"label": group["name"], "details": ", ".join(group["keywords"])}
            for group in resume["skills"]
        ],
    }
    order = list(sections)
    order[1:3] = order[2:0:-1] if resume["education first"] else order[1:3]
    return {
        "cv": {
            "name": basics["name"],
            "headline": basics["label"] or None,
            "location": ", ".join(basics["location"].values()),
            "email": basics["email"],
            "phone": basics["phone"],
            "sections": {resume["headings"][x]: sections[x] for x in order if sections[x]},
        },
        "design": {"theme": theme},
        "locale": {"language": LOCALES[resume["language"]]},
        "settings": {"current_date": "2026-01-15"},
    }


def main(theme: str, *files: str) -> None:
    # Typst would download the package that names icons. One icon of the same font stands for all.
    library = next(get_package_path().glob("preview/rendercv/*/lib.typ"))
    icon = (
        '#let fa-icon(name, size: 1em) = text(font: "Font Awesome 7 Free", size: size, "\\u{f0e0}")'
    )
    library.write_text("\n".join([icon, *library.read_text().splitlines()[1:]]))
    for path in map(Path, files):
        given = json.dumps(source(json.loads(path.read_text()), theme), ensure_ascii=False)
        try:
            model = build_rendercv_dictionary_and_model(given)[1]
            path.with_suffix(".typ").write_text(render_full_template(model, "typst"))
            compiler = get_typst_compiler(None, path.parent)
            compiler.compile(input=path.with_suffix(".typ"), output=path.with_suffix(".pdf"))
        except Exception as error:  # An invented value that RenderCV refuses costs one résumé.
            print(f"{path.name}: {error!r:.200}", file=sys.stderr)


if __name__ == "__main__":
    main(*sys.argv[1:])
