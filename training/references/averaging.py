"""The mean of CRFs that were continued from one model. It owes less to chance than each does."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain

import numpy as np

from farfield.features.templates import parse
from farfield.models.crf import Crf


def averaged(models: Sequence[Crf]) -> Crf:
    """They share their templates and tags. An attribute that one lacks has the weight 0 there."""
    encoders = [model.encoder for model in models]
    values = {
        view: tuple(dict.fromkeys(chain.from_iterable(each.values[view] for each in encoders)))
        for view in encoders[0].values
    }
    numbers = {view: {value: n for n, value in enumerate(own, 1)} for view, own in values.items()}
    renumbered = [
        {view: np.array([0, *map(numbers[view].get, own)]) for view, own in each.values.items()}
        for each in encoders
    ]
    entries, states = [], []
    for at, template in enumerate(encoders[0].templates):
        views = [view for view, _ in parse(template)]
        rows = [
            np.column_stack([new[view][each.entries[at][:, n]] for n, view in enumerate(views)])
            for each, new in zip(encoders, renumbered, strict=True)
        ]
        distinct, places = np.unique(np.concatenate(rows), axis=0, return_inverse=True)
        own = [x.weights.states[x.encoder.firsts[at] : x.encoder.firsts[at + 1]] for x in models]
        summed = np.zeros((len(distinct), len(models[0].names)), np.float32)
        np.add.at(summed, places.ravel(), np.concatenate(own))
        entries.append(distinct.astype(np.int32))
        states.append(summed / len(models))
    chains = {
        name: np.mean([getattr(model.weights, name) for model in models], axis=0)
        for name in ("transitions", "start", "end")
    }
    return Crf(
        models[0].names,
        replace(encoders[0], values=values, entries=tuple(entries)),
        replace(models[0].weights, states=np.concatenate(states), **chains),
    )
