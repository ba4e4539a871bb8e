"""The invented résumés, and what a JSON Resume says of each field that they are checked on."""

import tomllib
from itertools import zip_longest
from pathlib import Path

SAMPLES = Path(__file__).parents[1] / "tasks/resume/samples"
EXPECTED = tomllib.loads((SAMPLES / "expected.toml").read_text(encoding="utf-8"))

_COLUMNS = {
    "work": ("position", "name", "location", "startDate", "endDate", "highlights"),
    "education": ("studyType", "area", "institution", "startDate", "endDate"),
    "volunteer": ("position", "organization"),
}


def compare(name, resume):
    """(place, expected, found) for each field that either side has. A list is one field."""
    expected, basics = EXPECTED[name], resume.get("basics", {})
    flat = {**basics, **basics.get("location", {})}
    keys = "name", "label", "email", "phone", "city"
    rows = [(k, want, flat.get(k, "")) for k, want in zip(keys, expected["basics"], strict=True)]
    for section, columns in _COLUMNS.items():
        pairs = zip_longest(expected.get(section, []), resume.get(section, []))
        for number, (wanted, record) in enumerate(pairs):
            record = {**(record or {}), "highlights": len((record or {}).get("highlights", []))}
            for column, want in zip_longest(columns, wanted or [], fillvalue=""):
                rows.append((f"{section}[{number}].{column}", want, record.get(column, "")))
    lists = {
        "skills": [x for s in resume.get("skills", []) for x in s.get("keywords") or [s["name"]]],
        "languages": [x.get("language") for x in resume.get("languages", [])],
        "interests": [x["name"] for x in resume.get("interests", [])],
        "projects": [x.get("name") for x in resume.get("projects", [])],
        "profiles": sorted(x["url"] for x in basics.get("profiles", [])),
    }
    rows += [(section, expected.get(section, []), found) for section, found in lists.items()]
    return [row for row in rows if row[1] or row[2]]
