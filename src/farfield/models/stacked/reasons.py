"""Why the style stage changed a run of tags: the one clue whose votes did most for the change."""

from collections.abc import Sequence

import numpy as np

from farfield._kernels.arrays import Floats, Ints, Longs
from farfield.constraints.base import Violation
from farfield.constraints.links import evidence_spans, first_and_last, numbered
from farfield.core.batch import Batch
from farfield.core.labels import TagSet
from farfield.core.lattice import Lattice, best_path, tags_of
from farfield.features.templates import parse
from farfield.features.views import spread
from farfield.models.stacked.votes import BOUNDARY, EVENTS, GENERAL, LABEL, STATISTICS, EventVotes

_VERBS = ("covers", "begins at", "ends at", "begins at")
_SHOWN = 40  # characters of a token, which may be a line, and of its neighbours


def vote_reasons(
    batch: Batch,
    cuts: Ints,
    lattice: Lattice,
    path: Ints,
    firsts: Ints,
    ends: Ints,
    events: Sequence[tuple[Sequence[str], Floats, EventVotes]],
) -> list[Violation]:
    """For each run, the votes that raised `path` most above the best path of `lattice`.

    `cuts` are where the voters begin. `events` has each type of event's clues, weights and votes.
    """
    tags, local = tags_of(lattice), best_path(lattice)
    run_of = np.full(len(batch), -1)
    for run, (first, end) in enumerate(zip(firsts.tolist(), ends.tolist(), strict=True)):
        run_of[first:end] = run
    # For each run: the largest gain, and its type of event, its clue and its event.
    most, choices = np.zeros(len(firsts)), np.full((len(firsts), 3), -1)
    befores, afters = _events_of(tags, local, batch), _events_of(tags, path, batch)
    for event, (_, weights, votes) in enumerate(events):
        before, after = (each[event, votes.tokens] == votes.labels for each in (befores, afters))
        changed = ((before != after) & (run_of[votes.tokens] >= 0)).nonzero()[0]
        if not len(changed) or not len(votes.keys):
            continue
        shares = (votes.statistics[:, changed] * weights[:, None])[len(GENERAL) :]
        gains = shares.reshape(-1, len(STATISTICS), len(changed)).sum(axis=1)
        gains *= np.where(after[changed], 1, -1)
        runs, best = run_of[votes.tokens[changed]], gains.max(axis=0)
        np.maximum.at(most, runs, best)
        won = (best > 0) & (best == most[runs])
        choices[runs[won], 0] = event
        choices[runs[won], 1:] = np.column_stack([gains.argmax(axis=0), changed])[won]

    reasons = ["the votes on the labels around it changed"] * len(firsts)
    voters = np.full((len(firsts), 2), -1)
    contexts = spread(np.arange(len(batch.contexts) - 1), batch.contexts)
    for event, clue in {(event, clue) for event, clue, _ in choices.tolist() if event >= 0}:
        clues, _, votes = events[event]
        runs = ((choices[:, 0] == event) & (choices[:, 1] == clue)).nonzero()[0]
        chosen = choices[runs, 2]
        tokens = votes.tokens[chosen]
        groups = numbered(votes.keys[clue] * 1_000_003 + contexts)
        voters[runs] = first_and_last(
            np.arange(len(batch)), groups[None], befores[event] + 1,
            groups[tokens], afters[event, tokens] + 1, len(tags.labels) + 1,
        )  # fmt: skip
        # No voter votes on itself.
        owners = cuts.searchsorted(np.column_stack([tokens, voters[runs]]), "right")
        voters[runs] = np.where(owners[:, 1:] == owners[:, :1], -1, voters[runs])
        for run, n, token in zip(runs.tolist(), chosen.tolist(), tokens.tolist(), strict=True):
            share = f"{votes.votes[clue][n]:.0f} of the {votes.alike[clue][n]:.0f}"
            label = "a span" if event == BOUNDARY else tags.labels[votes.labels[n]]
            reasons[run] = (
                f"elsewhere, {label} {_VERBS[event]} {share} tokens "
                f"like {_in_words(clues[clue], token, batch, tags, local)}"
            )
    evidence = evidence_spans(batch, tags, local, voters, firsts, ends)
    return [Violation(reason, None, spans) for reason, spans in zip(reasons, evidence, strict=True)]


def _events_of(tags: TagSet, path: Ints, batch: Batch) -> Longs:
    """(4, T): the label of each kind of event at each token, or -1."""
    firsts, ends, label_ids = tags.spans(path, batch.offsets)
    events = np.full((len(EVENTS), len(path)), -1)
    events[0], events[1, firsts], events[2, ends - 1] = tags.label_ids[path], label_ids, label_ids
    events[BOUNDARY, firsts] = 0
    return events


def _in_words(clue: str, token: int, batch: Batch, tags: TagSet, path: Ints) -> str:
    """What a clue sees at a token: the token in brackets among its neighbours, and their labels."""
    sequence = int(batch.offsets.searchsorted(token, "right"))
    low, high = batch.offsets[sequence - 1 : sequence + 1].tolist()
    seen, labels = [token], ""
    for view, offset in parse(clue):
        side = "after" if offset < 0 else "before"
        if not low <= token + offset < high:
            labels = " at the start" if offset < 0 else " at the end"
        elif view == LABEL:
            labels = f" {side} {(*tags.labels, 'no label')[tags.label_ids[path[token + offset]]]}"
        else:
            seen.append(token + offset)
    start, end, text = batch.starts[token], batch.ends[token], batch.text
    before, after = text[batch.starts[min(seen)] : start], text[end : batch.ends[max(seen)]]
    shown = f"{before[-_SHOWN:]}[{text[start:end][:_SHOWN]}]{after[:_SHOWN]}"
    return f"{shown!r}{labels}"
