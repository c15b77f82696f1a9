"""Where a batch of tokens is cut: by the backend, then by the rules about text, then by lookup."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from ..compiled import kernel
from ..text.batch import Cuts, Words, hash_spans, offsets_of
from ..text.layout import FORCED, FREE, SHOWN
from ..text.reading import Reading
from .lookup import EXACT, Lookup
from .parts import Model


class Decoding:
    """The arrays here run along the code points of the tokens as they were given."""

    def __init__(self, model: Model, tokens: Sequence[str]) -> None:
        self.model = model
        self.reading = reading = Reading(tokens, model.alphabet)
        self.shown = reading.stretches(SHOWN)
        size = len(reading.tokens.codes)
        # The length of the listed word that a letter lies in, or 0.
        self._listed = np.zeros(size, np.int32)
        # Whether a listed word decides on the cut in front of a letter, as it does on all but its first.
        self.given = np.zeros(size, np.bool_)
        # On the first letter of a listed piece: its label, counting through the lexicon's and the overrides'.
        self.listed_labels = np.full(size, -1, np.int32)
        self._look_up(model.lexicon, 0)
        self._look_up(model.overrides, len(model.lexicon.labels))

    def cuts(self) -> Cuts:
        words, rows = self.shown.words, np.flatnonzero(self.undecided)
        cuts, letters = np.zeros(len(words.codes), np.bool_), words.letters_of(rows)
        if len(rows):
            cuts[letters] = self.model.backend.cut(
                Words(words.codes[letters], offsets_of(words.lengths[rows]))
            )
        return self.apply_rules(cuts)

    def cuts_with_confidence(self) -> tuple[Cuts, np.ndarray | None]:
        words = self.shown.words
        # The backend is asked even about nothing, because only its answer tells whether it has confidences.
        asked = words if len(words) else words.of(["a"])
        cuts, confidences = self.model.backend.cut_with_confidence(asked)
        cuts = self.apply_rules(cuts[: len(words.codes)])
        if confidences is None:
            return cuts, None
        return cuts, self.token_products(confidences[: len(words)])

    def boundary_probabilities(self) -> np.ndarray:
        words = self.shown.words
        probabilities = self.model.backend.boundary_probabilities(words) if len(words) else None
        return self.cuts().astype(np.float64) if probabilities is None else self.apply_rules(probabilities)

    def apply_rules(self, predicted: np.ndarray) -> np.ndarray:
        """The backend's cuts, or their probabilities, wherever no rule and no listed word has a say."""
        reading = self.reading
        folded = np.zeros(len(reading.roles), predicted.dtype)
        folded[self.shown.places] = predicted
        folded[self.shown.starts] = 0
        folded = np.maximum(folded * reading.having(FREE), reading.having(FORCED))
        cuts = np.zeros(len(self.given), predicted.dtype)
        cuts[reading.origins[:-1]] = folded
        np.copyto(cuts, self.listed_labels >= 0, where=self.given)
        return cuts

    @cached_property
    def owners(self) -> np.ndarray:
        """For each word that the backend sees, its token."""
        return self.reading.folded.word_at(self.shown.starts)

    @cached_property
    def undecided(self) -> np.ndarray:
        """For each word that the backend sees, whether it has a gap that no listed word decides."""
        return _have_open_gaps(self.shown.starts, self.shown.words.lengths, self.reading.origins, self.given)

    def token_products(self, probabilities: np.ndarray) -> np.ndarray:
        products = np.ones(len(self.reading.tokens))
        np.multiply.at(
            products, self.owners[self.undecided], probabilities[self.undecided].astype(np.float64)
        )
        return products

    @cached_property
    def _candidates(self) -> tuple[np.ndarray, ...]:
        """What may be listed: every token, then the words inside tokens. Spans and keys, folded and exact."""
        tokens, folded, origins = self.reading.tokens, self.reading.folded, self.reading.origins
        owners, part_starts, part_ends = self.reading.parts.T
        folded_starts = np.concatenate([folded.starts[:-1], part_starts])
        folded_ends = np.concatenate([folded.starts[1:], part_ends])
        starts = np.concatenate([tokens.starts[:-1], origins[part_starts]])
        ends = np.concatenate([tokens.starts[1:], np.minimum(origins[part_ends], tokens.starts[owners + 1])])
        folded_keys = hash_spans(folded.codes, folded_starts, folded_ends)
        exact_keys = hash_spans(tokens.codes, starts, ends) ^ EXACT
        return starts, ends, exact_keys, folded_starts, folded_ends, folded_keys

    def _look_up(self, table: Lookup, first_label: int) -> None:
        if not len(table):
            return
        starts, ends, exact_keys, folded_starts, folded_ends, folded_keys = self._candidates
        exact_rows, folded_rows = table.find(exact_keys), table.find(folded_keys)
        _write_rows(
            (starts, ends, exact_rows),
            (folded_starts, folded_ends, folded_rows),
            self.reading.origins,
            (table.first_pieces, table.piece_starts, table.piece_labels),
            first_label,
            (self._listed, self.given, self.listed_labels),
        )


@kernel
def _have_open_gaps(
    starts: np.ndarray, lengths: np.ndarray, origins: np.ndarray, given: np.ndarray
) -> np.ndarray:
    answers = np.zeros(len(starts), np.bool_)
    for word in range(len(starts)):
        for letter in range(starts[word] + 1, starts[word] + lengths[word]):
            if not given[origins[letter]]:
                answers[word] = True
                break
    return answers


@kernel
def _write_rows(
    exact: tuple,
    folded: tuple,
    origins: np.ndarray,
    table: tuple,
    first_label: int,
    marks: tuple,
) -> None:
    """Mark the pieces of each span that has a row, unless it lies inside a longer listed word."""
    starts, ends, exact_rows = exact
    folded_starts, folded_ends, folded_rows = folded
    first_pieces, piece_starts, piece_labels = table
    listed, given, listed_labels = marks
    for span in range(len(starts)):
        start, end, is_exact = starts[span], ends[span], exact_rows[span] >= 0
        row = exact_rows[span] if is_exact else folded_rows[span]
        if row < 0 or start == end or listed[start] > end - start:
            continue
        for at in range(start, end):
            listed[at], given[at], listed_labels[at] = end - start, at > start, -1
        for piece in range(first_pieces[row], first_pieces[row + 1]):
            at = start + piece_starts[piece]
            if not is_exact and piece_starts[piece] > 0:
                letter = folded_starts[span] + piece_starts[piece]
                at = origins[letter] if letter < folded_ends[span] else end
            if at < end:
                listed_labels[at] = first_label + piece_labels[piece]
