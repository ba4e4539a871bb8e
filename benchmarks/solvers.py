"""What each search procedure adds: the same problems, with one of them switched off at a time.

python benchmarks/solvers.py [exact] [local]

The problems are random, since real documents seldom get past the first procedure.
"""

import sys
import time
from contextlib import nullcontext
from unittest.mock import patch

import numpy as np
from common import table

import farfield as ff
from farfield._kernels.passes import UNPROVEN
from farfield.decoding.exact import relaxation
from farfield.decoding.exact import search as exact_search
from farfield.decoding.local import search as local_search

TAGS = ["O", "B-a", "I-a", "B-b", "I-b"]


def outcome(problems):
    """Each problem's best labelling, or None, and the processor time for all."""
    start, found = time.process_time(), []
    for problem in problems:
        try:
            found.append(ff.decode(*problem))
        except ff.FarfieldError:
            found.append(None)
    return found, time.process_time() - start


def rows(title, problems, switches):
    outcome(problems[:4])  # loads the kernels
    full = None
    for name, switch in {"none": nullcontext(), **switches}.items():
        with switch:
            found, seconds = outcome(problems)
        full = full or (found, seconds)
        both = [(a.score, b.score) for a, b in zip(found, full[0], strict=True) if a and b]
        worse = sum(score < best - 1e-6 for score, best in both)
        proven = sum(each.exact for each in found if each)
        yield title, name, found.count(None), worse, proven, f"{seconds / full[1]:.1f}"


def once_each(count, labels, length, rules, least=0):
    random, names = np.random.default_rng(0), [f"label{k}" for k in range(labels)]
    return [
        (
            ff.Lattice(random.normal(size=(length, labels)), np.eye(labels), names),
            [ff.Reentry(name, 0, min_entries=least) for name in names[:rules]],
        )
        for _ in range(count)
    ]


def nearly_legal(count, labels, length):
    """Sections in order, each interrupted now and then: many broken rules, but no hard choice."""
    problems = once_each(count, labels, length, labels)
    for lattice, _ in problems:
        lattice.scores += 3 * np.repeat(np.eye(labels), length // labels, axis=0)
    return problems


def exact():
    def no_expansion(*arguments):
        arguments[-1][:] = UNPROVEN

    def unproven(*arguments):
        return -np.inf, UNPROVEN

    def plain(lattice, tables, path, rounds):
        return np.array([counter.multiplier for counter in tables.each])

    switch = {"expansion": patch.object(exact_search, "expand", no_expansion)}
    yield from rows("200 with 3 rules", once_each(200, 8, 80, 3), switch)
    switch = {"pruned search": patch.object(exact_search, "pruned_search", unproven)}
    yield from rows("10 long ones with 12 rules", nearly_legal(10, 12, 6000), switch)
    switches = {
        "multipliers": patch.object(relaxation, "_multipliers", plain),
        "beams for a legal path": patch.object(relaxation, "_find_legal_path", lambda *_: None),
    }
    yield from rows("4 with 30 required labels", once_each(4, 30, 300, 30, least=1), switches)


def documents(count, length, constraints):
    random, problems = np.random.default_rng(0), []
    for _ in range(count):
        document = ff.Document.from_tokens([str(n) for n in random.integers(12, size=length)])
        scores = random.normal(0, 2, (length, len(TAGS))) + np.array([5, 0, 0, 0, 0])
        lattice = ff.Lattice(scores, random.normal(0, 0.5, (len(TAGS),) * 2), TAGS)
        problems.append((lattice, constraints, document))
    return problems


def local():
    def off(owner, name, result=None):
        return patch.object(owner, name, lambda *_: result)

    def fields(theta):
        return [
            ff.SameValue("a", theta=theta),
            ff.Order("a", "b", "number@1", theta=theta),
            ff.DistinctValues("b", at_most=2, theta=theta),
        ]

    climber = local_search.HillClimber
    switches = {
        "hill climbing": off(climber, "climb"),
        "its moves of groups": off(local_search, "group_moves", ()),
        "its greedy pass": off(climber, "_keep_each_that_pays"),
    }
    soft = [*fields(0.05), ff.LastWord("b", theta=0.05)]
    yield from rows("30 of 100 tokens, soft", documents(30, 100, soft), switches)
    switches = {
        "its sets of edits": off(climber, "_try_sets", False),
        "banning and decoding again": off(local_search, "_ban_and_decode"),
    }
    yield from rows("12 of 200 tokens, hard", documents(12, 200, fields(0)), switches)
    switch = {"ranked paths": off(local_search, "_try_ranked_paths", False)}
    yield from rows("30 of 12 tokens, hard", documents(30, 12, fields(0)), switch)
    switch = {"its own search": off(ff.Consistency, "search")}
    yield from rows("20 under Consistency", documents(20, 100, [ff.Consistency(0.2)]), switch)


if __name__ == "__main__":
    for part in exact, local:
        if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
            table(["Problems", "Switched off", "Failed", "Worse", "Proven", "Time"], part())
