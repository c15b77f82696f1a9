"""Counts as people write them: 1234, 1,234, 1 234,5 and 1.2e3."""

import math
import re
from collections.abc import Callable, Iterable

_NUMBER = re.compile(r"\+?\d{1,30}([.,'\u00a0\u202f ]\d{1,30}){0,9}([eE][-+]?\d{1,3})?%?")
_GROUPING = dict.fromkeys(map(ord, "'\u00a0\u202f %"))

CountReader = Callable[[str], float | None]


def is_number(text: str) -> bool:
    return _NUMBER.fullmatch(text) is not None


def count_reader(column: Iterable[str]) -> CountReader:
    """Reads the numbers of a column. Its other numbers tell whether 1,234 has a decimal mark."""
    numbers = (text.translate(_GROUPING) for text in column if is_number(text))
    decimal = next(filter(None, map(_decimal_mark, numbers)), None)

    def read(text: str) -> float | None:
        if not text.isdecimal():
            if not is_number(text):
                return None
            own = _decimal_mark(text.translate(_GROUPING)) or decimal
            kept = own if own and text.count(own) == 1 else None
            text = text.translate(_GROUPING | {ord(mark): "." if mark == kept else None for mark in ".,"})
        return float(text) if math.isfinite(float(text)) else None

    return read


def _decimal_mark(number: str) -> str | None:
    """The last . or , in `number`, if it cannot be a thousands separator."""
    mark = max(".,", key=number.rfind)
    whole, _, fraction = number.rpartition(mark)
    could_group = re.fullmatch(r"\+?[1-9]\d{0,2}", whole) and re.fullmatch(r"\d{3}", fraction)
    return mark if number.count(mark) == 1 and not could_group else None
