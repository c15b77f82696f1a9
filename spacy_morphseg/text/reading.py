"""A batch of tokens as a model reads it: folded, with a way back to every offset."""

import unicodedata
from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache, partial
from itertools import chain
from typing import NamedTuple

import numpy as np

from ..compiled import kernel
from .alphabet import Alphabet, may_cluster
from .batch import CodeTable, Words, encode, offsets_of, places_in
from .composing import compose, is_composed
from .folding import MAX_WORD_LENGTH, fold_case
from .layout import PLAIN, Layout, lay_out
from .shapes import by_shape

_NOT_PLAIN = 1


class Stretches(NamedTuple):
    """Some stretches of a folded batch, as a batch of their own."""

    words: Words
    starts: np.ndarray  # where each one starts in the folded batch
    places: np.ndarray | slice  # where each of their letters is in it


class Reading:
    """`folded` has a word for each token. Each of its letters has a role, and an origin in `tokens.codes`."""

    def __init__(self, tokens: Sequence[str], alphabet: Alphabet) -> None:
        self.alphabet = alphabet
        self.tokens = Words.of(tokens)
        # Most tokens are plain letters, for which `lay_out` comes down to a table.
        codes = _plain_letters(alphabet).look_up(self.tokens.codes)
        special = self.tokens.lengths > MAX_WORD_LENGTH
        special[self.tokens.word_at(np.flatnonzero(codes == _NOT_PLAIN))] = True
        self.folded = Words(codes, self.tokens.starts)
        self.origins = np.arange(len(codes) + 1)
        self._special = np.flatnonzero(special)
        self._composed: list[str] = []
        if len(self._special):
            self._composed = self._compose(self._special, [tokens[row] for row in self._special.tolist()])
            folded = fold_case("".join(self._composed), alphabet.language)
            self.folded.codes[self.folded.letters_of(self._special)] = encode(folded)

    def _compose(self, rows: np.ndarray, texts: list[str]) -> list[str]:
        """The composed `texts`. Where that changes any, room is made for them and their origins are noted."""
        marks = self.alphabet.marks
        if self.tokens.lengths[rows].max() <= MAX_WORD_LENGTH and is_composed(" ".join(texts), marks):
            return texts
        changed = {
            at: compose(text, marks)
            for at, text in enumerate(texts)
            if len(text) > MAX_WORD_LENGTH or not is_composed(text, marks)
        }
        moved, token_starts = rows[list(changed)], self.tokens.starts[:-1]
        lengths = self.tokens.lengths.copy()
        lengths[moved] = [len(composed) for composed, _ in changed.values()]
        self.origins = np.append(places_in(token_starts, token_starts + lengths), len(self.tokens.codes))
        self.folded = Words(self.folded.codes.take(self.origins[:-1], mode="clip"), offsets_of(lengths))
        within = np.fromiter(chain.from_iterable(origins for _, origins in changed.values()), np.int64)
        self.origins[self.folded.letters_of(moved)] = np.repeat(token_starts[moved], lengths[moved]) + within
        return [changed[at][0] if at in changed else text for at, text in enumerate(texts)]

    @cached_property
    def _layouts(self) -> list[Layout]:
        return _quick_lay_out(self.alphabet)(self._composed) if self._composed else []

    @cached_property
    def roles(self) -> np.ndarray:
        roles = np.full(len(self.folded.codes), PLAIN, np.uint8)
        if self._layouts:
            special_roles = b"".join([layout.roles for layout in self._layouts])
            roles[self.folded.letters_of(self._special)] = np.frombuffer(special_roles, np.uint8)
        return roles

    @cached_property
    def parts(self) -> np.ndarray:
        """A row for each part of a token that may be listed: its token, its start and its end in `folded`."""
        parts = [layout.parts for layout in self._layouts]
        owners = np.repeat(self._special, np.fromiter(map(len, parts), np.int64))
        spans = np.fromiter(chain.from_iterable(chain.from_iterable(parts)), np.int64).reshape(-1, 2)
        return np.column_stack([owners, spans + self.folded.starts[owners, None]])

    def having(self, role: int) -> np.ndarray:
        return (self.roles & role) != 0

    def stretches(self, role: int) -> Stretches:
        """The longest stretches of tokens in which every letter has this role."""
        inside = self.having(role)
        if inside.all() and self.folded.lengths.all():
            return Stretches(self.folded, self.folded.starts[:-1], slice(None))
        starts, lengths = _runs(inside, self.folded.starts)
        return Stretches(
            Words(self.folded.codes[inside], offsets_of(lengths)), starts, np.flatnonzero(inside)
        )

    def fold_offsets(self, offsets: np.ndarray) -> np.ndarray:
        """For offsets in `tokens.codes`, the first folded letter that stands at or after each."""
        return np.searchsorted(self.origins, offsets)


@lru_cache(maxsize=32)
def _quick_lay_out(alphabet: Alphabet) -> Callable[[Sequence[str]], list[Layout]]:
    return by_shape(partial(lay_out, alphabet=alphabet), alphabet)


@lru_cache(maxsize=32)
def _plain_letters(alphabet: Alphabet) -> CodeTable:
    def fold_if_plain(letter: str) -> int:
        lowered = fold_case(letter, alphabet.language)
        stable = unicodedata.is_normalized("NFC", letter) and not may_cluster(letter)
        plain = stable and alphabet.knows_script(letter) and alphabet.knows_script(lowered)
        return ord(lowered) if plain else _NOT_PLAIN

    return CodeTable(fold_if_plain)


@kernel
def _runs(inside: np.ndarray, word_starts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The start and the length of each run of True that lies within one word."""
    starts = np.empty(len(inside), np.int64)
    lengths = np.zeros(len(inside), np.int64)
    count = 0
    for word in range(len(word_starts) - 1):
        for at in range(word_starts[word], word_starts[word + 1]):
            if inside[at]:
                if at == word_starts[word] or not inside[at - 1]:
                    starts[count] = at
                    count += 1
                lengths[count - 1] += 1
    return starts[:count], lengths[:count]
