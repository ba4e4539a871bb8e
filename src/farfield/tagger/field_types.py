"""Holding the values in a model file to the annotations of the fields that they fill."""

from collections.abc import Collection, Mapping
from dataclasses import is_dataclass
from functools import cache
from types import UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

import numpy as np
from numpy.typing import NDArray

_hints = cache(get_type_hints)


def check_fields(cls: type, values: Mapping[str, Any]) -> None:
    for name, value in values.items():
        if not _fits(value, _hints(cls)[name]):
            raise TypeError(f"{cls.__name__}.{name} holds a wrong kind of value")


def _fits(value: Any, hint: Any) -> bool:
    origin, arguments = get_origin(hint), get_args(hint)
    if origin in (Union, UnionType):
        return any(_fits(value, choice) for choice in arguments)
    if origin is Literal:
        return isinstance(value, str | int) and value in arguments
    if origin in (np.ndarray, NDArray):
        # NDArray[x] stays as it is from NumPy 2.5 on. Before, it becomes ndarray[shape, dtype[x]].
        [scalar] = arguments if origin is NDArray else get_args(arguments[1])
        return isinstance(value, np.ndarray) and np.issubdtype(value.dtype, scalar)
    if origin is tuple and ... not in arguments:
        whole = isinstance(value, tuple) and len(value) == len(arguments)
        return whole and all(map(_fits, value, arguments))
    if origin in (dict, Mapping):
        return isinstance(value, dict) and all(map(_all_fit, (value, value.values()), arguments))
    if origin is not None:
        return isinstance(value, tuple) and _all_fit(value, arguments[0])
    if getattr(hint, "_is_protocol", False):
        members = [name for name in dir(hint) if not name.startswith("_")]
        return is_dataclass(value) and all(name in dir(value) for name in members)
    return hint is Any or isinstance(value, int | float if hint is float else hint)


def _all_fit(values: Collection[Any], hint: Any) -> bool:
    if hint is str:
        return set(map(type, values)) <= {str}
    return all(_fits(value, hint) for value in values)
