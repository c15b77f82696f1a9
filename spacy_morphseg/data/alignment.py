"""Where a word is cut, given morphemes that need not spell it: happy + ness is happi + ness."""

import unicodedata
from collections.abc import Sequence
from functools import cache
from itertools import accumulate, groupby, pairwise

import numpy as np

from ..compiled import kernel
from ..text.batch import encode
from ..text.folding import MAX_WORD_LENGTH, fold_case, is_separator
from .schema import FORM_JOINER, Parse

# What stands in front of a letter of the decomposed word.
_OPEN, _SEPARATOR, _MARK, _CLOSED = range(4)

# The costs of giving a slice to a morpheme. All but the first two only break ties, in this order.
_UNRELATED = 1 << 40  # the slice does not resemble the morpheme, as in w + ent for go + ed
_EDIT = 1 << 20
_NEW_FIRST_LETTER = 5 << 12  # run + ning
_STRAY_LETTER = 3 << 12  # gav + e for give + ed
_NO_LETTERS = 2 << 12


def align(word: str, morphemes: Sequence[str]) -> Parse:
    """Cut `word` into the slices that are the fewest edits away from `morphemes`.

    Case and Unicode form do not count. A morpheme with no letters of its own joins the form of the
    piece before it, so that "went" stays whole as go+ed. Separators are pieces of their own.
    """
    if "".join(morphemes) == word and word.isalpha() and all(morphemes):
        return Parse(tuple(morphemes))
    has_separators = not word.isalpha() and any(map(is_separator, word))
    morphemes = [part for morpheme in morphemes for part in _parts(morpheme, has_separators)]
    pieces: list[tuple[str, str]] = []
    for morph, form in _pieces(word, morphemes):
        pieces += _around_separators(morph, form) if has_separators else [(morph, form)]
    morphs, forms = tuple(morph for morph, _ in pieces), tuple(form for _, form in pieces)
    return Parse(morphs, None if forms == morphs else forms)


def _parts(morpheme: str, split: bool) -> list[str]:
    """A morpheme without the separators at its edges, and parted at those inside it if `split`."""
    if morpheme.isalpha():
        return [morpheme]
    runs = ["".join(run) for _, run in groupby(morpheme, is_separator)]
    kept = [at for at, run in enumerate(runs) if not is_separator(run)]
    return [runs[at] for at in kept] if split or not kept else ["".join(runs[kept[0] : kept[-1] + 1])]


def _pieces(word: str, morphemes: Sequence[str]) -> list[tuple[str, str]]:
    """The word's slices with their forms. A separator is still part of the slice before it."""
    letters, gaps, places = _decomposed(word)
    spellings = ["".join(map(_letters, morpheme)) for morpheme in morphemes]
    if not letters or not morphemes:
        return [(word, word)] if word else []
    offsets = [0, *accumulate(map(len, spellings))]
    if "".join(spellings) == letters and all(gaps[at] != _CLOSED for at in offsets[1:-1]):
        bounds = offsets
    elif max(len(word), offsets[-1] // 4) > MAX_WORD_LENGTH:  # the search takes cubic time
        bounds = [0] * len(morphemes) + [len(letters)]
    else:
        spelt = encode("".join(spellings))
        sizes = np.array([len(unicodedata.normalize("NFC", morpheme)) for morpheme in morphemes])
        bounds = _best_bounds(encode(letters), np.array(gaps), spelt, np.array(offsets), sizes).tolist()
    firsts = [at for at, (start, end) in enumerate(pairwise(bounds)) if start < end]
    cuts = [0, *(places[bounds[at]] for at in firsts[1:]), len(word)]
    groups = pairwise([0, *firsts[1:], len(morphemes)])
    return [
        (word[start:end], FORM_JOINER.join(morphemes[first:last]))
        for (start, end), (first, last) in zip(pairwise(cuts), groups, strict=True)
    ]


def _around_separators(morph: str, form: str) -> list[tuple[str, str]]:
    """Make each separator a piece. The letters on its sides share the form: e-mail for "email"."""
    pieces = []
    remaining = sum(not is_separator(character) for character in morph)
    for separates, characters in groupby(morph, is_separator):
        run = "".join(characters)
        if separates:
            pieces += [(character, character) for character in run]
            continue
        remaining -= len(run)
        share = len(run) if remaining else len(form)
        pieces.append((run, form[:share].rstrip(FORM_JOINER) or run) if remaining else (run, form or run))
        form = form[share:].lstrip(FORM_JOINER)
    return pieces


@cache
def _letters(character: str) -> str:
    """What a character is compared as. Accents come apart, so that á still resembles a."""
    if is_separator(character):
        return ""
    return unicodedata.normalize("NFD", fold_case(character).casefold()).replace("ı", "i")


@cache
def _gaps(character: str) -> tuple[int, ...]:
    # The vowels and final consonants of decomposed Hangul belong to their syllable, as marks do.
    attached = unicodedata.category(character)[0] == "M" or "\u1160" <= character <= "\u11ff"
    return (_MARK if attached else _OPEN, *[_CLOSED] * (len(_letters(character)) - 1))


def _decomposed(word: str) -> tuple[str, list[int], Sequence[int]]:
    """The word's letters, the kind of gap in front of each, and each one's place in `word`."""
    letters = "".join(map(_letters, word))
    if len(letters) == len(word) and word.isascii():
        return letters, [_OPEN] * len(word), range(len(word))
    gaps: list[int] = []
    places: list[int] = []
    for place, character in enumerate(word):
        if _letters(character):
            gaps += _gaps(character)
            if places and places[-1] < place - 1:
                gaps[len(places)] = _SEPARATOR
            places += [place] * (len(gaps) - len(places))
    return letters, gaps, places


@kernel
def _best_bounds(
    word: np.ndarray, gaps: np.ndarray, spelt: np.ndarray, offsets: np.ndarray, sizes: np.ndarray
) -> np.ndarray:
    """Where each morpheme's slice starts, then the word's end.

    Morpheme m is spelt[offsets[m]:offsets[m + 1]], and has sizes[m] letters when composed.
    total[m + 1, end] = min over start <= end of total[m, start] + cost(morpheme m, word[start:end])
    """
    count, size = len(offsets) - 1, len(word)
    total = np.full((count + 1, size + 1), _UNRELATED << 12)
    best_start = np.zeros((count + 1, size + 1), np.int64)
    distance = np.empty(len(spelt) + 1, np.int64)  # from the slice to each beginning of the morpheme
    total[0, 0] = 0
    for m in range(count):
        first, length = offsets[m], offsets[m + 1] - offsets[m]
        for start in range(size + 1):
            for at in range(length + 1):
                distance[at] = at
            crossed = letters = 0
            for end in range(start, size + 1):
                cost = length * (_EDIT + m) + _NO_LETTERS  # an edit costs a little more in later morphemes
                if end > start:
                    same_start = word[start] == spelt[first]
                    if start > 0 and gaps[start] >= (_CLOSED if same_start else _MARK):
                        break
                    diagonal, distance[0] = distance[0], end - start
                    replacing = 1 + (gaps[end - 1] >= _MARK)  # an accent is no stand-in for a letter
                    for at in range(1, length + 1):
                        replaced = diagonal + replacing * (word[end - 1] != spelt[first + at - 1])
                        diagonal = distance[at]
                        distance[at] = min(replaced, diagonal + 1, distance[at - 1] + 1)
                    crossed += end - 1 > start and gaps[end - 1] == _SEPARATOR
                    letters += gaps[end - 1] < _MARK
                    edits = distance[length]
                    cost = edits * (_EDIT + m) + 2 * crossed * _EDIT
                    cost += _STRAY_LETTER * (letters == 1 and sizes[m] > 1)
                    if not same_start:
                        # The last morpheme may be wholly replaced, as in kep + t for keep + ed.
                        unrelated = max(length, end - start) - edits < 2 and m < count - 1
                        cost += _NEW_FIRST_LETTER + _UNRELATED * unrelated
                if total[m, start] + cost < total[m + 1, end]:
                    total[m + 1, end] = total[m, start] + cost
                    best_start[m + 1, end] = start
    bounds = np.full(count + 1, size)
    for m in range(count, 0, -1):
        bounds[m - 1] = best_start[m, bounds[m]]
    return bounds
