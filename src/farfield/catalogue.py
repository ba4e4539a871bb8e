"""The modules that register the built-in constraints, models and tasks."""

from collections.abc import Callable
from functools import cache
from importlib import import_module
from pathlib import Path

_ROOT = Path(__file__).parent
# The quickest to import come first.
_REGISTERING = (
    "constraints/*.py",
    "constraints/*/__init__.py",
    "models/*.py",
    "training/*.py",
    "tasks/*.py",
    "tasks/*/**/recipe.py",
)
_NEEDS_AN_EXTRA = "spacy_component.py"


@cache
def _modules() -> list[str]:
    files = (file for pattern in _REGISTERING for file in sorted(_ROOT.glob(pattern)))
    paths = (file.relative_to(_ROOT.parent) for file in files if file.name != _NEEDS_AN_EXTRA)
    return [".".join(path.with_suffix("").parts).removesuffix(".__init__") for path in paths]


def import_until(found: Callable[[], bool]) -> None:
    """Import one after another, until what is looked for has been registered."""
    for module in _modules():
        if found():
            return
        import_module(module)
