"""A Unigram vocabulary whose best paths cut where a segmenter does.

Log counts of morphs are only the start. The scores are then trained as a semi-Markov CRF over the pieces, so
that a piece that also turns up inside other morphs pays for the wrong cuts that it causes.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import combinations

import numpy as np

from ..compiled import kernel
from ..data.schema import cut_positions
from ..progress import track
from ..text.batch import EMPTY_HASH, Words, extend_hash

# The morphs of a token, the first with the space in front of it if there is one, and the token's weight.
Examples = Mapping[tuple[str, ...], float]

MAX_PIECE_LENGTH = 24

# What a piece is worth, beside a use as a morph. A space can stand alone, at the cost of a token but of no
# wrong cut. A fragment lets an unknown root fall into two pieces rather than four.
_SPACED_WORTH = 0.25
_FRAGMENT_WORTH = 0.2
_MAX_FRAGMENT_LENGTH = 4

_EPOCHS = 4
_LONE_SPACE_COST = 0.2  # beside that of a wrong cut
# The reward for each right cut that singles out the paths nearest to the segmenter's, which may be missing.
_PULL = 6.0


def choose_pieces(examples: Examples, size: int) -> list[str]:
    """All single ASCII characters, and the `size` other pieces that are worth most."""
    worth: defaultdict[str, float] = defaultdict(float)
    bare: defaultdict[str, float] = defaultdict(float)
    for morph, weight in _morph_weights(examples).items():
        bare[morph.removeprefix(" ")] += weight
        if morph.startswith(" "):
            worth[morph] += _SPACED_WORTH * weight
    for morph, weight in bare.items():
        worth[morph] += weight
        for start, end in combinations(range(len(morph) + 1), 2):
            if end - start == 1:
                worth[morph[start]] += weight  # without it, the character falls into bytes
            elif end - start <= _MAX_FRAGMENT_LENGTH:
                worth[morph[start:end]] += _FRAGMENT_WORTH * min(weight, 1)
    single_bytes = [chr(code) for code in range(128)]
    others = (piece for piece in worth if len(piece.encode()) > 1 and len(piece) <= MAX_PIECE_LENGTH)
    return single_bytes + sorted(others, key=lambda piece: -worth[piece])[:size]


def fit_scores(examples: Examples, pieces: Sequence[str]) -> np.ndarray:
    """A score for each piece: its log share, and what it, its other spellings and its length have learnt."""
    morph_weights = _morph_weights(examples)
    counts = np.array([morph_weights.get(piece, 0) for piece in pieces]) + 0.01
    log_shares = np.log(counts / counts.sum())
    numbers: dict[object, int] = {}
    features = np.array([[numbers.setdefault(name, len(numbers)) for name in _features(p)] for p in pieces])

    words = Words.of(list(map("".join, examples)))
    rewards = np.where(words.cuts_at(map(cut_positions, examples)), 1.0, -1.0)
    rewards[1:][words.codes[:-1] == ord(" ")] = -_LONE_SPACE_COST
    hashes = Words.of(pieces).hashes()
    order = np.argsort(hashes)
    edges, first_edges = _find_edges(words.codes, words.starts, hashes[order], order)

    lattices = (edges, first_edges, words.starts, rewards, np.fromiter(examples.values(), np.float64))
    learnt, squares = np.zeros(len(numbers)), np.ones(len(numbers))
    rng = np.random.default_rng(0)
    for _ in track(range(_EPOCHS), "Fitting the tokenizer"):
        _ascend(lattices, rng.permutation(len(words)), log_shares, features, learnt, squares)
    return log_shares + learnt[features].sum(axis=1)


def _morph_weights(examples: Examples) -> dict[str, float]:
    weights: defaultdict[str, float] = defaultdict(float)
    for morphs, weight in examples.items():
        for morph in morphs:
            weights[morph] += weight
    return weights


def _features(piece: str) -> tuple[object, ...]:
    bare = piece.removeprefix(" ")
    return piece, (bare.lower(),), (bare == piece, min(len(bare), 7))


@kernel
def _find_edges(
    codes: np.ndarray, starts: np.ndarray, hashes: np.ndarray, pieces: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """A row (start, end, piece) for each piece in each word, by start, and the first row of each word."""
    first_edges = np.zeros(len(starts), np.int64)
    edges = []
    for word in range(len(starts) - 1):
        letters = codes[starts[word] : starts[word + 1]]
        for start in range(len(letters)):
            hashed = EMPTY_HASH
            for end in range(start + 1, min(start + MAX_PIECE_LENGTH, len(letters)) + 1):
                hashed = extend_hash(hashed, letters[end - 1])
                row = np.searchsorted(hashes, hashed)
                if row < len(hashes) and hashes[row] == hashed:
                    edges.append((np.int32(start), np.int32(end), np.int32(pieces[row])))
        first_edges[word + 1] = len(edges)
    return np.array(edges), first_edges


@kernel
def edge_marginals(edges: np.ndarray, scores: np.ndarray, rewards: np.ndarray, scale: float) -> np.ndarray:
    """The probability of each edge, where a path's mass is exp Σ (score(edge) + scale · reward(its start)).

    All are 0 if no path spells the word.
    """
    forward, backward = np.zeros(len(rewards) + 1), np.zeros(len(rewards) + 1)
    forward[0] = backward[-1] = 1
    masses = np.empty(len(edges))
    for edge in range(len(edges)):
        start, end = edges[edge, 0], edges[edge, 1]
        masses[edge] = np.exp(scores[edge] + scale * rewards[start])
        forward[end] += forward[start] * masses[edge]
    marginals = np.zeros(len(edges))
    if 0 < forward[-1] < np.inf:
        for edge in range(len(edges) - 1, -1, -1):
            start, end = edges[edge, 0], edges[edge, 1]
            backward[start] += masses[edge] * backward[end]
            marginals[edge] = forward[start] * masses[edge] * backward[end] / forward[-1]
    return marginals


@kernel
def _ascend(
    lattices: tuple,
    order: np.ndarray,
    log_shares: np.ndarray,
    features: np.ndarray,
    learnt: np.ndarray,
    squares: np.ndarray,
) -> None:
    """An epoch of AdaGrad, towards the paths that are rewarded and away from those that err."""
    all_edges, first_edges, starts, all_rewards, weights = lattices
    for word in order:
        edges = all_edges[first_edges[word] : first_edges[word + 1]]
        rewards = all_rewards[starts[word] : starts[word + 1]]
        scores = np.empty(len(edges))
        for edge in range(len(edges)):
            scores[edge] = log_shares[edges[edge, 2]]
            for feature in features[edges[edge, 2]]:
                scores[edge] += learnt[feature]
        wanted = edge_marginals(edges, scores, rewards, _PULL)
        expected = edge_marginals(edges, scores, rewards, -1.0)
        for edge in range(len(edges)):
            gradient = weights[word] * (wanted[edge] - expected[edge])
            for feature in features[edges[edge, 2]]:
                squares[feature] += gradient * gradient
                learnt[feature] += gradient / np.sqrt(squares[feature])
