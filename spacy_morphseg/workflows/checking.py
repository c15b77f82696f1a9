"""find_mistakes(): the rows of a lexicon that the rest of it speaks against."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from ..data.lexicon import read_entries
from ..data.schema import Entry, cut_positions
from ..errors import MorphsegError
from ..progress import track
from ..text.folding import fold, fold_case
from ..training import train

_FOLDS = 5
_MIN_WORDS = 20
_CONTEXT = 4


class Mistake(NamedTuple):
    """A doubtful row, and what a model that was trained without it expects."""

    word: str
    morphs: tuple[str, ...]
    confidence: float  # the probability that the model gives to the row's decision at `offset`
    expected: tuple[str, ...]
    offset: int  # the gap on which the two differ most
    unlike: tuple[str, ...] = ()  # a row that has the same letters around that gap, and decides it otherwise


def find_mistakes(lexicon: Any, n: int | None = None, *, seed: int = 0, **training: Any) -> list[Mistake]:
    """Up to `n` rows that five-fold cross-validation disputes, the likeliest mistake first.

    Further keywords, such as `language`, go to `train`.
    """
    if n is not None and (not isinstance(n, int) or n < 1):
        raise MorphsegError(f"n must be a whole number, 1 or more, not {n!r}.")
    entries, language = read_entries(lexicon), training.get("language")
    # Spellings of one word share a fold, or the model would look the word up.
    words = sorted({fold(entry.word, language) for entry in entries})
    if len(words) < _MIN_WORDS:
        raise MorphsegError(
            f"A lexicon of {len(words)} words is too small to check. Label {_MIN_WORDS} first."
        )
    random.Random(seed).shuffle(words)
    fold_of = {word: number % _FOLDS for number, word in enumerate(words)}
    folds = [fold_of[fold(entry.word, language)] for entry in entries]
    disputed: list[Mistake] = []
    for number in track(range(_FOLDS), "Cross-validating"):
        held_out = [entry for entry, own in zip(entries, folds, strict=True) if own == number]
        rest = [entry for entry, own in zip(entries, folds, strict=True) if own != number]
        disputed += _disputes(train(rest, seed=seed, **training), held_out)
    disputed.sort(key=lambda mistake: mistake.confidence)
    return _with_precedents(disputed[:n], entries, language)


def _disputes(segmenter: Any, entries: Sequence[Entry]) -> Iterator[Mistake]:
    """Each row that lacks the model's answer among its analyses."""
    words = [entry.word for entry in entries]
    answers = zip(entries, segmenter.segment(words), segmenter.boundary_probabilities(words), strict=True)
    for entry, expected, probabilities in answers:
        made = set(cut_positions(expected))
        morphs = min(
            (parse.morphs for parse in entry.parses), key=lambda m: len(made ^ set(cut_positions(m)))
        )
        own = set(cut_positions(morphs))
        # The probability of the row's decision, at each gap where the model decides otherwise.
        chances = {at: probabilities[at] if at in own else 1 - probabilities[at] for at in sorted(made ^ own)}
        if chances:
            at = min(chances, key=chances.__getitem__)
            yield Mistake(entry.word, morphs, round(chances[at], 4), expected, at)


def _with_precedents(
    mistakes: list[Mistake], entries: Sequence[Entry], language: str | None
) -> list[Mistake]:
    wanted = {context for m in mistakes for context in _contexts(fold_case(m.word, language), m.offset)}
    narrowest = {context for context in wanted if len(context[0]) == 1}
    rows: defaultdict[tuple[tuple[str, str], bool], tuple[str, ...]] = defaultdict(tuple)
    for entry in entries:
        word, morphs = fold_case(entry.word, language), entry.parses[0].morphs
        cuts = cut_positions(morphs)
        for at in range(1, len(word)):
            if (word[at - 1], word[at]) in narrowest:
                for context in wanted.intersection(_contexts(word, at)):
                    rows.setdefault((context, at in cuts), morphs)

    def precedent(mistake: Mistake) -> tuple[str, ...]:
        is_cut = mistake.offset in cut_positions(mistake.expected)
        # One letter on each side would be no likeness at all.
        contexts = _contexts(fold_case(mistake.word, language), mistake.offset)[:-1]
        found = (rows[context, is_cut] for context in contexts)
        return next((morphs for morphs in found if morphs and "".join(morphs) != mistake.word), ())

    return [mistake._replace(unlike=precedent(mistake)) for mistake in mistakes]


def _contexts(word: str, at: int) -> list[tuple[str, str]]:
    """The letters on both sides of a gap, from the most to one each. Spaces stand beyond the word's ends."""
    left, right = word[:at].rjust(_CONTEXT), word[at:].ljust(_CONTEXT)
    return [(left[-size:], right[:size]) for size in range(_CONTEXT, 0, -1)]
