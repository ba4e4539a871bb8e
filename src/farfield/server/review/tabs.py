"""A pipeline's stages in groups, each of which a person corrects on one text."""

from dataclasses import dataclass, replace

from farfield.pipeline.anchors import layer_of
from farfield.pipeline.classifying import Classifying
from farfield.pipeline.linking import Linking
from farfield.pipeline.parts import LAYER, WHOLE, Part
from farfield.pipeline.pipeline import Pipeline
from farfield.pipeline.stage import Stage
from farfield.tasks.served import SERVED


@dataclass(frozen=True)
class Tab:
    """The stages that run on some `parts` or inside their spans, named after the first.

    A stage that links has a tab to itself, which shows its `layer` of the whole document.
    """

    name: str
    parts: tuple[Part, ...] = (WHOLE,)
    steps: tuple[Stage, ...] = ()
    layer: str = ""
    title: str = ""
    about: str = ""

    def local(self, step: Stage, label: str) -> str:
        """Return a step's label as the tab shows it."""
        prefixes = (part.prefix + self.layer for part in self.parts)
        label = step.part.prefix + label
        return next(label.removeprefix(x) for x in prefixes if label.startswith(x))

    @property
    def labels(self) -> list[str]:
        """Those of its spans, which are no classes."""
        found = (self.local(step, label) for step in self.steps for label in step.labels)
        return [label for label in dict.fromkeys(found) if not layer_of(label)]

    @property
    def classes(self) -> dict[str, tuple[str, ...]]:
        """The classes to choose from, by the layer of each stage that classifies."""
        own = (step for step in self.steps if isinstance(step, Classifying))
        return {self.local(step, step.layer): step.offered for step in own}


def tabs_of(pipeline: Pipeline | None) -> list[Tab]:
    """Return the tabs: that of the main stage, those that have a title, and the others."""
    if pipeline is None:
        return [Tab("spans")]
    names, tabs = dict[Part, str](), dict[str, Tab]()
    for step in pipeline.steps:
        if isinstance(step, Linking):
            tabs[step.name] = Tab(step.name, steps=(step,), layer=step.name + LAYER)
            continue
        part = _outermost(pipeline, step.part)
        # Stages that run again on another part share the tab of their first run.
        tab = tabs.get(name := names.setdefault(part, step.name), Tab(name, ()))
        tabs[name] = Tab(name, tuple(dict.fromkeys((*tab.parts, part))), (*tab.steps, step))
    titles = SERVED[pipeline.task].tabs if pipeline.task in SERVED else {}
    titled = [replace(tabs.pop(x), title=a, about=b) for x, (a, b) in titles.items() if x in tabs]
    return sorted((*titled, *tabs.values()), key=lambda tab: pipeline.main_stage not in tab.steps)


def _outermost(pipeline: Pipeline, part: Part) -> Part:
    """The part that is not inside the spans of another stage."""
    if not part.prefix.endswith("/"):
        return part
    label = part.prefix.removesuffix("/")
    outer = (s.part for s in pipeline.steps if label in (s.part.prefix + x for x in s.labels))
    return _outermost(pipeline, next(outer, WHOLE))
