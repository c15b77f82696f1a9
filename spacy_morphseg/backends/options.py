"""A backend's options, from keywords, YAML or a stored model."""

import inspect
import math
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import fields
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

from ..errors import MorphsegError, unknown_name
from .base import Backend


def make_options(backend: type[Backend], values: Mapping[str, Any]) -> Any:
    known = {field.name: field for field in fields(backend.Options)}
    hints = get_type_hints(backend.Options)
    checked = dict(values)
    for name, value in values.items():
        if name not in known:
            raise unknown_name("option", name, known)
        if known[name].metadata.get("stored", True):
            try:
                checked[name] = _convert(value, hints[name])
            except ValueError:
                wanted = inspect.formatannotation(hints[name])
                raise MorphsegError(f"The option {name} must be {wanted}, not {value!r}.") from None
    return backend.Options(**checked)


def stored_options(options: Any) -> dict[str, Any]:
    stored = (field.name for field in fields(options) if field.metadata.get("stored", True))
    return {name: getattr(options, name) for name in stored}


def _convert(value: Any, hint: Any) -> Any:
    """`value` as the type `hint`, or a ValueError."""
    origin, arguments = get_origin(hint), get_args(hint)
    if hasattr(value, "item"):  # a numpy number
        value = value.item()
    if origin in (Union, UnionType):
        for argument in arguments:
            with suppress(ValueError):
                return _convert(value, argument)
    elif origin is Literal:
        if value in arguments:
            return arguments[arguments.index(value)]
    elif origin in (tuple, list):
        if isinstance(value, tuple | list):
            return origin(_convert(item, arguments[0]) for item in value)
    elif hint is float:
        # YAML reads 1e-3 as a string.
        if type(value) in (int, float, str) and math.isfinite(float(value)):
            return float(value)
    elif hint not in (int, bool, str, NoneType) or type(value) is hint:
        return value
    raise ValueError(value)
