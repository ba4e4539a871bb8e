"""Constraints in a TOML file: a table for each, whose keys are its arguments in Python."""

import inspect
import tomllib
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from farfield.constraints import agreement, anchor, consistency, fields  # noqa: F401
from farfield.constraints.base import TABLES, Constraint
from farfield.constraints.reentry import FittedReentry
from farfield.errors import FarfieldError, unknown


@dataclass(frozen=True)
class Rules:
    """A file's constraints: those to use as they are, and those with `fit = true`."""

    origin: str
    constraints: tuple[Constraint, ...]
    fit: tuple[Constraint, ...]

    def for_tagging(self) -> tuple[Constraint, ...]:
        if self.fit:
            raise FarfieldError(
                f"{self.origin}: a rule has fit = true, which needs labelled data. "
                "Give this file to train, or give the rule a strength in place of fit."
            )
        return self.constraints


def parse_rules(text: str, origin: str) -> Rules:
    try:
        tables = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise FarfieldError(f"{origin} is not valid TOML: {error}.") from error
    found: dict[bool, list[Constraint]] = {False: [], True: []}
    for table, entries in tables.items():
        if table not in TABLES:
            problem = unknown("kind of rule", table, TABLES)
            raise FarfieldError(f"{origin}: {problem} A rule begins with a line like [[reentry]].")
        for number, entry in enumerate(entries if isinstance(entries, list) else [entries], 1):
            try:
                fit, constraint = _constraint(table, entry)
            except FarfieldError as error:
                raise FarfieldError(f"{origin}, [[{table}]] number {number}: {error}") from error
            found[fit].append(constraint)
    if not any(found.values()):
        raise FarfieldError(f"{origin} holds no rules. A rule begins with a line like [[reentry]].")
    return Rules(origin, tuple(found[False]), tuple(found[True]))


def _constraint(table: str, entry: Any) -> tuple[bool, Constraint]:
    if not isinstance(entry, dict):
        raise FarfieldError(f"expected a table of keys and values, found {entry!r:.60}.")
    if not isinstance(fit := entry.get("fit", False), bool):
        raise FarfieldError(f"fit must be true or false, not {fit!r:.60}.")
    make: Callable[..., Any] = TABLES[table]
    if fit and table == "reentry" and "factors" not in entry:
        if "labels" in entry:
            entry["factors"] = 1.0
        else:
            make = FittedReentry
    parameters = inspect.signature(make).parameters
    keys = [name for name in parameters if not name.startswith("_")]
    if TABLES[table].fit is not Constraint.fit:
        keys.append("fit")
    for key in entry:
        if key not in keys:
            raise unknown("key", key, keys)
    entry.pop("fit", None)
    for name, parameter in parameters.items():
        if parameter.default is parameter.empty and name not in entry:
            raise FarfieldError(f"the key {name!r} is missing.")
    return fit, make(**entry)
