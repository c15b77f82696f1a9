"""suggest(): the words most worth labelling next, and the sheets in which a linguist corrects them."""

import os
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ..analysis import Analysis
from ..data.lexicon import read_entries
from ..data.schema import Entry
from ..data.sheets import OWN_HEADER, write_sheet
from ..data.word_lists import count_words, read_word_counts
from ..errors import MorphsegError
from ..evaluation import morphemes_of
from ..files import PathLike, check_output
from ..segmenter import Segmenter, as_segmenter
from ..text.folding import fold, fold_case, is_separator
from ..text.tokens import find_words
from ..training import train
from .covering import pick_covering

_MAX_CANDIDATES = 50_000
_SHEET_SUFFIXES = (".xlsx", ".csv", ".tsv")


class Suggestion(NamedTuple):
    """A word to label, with the model's guess."""

    word: str
    guess: Analysis


def suggest(
    lexicon: Any = None,
    *,
    words: Any = None,
    text: Any = None,
    model: Any = None,
    n: int = 100,
    output: PathLike | None = None,
    language: str | None = None,
    letters: str = "",
    seed: int = 0,
    encoding: str = "utf-8",
) -> list[Suggestion]:
    """Up to `n` words that are uncertain, frequent and unlike each other, the most useful first.

    lexicon: the words that are labelled already. They are not suggested again.
    words, text: a word list or raw text to choose from, as `train` takes them.
    model: a Segmenter, or the name of one. By default one is trained on the lexicon and the words.
    output: a new .xlsx, .csv or .tsv file for the guesses. Once corrected, it loads as a lexicon.
    """
    if not isinstance(n, int) or n < 1:
        raise MorphsegError(f"n must be a whole number, 1 or more, not {n!r}.")
    if (words is None) == (text is None):
        raise MorphsegError("Give either words= or text= (--words, --text) to choose the words from.")
    if output is not None:
        check_sheet_output(output)
    entries = [] if lexicon is None else read_entries(lexicon, encoding=encoding)
    segmenter = None if model is None else as_segmenter(model)
    if words is None:
        own_letters = letters if segmenter is None else segmenter.model.alphabet.letters
        counts = count_words(text, encoding=encoding, letters=own_letters)
    else:
        counts = read_word_counts(words, encoding=encoding)
    if segmenter is None:
        if isinstance(words, str) and words.startswith("wordfreq:"):
            language = language or words.partition(":")[2]
        segmenter = train(entries or None, words=counts, language=language, letters=letters, seed=seed)

    chosen = _choose(segmenter, counts, entries, n)
    suggestions = list(map(Suggestion, chosen, segmenter.analyze(chosen)))
    if output is not None:
        write_new_sheet(output, *_sheet(suggestions, entries))
    return suggestions


def check_sheet_output(path: PathLike) -> None:
    """A sheet may hold hours of corrections, so none is ever replaced."""
    if Path(path).suffix.lower() not in _SHEET_SUFFIXES:
        raise MorphsegError(
            f"Cannot write the sheet {path}. Its name must end in {', '.join(_SHEET_SUFFIXES)}."
        )
    if os.path.lexists(Path(path).expanduser()):
        raise MorphsegError(f"{path} exists and may hold corrections, so it is left alone. Name a new file.")
    check_output(path)


def write_new_sheet(path: PathLike, header: Sequence[str], rows: Sequence[Sequence[Any]]) -> None:
    check_sheet_output(path)  # again, as the file may have appeared during training
    write_sheet(path, header, rows)


def _choose(segmenter: Segmenter, counts: Mapping[str, float], entries: Sequence[Entry], n: int) -> list[str]:
    labelled = {fold(entry.word, segmenter.language) for entry in entries}
    candidates = _candidates(segmenter, counts, labelled)
    if not candidates:
        raise MorphsegError(
            "There is no word to suggest: each is labelled already, or in a script that the model lacks."
        )
    words = list(candidates)
    totals = np.fromiter(candidates.values(), np.float64)
    # By its logarithm, or a few hundred short and frequent words would outweigh all the others.
    weights = np.log2(1 + totals / (totals[totals > 0].min() if totals.any() else 1))
    folded = [fold_case(word, segmenter.language) for word in words]
    rows = pick_covering(folded, segmenter.boundary_probabilities(words), weights, sorted(labelled), n)
    return [words[row] for row in rows]


def _candidates(segmenter: Segmenter, counts: Mapping[str, float], labelled: set[str]) -> dict[str, float]:
    """The commonest unlabelled words, each once whatever its case, and in lower case if it occurs so."""
    alphabet = segmenter.model.alphabet
    spellings: dict[str, str] = {}
    totals: defaultdict[str, float] = defaultdict(float)
    for word, count in counts.items():
        key = fold(word, alphabet.language)
        is_word = len(key) > 1 and find_words(word, alphabet.letters) == [word]
        if is_word and key not in labelled and any(map(alphabet.knows_script, key)):
            totals[key] += count
            if key not in spellings or word.islower() > spellings[key].islower():
                spellings[key] = word
    commonest = sorted(totals, key=lambda key: -totals[key])[:_MAX_CANDIDATES]
    return {spellings[key]: totals[key] for key in commonest}


def _sheet(suggestions: Sequence[Suggestion], entries: Sequence[Entry]) -> tuple[list[str], list[list[Any]]]:
    """Guesses are written as the lexicon writes its rows: canonical or not, and with types or without."""
    parses = [entry.parses[0] for entry in entries]
    canonical = any(
        parse.morphemes and parse.forms and _is_respelt(parse.morphs, parse.forms) for parse in parses
    )
    typed = not canonical and any(parse.types for parse in parses)
    header = ["word", "canonical", "confidence"] if canonical else [*OWN_HEADER, *["types"] * typed]
    rows = [
        [word, morphemes_of(guess) if canonical else guess.morphs, guess.confidence, *[guess.types] * typed]
        for word, guess in suggestions
    ]
    return header, rows


def _is_respelt(morphs: Sequence[str], forms: Sequence[str]) -> bool:
    return any(
        fold(morph) != fold(form) and not is_separator(morph)
        for morph, form in zip(morphs, forms, strict=True)
    )
