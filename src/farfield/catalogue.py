"""Importing this registers every built-in constraint, model and task."""

from importlib import import_module
from pathlib import Path

_ROOT = Path(__file__).parent
_REGISTERING = (
    "constraints/*.py",
    "constraints/*/__init__.py",
    "models/*.py",
    "training/*.py",
    "tasks/*.py",
    "tasks/*/**/recipe.py",
)
_NEEDS_AN_EXTRA = "spacy_component.py"

for _pattern in _REGISTERING:
    for _file in sorted(_ROOT.glob(_pattern)):
        _parts = _file.relative_to(_ROOT.parent).with_suffix("").parts
        if _file.name != _NEEDS_AN_EXTRA:
            import_module(".".join(_parts).removesuffix(".__init__"))
