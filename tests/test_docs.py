"""Every example in the README and the manual runs, and prints what the page shows.

That is the lines under a `$ farfield` command, and in Python the comments that follow a `print`
or end the block. `...` stands for anything.
"""

import doctest
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])
BLOCK = re.compile(r"^```(python|console)\n(.*?)^```", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)
PRINTED = re.compile(r"(?m)(?:print\(.*\n)((?:# .*\n)+)|((?:^# .*\n)+)\Z")
SEPARATOR = "<<< next example >>>"


def name_of(page):
    return page.relative_to(ROOT).as_posix()


def examples(page):
    """Each example of a page as Python, with a pattern of its output."""
    for language, block in BLOCK.findall(page.read_text("utf-8")):
        if language == "python":
            shown = "".join(map("".join, PRINTED.findall(block))).splitlines()
            yield block, "...".join(["", *(line[2:] for line in shown), ""])
            continue
        for command, shown in COMMAND.findall(block.replace("\\\n", " ")):
            if command.startswith("farfield "):
                line = f'set -o pipefail; PATH="{Path(sys.executable).parent}:$PATH"; {command}'
                yield f"subprocess.run(['bash', '-c', {line!r}], check=True)", shown or "..."


@pytest.mark.extras
@pytest.mark.parametrize("page", [p for p in PAGES if any(examples(p))], ids=name_of)
def test_the_examples_run(page, tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    sources, patterns = zip(*examples(page), strict=True)
    program = f"\nprint({SEPARATOR!r})\n".join(sources)
    (tmp_path / "page.py").write_text(f"import subprocess\n{program}", "utf-8")
    command = [sys.executable, "-u", "page.py"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
    for pattern, printed in zip(patterns, done.stdout.split(SEPARATOR), strict=True):
        assert doctest.OutputChecker().check_output(pattern, printed, flags), (pattern, printed)


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links_lead_somewhere(page):
    text = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", page.read_text("utf-8"))
    for name, heading in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)", text):
        target = page.parent / name if name else page
        assert target.exists(), name
        if heading:
            titles = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8"))
            assert heading in [re.sub(r"[^\w -]", "", t).lower().replace(" ", "-") for t in titles]


def test_the_index_lists_every_page():
    index = ROOT / "docs/README.md"
    listed = {index.parent / name for name in re.findall(r"\]\(([^)#]*)", index.read_text("utf-8"))}
    assert set(ROOT.glob("docs/**/*.md")) - listed == {index}
