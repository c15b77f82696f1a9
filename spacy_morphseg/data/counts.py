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
    """Reads the numbers of a column. The whole column decides whether . or , is its decimal mark."""
    numbers = [text.translate(_GROUPING) for text in column if is_number(text)]
    marked = [text for text in numbers if not text.isdecimal()]
    decimal = next((mark for mark in ".," if any(_is_decimal_mark(mark, text) for text in marked)), None)
    if decimal is None and len(marked) == len(numbers) and all(text.count(".") == 1 for text in marked):
        decimal = "."  # 1.234 in every row: both readings give the same proportions
    plain = _GROUPING | {ord(mark): "." if mark == decimal else None for mark in ".,"}

    def read(text: str) -> float | None:
        digits = text if text.isdecimal() else text.translate(plain) if is_number(text) else ""
        return float(digits) if digits and digits.count(".") < 2 and math.isfinite(float(digits)) else None

    return read


def _is_decimal_mark(mark: str, number: str) -> bool:
    """Whether the last mark in `number` is `mark`, and cannot be a thousands separator."""
    whole, found, fraction = number.rpartition(mark)
    if not found or mark in whole or "." in fraction or "," in fraction:
        return False
    return not (re.fullmatch(r"\+?[1-9]\d{0,2}", whole) and re.fullmatch(r"\d{3}", fraction))
