"""Canonical forms: for each piece, the likeliest of the edits that the lexicon suggests."""

from collections.abc import Mapping, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from ..arrays import require, require_indices
from ..text.batch import Words, offsets_of
from .candidates import PROPOSERS, Candidates, Proposals, Sightings
from .edits import Edit
from .evidence import SURROUNDINGS, features_of
from .index import Index, rank_in, ranked_filter
from .outcomes import FORM, HEAD, STEM, Speller
from .pieces import Pieces
from .ranking import best_candidates, learn_weights

_FOLDS = 10
_MAX_WEIGHTS = 1 << 17
_LISTED_WORDS = (200_000, 40_000, 8_000)  # how many of a word list's first words reach each rank
_WORDS_AT_ONCE = 1024

ARRAYS = {
    "contexts": (np.uint32, 1),
    "proposed": (np.uint16, 1),
    "levels": (np.uint8, 1),
    "known_forms": (np.uint64, 1),
    "listed_words": (np.uint64, 1),
    "edit_weights": (np.int8, 1),
}


class FormModel(NamedTuple):
    speller: Speller
    proposals: Proposals
    known_forms: np.ndarray  # a filter of the lexicon's forms
    listed_words: np.ndarray  # a filter of the raw word list
    weights: np.ndarray

    @classmethod
    def fit(
        cls,
        pieces: Pieces,
        edit_ids: np.ndarray,
        edits: Sequence[Edit],
        word_counts: Mapping[str, float],
        seed: int,
    ) -> "FormModel":
        """Learn that each piece takes the edit numbered in `edit_ids`. Edit 0 is KEEP."""
        speller, sightings = Speller.of(edits), Sightings(PROPOSERS.keys(pieces), edit_ids, edits)
        truth = speller.outcomes(pieces, np.arange(len(edit_ids) + 1), edit_ids.astype(np.uint16))
        compound = np.flatnonzero(truth[HEAD] != truth[FORM])
        forms, form_ids = np.unique(np.append(truth[FORM], truth[HEAD, compound]), return_inverse=True)
        listed_words = _word_filter(word_counts)
        weights = np.zeros(min(1 << (4 * len(edit_ids)).bit_length(), _MAX_WEIGHTS), np.int8)

        def knowing(chosen: np.ndarray) -> FormModel:
            counts = np.bincount(form_ids[np.append(chosen, chosen[compound])], minlength=len(forms))
            known_forms = ranked_filter(forms, np.digitize(counts, [1, 2, 6]), bits_each=14)
            return cls(speller, sightings.proposals(chosen), known_forms, listed_words, weights)

        # The weights must judge new words, so each word is described by what the other folds know.
        folds = np.random.default_rng(seed).permutation(len(pieces.firsts) - 1) % _FOLDS
        features, sizes, right = [], [], []
        for fold in range(_FOLDS):
            model, held_out = (
                knowing(folds[pieces.word_numbers] != fold),
                pieces.take(np.flatnonzero(folds == fold)),
            )
            candidates, described = model._describe(held_out)
            features.append(described)
            sizes.append(np.diff(candidates.offsets))
            right.append(
                candidates.edits == np.repeat(edit_ids[folds[pieces.word_numbers] == fold], sizes[-1])
            )
        offsets = offsets_of(np.concatenate(sizes))
        is_right = np.concatenate(right)
        answers = np.maximum.reduceat(np.where(is_right, np.arange(len(is_right)), -1), offsets[:-1])
        weights[:] = learn_weights(np.concatenate(features), offsets, answers, len(weights), seed)
        return knowing(np.ones(len(edit_ids), np.bool_))

    def choose(self, pieces: Pieces) -> np.ndarray:
        """The number of each piece's edit."""
        chosen = [np.zeros(0, np.uint16)]
        for first in range(
            0, len(pieces.firsts) - 1, _WORDS_AT_ONCE
        ):  # so that the features stay in the cache
            words = np.arange(first, min(first + _WORDS_AT_ONCE, len(pieces.firsts) - 1))
            candidates, features = self._describe(pieces.take(words))
            chosen.append(candidates.edits[best_candidates(features, candidates.offsets, self.weights)])
        return np.concatenate(chosen)

    def _describe(self, pieces: Pieces) -> tuple[Candidates, np.ndarray]:
        candidates = self.proposals.candidates(PROPOSERS.keys(pieces))
        outcomes = self.speller.outcomes(pieces, candidates.offsets, candidates.edits)
        asked = (
            (self.known_forms, FORM),
            (self.known_forms, HEAD),
            (self.listed_words, HEAD),
            (self.listed_words, STEM),
        )
        ranks = np.stack([rank_in(members, outcomes[row]) for members, row in asked])
        return candidates, features_of(
            SURROUNDINGS.keys(pieces), candidates, outcomes, ranks, len(self.weights)
        )

    def arrays(self) -> dict[str, np.ndarray]:
        contexts, proposed, levels = self.proposals
        stored = contexts.keys, proposed, levels, self.known_forms, self.listed_words, self.weights
        return dict(zip(ARRAYS, stored, strict=True))

    @classmethod
    def from_arrays(cls, arrays: dict[str, np.ndarray], edits: Sequence[Edit]) -> "FormModel":
        contexts, proposed, levels, known_forms, listed_words, weights = (arrays[name] for name in ARRAYS)
        require(len(contexts) == len(proposed) == len(levels), "the labeler's tables differ in length")
        require_indices(proposed, len(edits), "proposed")
        require(len(known_forms) and len(listed_words) and len(weights), "a table of the labeler is empty")
        proposals = Proposals(Index.of(contexts), proposed, levels)
        return cls(Speller.of(edits), proposals, known_forms, listed_words, weights)


def _word_filter(word_counts: Mapping[str, float]) -> np.ndarray:
    words = Words.of(list(islice(word_counts, _LISTED_WORDS[0])))
    ranks = np.sum(np.arange(len(words))[:, None] < _LISTED_WORDS, axis=1)
    return ranked_filter(words.hashes(), ranks, bits_each=8)
