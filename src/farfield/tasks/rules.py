"""Reading a rules file."""

import os

from farfield.constraints.rules_file import Rules, parse_rules
from farfield.formats.files import read_text


def read_rules(path: str | os.PathLike[str]) -> Rules:
    """The constraints in a TOML file: `.constraints` to use as they are, and `.fit` to fit."""
    return parse_rules(read_text(path), os.fspath(path))
