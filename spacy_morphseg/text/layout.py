"""The rules about text, for one token: which letters a backend sees, and where a cut must or may not be."""

from itertools import pairwise
from typing import NamedTuple

import regex

from .alphabet import Alphabet, clusters, is_mark, may_cluster
from .folding import MAX_WORD_LENGTH, SEPARATORS, fold_case
from .tokens import MARKS, run_pattern

# A folded letter's role is a sum of these.
IN_WORD = 1  # part of a word, whose pieces get types and forms
SHOWN = 2  # the backend sees it
FREE = 4  # the backend decides on a cut in front of it
FORCED = 8  # there is always a cut in front of it
SEPARATOR = 16
PLAIN = IN_WORD | SHOWN | FREE

_SEPARATORS = rf"(?:[\s{regex.escape(SEPARATORS)}][{MARKS}]*)*"
_GAP = regex.compile(rf"({_SEPARATORS})(.*?)({_SEPARATORS})", regex.DOTALL)
_JOINER = regex.compile("[':]")


class Layout(NamedTuple):
    roles: bytes  # one for each letter
    parts: list[tuple[int, int]]  # stretches that may be listed as words of their own


def lay_out(composed: str, alphabet: Alphabet) -> Layout:
    folded = fold_case(composed, alphabet.language)
    runs = [
        match.span()
        for match in run_pattern(alphabet.letters).finditer(composed)
        if match["run"] and any(map(alphabet.knows_script, match[0]))
    ]
    if not runs or len(folded) > MAX_WORD_LENGTH:
        return Layout(bytes(len(folded)), [])

    roles: list[int] = []
    parts: list[tuple[int, int]] = []
    for start, end in runs:
        gap = folded[len(roles) : start]
        if roles and gap and not gap.strip(SEPARATORS):
            shown = 0 if gap.strip(alphabet.separators) else SHOWN
            roles += _piece(gap, IN_WORD | SEPARATOR | shown)
        else:
            roles += _gap_roles(gap)
            word_start = start
        roles += _run_roles(folded[start:end], alphabet)
        parts += [(word_start, end), (start, end), _stem(folded, start, end)]
    roles += _gap_roles(folded[len(roles) :])
    return Layout(bytes(roles), sorted(set(parts) - {(0, len(folded))}))


def _piece(text: str, role: int) -> list[int]:
    return [role | FORCED] + [role] * (len(text) - 1) if text else []


def _gap_roles(gap: str) -> list[int]:
    """What stands beside words is one piece, apart from the separators at its edges."""
    if not gap:
        return []
    match = _GAP.fullmatch(gap)
    assert match is not None
    return _piece(match[1], SEPARATOR) + _piece(match[2], 0) + _piece(match[3], SEPARATOR)


def _run_roles(run: str, alphabet: Alphabet) -> list[int]:
    roles = [PLAIN] * len(run)
    # The backend knows nothing of numbers and other scripts, so it may not cut inside them.
    strange = [not (alphabet.knows_script(letter) or letter in alphabet.letters) for letter in run]
    if any(strange):
        for at, (before, after) in enumerate(pairwise(strange), 1):
            if before and after and not (run[at] in "':" or is_mark(run[at])):
                roles[at] &= ~FREE
        for joiner in _JOINER.finditer(run, 1, len(run) - 1):
            at = joiner.start()
            if joiner[0] not in alphabet.joiners and run[at + 1].isalpha():
                roles[at : at + 2] = IN_WORD | FORCED, IN_WORD | SHOWN
    if any(map(may_cluster, run)):
        start = 0
        for cluster in clusters(run):
            for at in range(start + 1, start + len(cluster)):
                if run[at] not in alphabet.cluster_cuts:
                    roles[at] &= ~FREE
            start += len(cluster)
    roles[0] |= FORCED
    if run[0] == "'" and "'" not in alphabet.letters:
        roles[1] &= ~FREE
    return roles


def _stem(folded: str, start: int, end: int) -> tuple[int, int]:
    """The longest stretch of a run between its apostrophes and colons: dog in dog's, homme in l'homme."""
    joiners = [match.start() for match in _JOINER.finditer(folded, start, end)]
    stretches = [(before + 1, after) for before, after in pairwise([start - 1, *joiners, end])]
    return max(stretches, key=lambda stretch: stretch[1] - stretch[0])
