"""The n best analyses of a token."""

import heapq

import numpy as np

from ..analysis import Analysis
from .decoding import Decoding
from .describing import describe
from .parts import Model


def rank_analyses(model: Model, token: str, n: int) -> list[Analysis]:
    """A token may hold several words for the backend, so their best answers are combined."""
    decoding = Decoding(model, [token])
    words = decoding.shown.words
    beam: list[tuple[float, list[tuple[int, ...]]]] = [(1.0, [])]
    # The rules about text can make two answers the same, so ask for more than are needed.
    answers = model.backend.nbest(words, 2 * n) if len(words) else []
    for options, undecided in zip(answers, decoding.undecided, strict=True):
        longer = [
            (share * probability, [*chosen, positions])
            for share, chosen in beam
            for positions, probability in (options if undecided else [((), 1.0)])
        ]
        beam = [longer[0], *heapq.nlargest(2 * n - 1, longer[1:], key=lambda path: path[0])]

    best: dict[bytes, float] = {}
    for probability, chosen in beam:
        cuts = decoding.apply_rules(words.cuts_at(chosen))
        cuts[:1] = False
        best.setdefault(cuts.tobytes(), probability)
    kept = list(best)[:n]
    cuts = np.frombuffer(bytearray().join(kept), np.bool_)
    return describe(Decoding(model, [token] * len(kept)), cuts, np.array([best[key] for key in kept]))
