"""A user's lexicon and word list as the clean, folded words that backends and the labeler learn from."""

from collections.abc import Mapping, Sequence
from itertools import chain, pairwise

import numpy as np

from ..backends.base import Examples
from ..data.schema import Entry, Parse, cut_positions
from ..text.alphabet import Alphabet
from ..text.batch import Words
from ..text.layout import FORCED, IN_WORD, PLAIN, SHOWN
from ..text.reading import Reading


def backend_examples(entries: Sequence[Entry], alphabet: Alphabet) -> Examples:
    """The words that a backend would be shown of these entries, each once, with the entries' cuts."""
    reading = Reading([entry.word for entry in entries], alphabet)
    shown = reading.stretches(SHOWN)
    rows = reading.folded.word_at(shown.starts)
    plain = _plain_rows(reading)
    forced = reading.having(FORCED)
    analyses: dict[str, tuple[bool, list[tuple[int, ...]]]] = {}
    for word, row, start in zip(shown.words, rows.tolist(), shown.starts.tolist(), strict=True):
        entry = entries[row]
        alternatives = [cut_positions(parse.morphs) for parse in entry.parses]
        if not plain[row]:
            given = np.flatnonzero(forced[start : start + len(word)]).tolist()
            moved = (_fold_cuts(reading, row, cuts, start) for cuts in alternatives)
            alternatives = [
                tuple(sorted({at for at in cuts + given if 0 < at < len(word)})) for cuts in moved
            ]
        # A word's own lower-case row counts for more than a name or a part of a longer word.
        is_own_row = word == entry.word
        if word not in analyses or is_own_row > analyses[word][0]:
            analyses[word] = is_own_row, list(dict.fromkeys(alternatives))
    return Examples(Words.of(list(analyses)), [alternatives for _, alternatives in analyses.values()])


def labeler_examples(entries: Sequence[Entry], alphabet: Alphabet) -> list[Entry]:
    """The entries that are one word from end to end, folded."""
    reading = Reading([entry.word for entry in entries], alphabet)
    outside = set(reading.folded.word_at(np.flatnonzero(~reading.having(IN_WORD))).tolist())
    examples = []
    for row, (entry, word) in enumerate(zip(entries, reading.folded, strict=True)):
        if row in outside or not word:
            continue
        if word != entry.word:
            parses = tuple(_fold_parse(reading, row, word, parse) for parse in entry.parses)
            entry = Entry(word, parses, entry.frequency)
        if all(chain.from_iterable(parse.morphs for parse in entry.parses)):
            examples.append(entry)
    return examples


def clean_word_counts(counts: Mapping[str, float], alphabet: Alphabet) -> dict[str, float]:
    """The counts of the words that a backend would be shown, most frequent first."""
    reading = Reading(list(counts), alphabet)
    shown = reading.stretches(SHOWN)
    weights = np.fromiter(counts.values(), np.float64)[reading.folded.word_at(shown.starts)]
    _, firsts, numbers = np.unique(shown.words.hashes(), return_index=True, return_inverse=True)
    # A list without counts says only that a word comes early, which its other spellings must not outweigh.
    is_ranking = len(weights) > 0 and weights.min() == weights.max()
    totals = weights[firsts] if is_ranking else np.bincount(numbers, weights)
    order = np.lexsort((firsts, -totals))
    return dict(zip(shown.words.take(firsts[order]), totals[order].tolist(), strict=True))


def _plain_rows(reading: Reading) -> list[bool]:
    plain = reading.folded.lengths == reading.tokens.lengths
    plain[reading.folded.word_at(np.flatnonzero(reading.roles != PLAIN))] = False
    return plain.tolist()


def _fold_cuts(reading: Reading, row: int, cuts: Sequence[int], start: int) -> list[int]:
    """Cut positions in token `row` as positions among the folded letters from `start` on."""
    return (reading.fold_offsets(np.array(cuts, np.int64) + reading.tokens.starts[row]) - start).tolist()


def _fold_parse(reading: Reading, row: int, word: str, parse: Parse) -> Parse:
    cuts = _fold_cuts(reading, row, cut_positions(parse.morphs), reading.folded.starts[row])
    morphs = tuple(word[start:end] for start, end in pairwise([0, *cuts, len(word)]))
    # A capital that the word has too is the word's: the labeler, which sees no case, must not learn it.
    forms = parse.forms and tuple(
        form if morph.islower() else reading.alphabet.lower(form)
        for morph, form in zip(parse.morphs, parse.forms, strict=True)
    )
    return parse._replace(morphs=morphs, forms=forms)
