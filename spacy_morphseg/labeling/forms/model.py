"""The form model: how it is learned, asked and stored."""

from collections.abc import Mapping, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from ...arrays import require, require_indices
from ...text.batch import Words, offsets_of
from ..edits import Edit
from ..index import Index, rank_in, ranked_filter
from ..pieces import Pieces
from .candidates import Candidates, Proposals, Sightings
from .evidence import SURROUNDINGS, features_of
from .outcomes import FORM, HEAD, STEM, Speller
from .ranking import best_candidates, learn_weights

_FOLDS = 10
_MAX_TRAINING_WORDS = 100_000  # for the weights; all words count for the tables
_MAX_WEIGHTS = 1 << 17
_KNOWN_COUNTS = (1, 2, 6)  # how often the lexicon must have a form for each rank
_LISTED_WORDS = (400_000, 60_000, 15_000)  # how many of a word list's first words reach each rank

ARRAYS = {
    "contexts": (np.uint32, 1),
    "proposed": (np.int32, 1),
    "levels": (np.uint8, 1),
    "known_forms": (np.uint64, 1),
    "listed_words": (np.uint64, 1),
    "edit_weights": (np.int8, 1),
}


class FormModel(NamedTuple):
    """Proposes a few edits for each piece, and ranks them by their context and by what they spell."""

    speller: Speller
    proposals: Proposals
    known_forms: np.ndarray  # a filter of the lexicon's forms and stems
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
        speller, sightings = Speller.of(edits), Sightings(pieces, edit_ids, edits)
        truth = speller.outcomes(pieces, np.arange(len(edit_ids) + 1), edit_ids)[FORM : STEM + 1]
        # A piece counts once for each different string among its form, its head and its stem.
        rows, owners = np.nonzero(np.diff(truth, axis=0, prepend=np.uint64(0)))
        forms, form_ids = np.unique(truth[rows, owners], return_inverse=True)
        listed_words = _word_filter(word_counts)
        weights = np.zeros(min(1 << (4 * len(edit_ids)).bit_length(), _MAX_WEIGHTS), np.int8)

        def knowing(chosen: np.ndarray) -> FormModel:
            counts = np.bincount(form_ids[chosen[owners]], minlength=len(forms))
            known_forms = ranked_filter(forms, np.digitize(counts, _KNOWN_COUNTS), bits_each=12)
            return cls(speller, sightings.proposals(chosen), known_forms, listed_words, weights)

        # The weights must judge new words, so each word is described by what the other folds know.
        ranks = np.random.default_rng(seed).permutation(pieces.word_count)
        folds = ranks // min(pieces.word_count // _FOLDS + 1, _MAX_TRAINING_WORDS)
        features, sizes, is_right = [], [], []
        for fold in np.unique(folds[ranks < _MAX_TRAINING_WORDS]):
            held_out = folds[pieces.word_numbers] == fold
            candidates, described = knowing(~held_out)._describe(pieces.take(np.flatnonzero(folds == fold)))
            features.append(described)
            sizes.append(np.diff(candidates.offsets))
            is_right.append(candidates.edits == np.repeat(edit_ids[held_out], sizes[-1]))
        offsets = offsets_of(np.concatenate(sizes))
        weights[:] = learn_weights(
            np.concatenate(features), offsets, np.concatenate(is_right), len(weights), seed
        )
        return knowing(np.ones(len(edit_ids), np.bool_))

    def choose(self, pieces: Pieces) -> np.ndarray:
        """The number of each piece's edit."""
        candidates, features = self._describe(pieces)
        return candidates.edits[best_candidates(features, candidates.offsets, self.weights)]

    def _describe(self, pieces: Pieces) -> tuple[Candidates, np.ndarray]:
        candidates = self.proposals.candidates(pieces)
        outcomes = self.speller.outcomes(pieces, candidates.offsets, candidates.edits)
        return candidates, features_of(
            SURROUNDINGS.keys(pieces),
            pieces.positions,
            *candidates,
            outcomes,
            rank_in(self.known_forms, outcomes[FORM : STEM + 1]),
            rank_in(self.listed_words, outcomes[HEAD : STEM + 1]),
            len(self.weights),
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
        require(len(known_forms) and len(listed_words), "a filter of the labeler is empty")
        require(len(weights).bit_count() == 1, "edit_weights has the wrong length")
        proposals = Proposals(Index.of(contexts), proposed, levels)
        return cls(Speller.of(edits), proposals, known_forms, listed_words, weights)


def _word_filter(word_counts: Mapping[str, float]) -> np.ndarray:
    words = Words.of(list(islice(word_counts, _LISTED_WORDS[0])))
    return ranked_filter(words.hashes(), 3 - np.digitize(np.arange(len(words)), _LISTED_WORDS[::-1]), 8)
