"""Every example in the README and the manual runs: Python blocks, and `$ farfield` lines."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(python|console)\n(.*?)^```", re.MULTILINE | re.DOTALL)


def program(page):
    """The page's examples in order, as one script."""
    lines = ["import subprocess"]
    for language, block in BLOCK.findall(page.read_text("utf-8")):
        if language == "python":
            lines.append(block)
            continue
        for command in re.findall(r"^\$ (farfield .*)", block.replace("\\\n", " "), re.MULTILINE):
            command = f'set -o pipefail; PATH="{Path(sys.executable).parent}:$PATH"; {command}'
            lines.append(f"subprocess.run(['bash', '-c', {command!r}], check=True)")
    return "\n".join(lines)


@pytest.mark.extras
@pytest.mark.parametrize(
    "page", [p for p in PAGES if BLOCK.search(p.read_text("utf-8"))], ids=lambda p: p.name
)
def test_the_examples_run(page, tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    (tmp_path / "page.py").write_text(program(page), "utf-8")
    done = subprocess.run([sys.executable, "page.py"], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    text = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", page.read_text("utf-8"))
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", text)
    assert [target for target in targets if not (page.parent / target).exists()] == []
