"""The tables of the features that only this task's models use."""

from farfield.core import registry
from farfield.features import views

FUNCTIONS = registry.FUNCTIONS.of("resume")
VIEWS = views.VIEWS.of("resume")
