"""A bounded cache in front of a function that works a batch at a time."""

from collections.abc import Callable, Sequence
from itertools import compress, islice, repeat
from operator import is_, length_hint
from typing import Any, Generic, TypeVar

from .errors import MorphsegError

Key = TypeVar("Key")
Value = TypeVar("Value")

DEFAULT_CACHE_SIZE = 100_000

# Longer keys are rare and would void the bound on memory.
_MAX_KEY_LENGTH = 64


class BatchCache(Generic[Key, Value]):
    """Starts afresh when full: frequent words return at once, and a hit costs one dict lookup.

    Threads share it without a lock, as a full dict is replaced and never emptied.
    """

    def __init__(self, size: int) -> None:
        if not isinstance(size, int) or size < 0:
            raise MorphsegError(f"cache_size must be a whole number, 0 or more, not {size!r}.")
        self.size = size
        self._known: dict[Key, Value] = {}

    def __len__(self) -> int:
        return len(self._known)

    def __reduce__(self) -> tuple[type, tuple[int]]:
        return BatchCache, (self.size,)

    def get(self, keys: Sequence[Key], compute: Callable[[Sequence[Key]], list[Value]]) -> list[Value]:
        if not self.size:
            return compute(keys)
        known = self._known
        try:
            return list(map(known.__getitem__, keys))
        except KeyError:
            found: list[Any] = list(map(known.get, keys))
        missing = list(dict.fromkeys(compress(keys, map(is_, found, repeat(None)))))
        values = compute(missing)
        computed = dict(zip(missing, values, strict=True))
        self._remember(computed)
        return values if len(missing) == len(keys) else list(map(computed.get, keys, found))

    def _remember(self, computed: dict[Key, Value]) -> None:
        if len(self._known) + len(computed) > self.size:
            self._known = {}
        are_short = (length_hint(key) <= _MAX_KEY_LENGTH for key in computed)
        self._known.update(islice(compress(computed.items(), are_short), self.size))
