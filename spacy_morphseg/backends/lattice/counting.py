"""What the lexicon's other words say about a string, from how often it plays each role in them.

A training word is always in the lexicon, and a word to be cut never is. So training reads counts that leave
the word out, or its whole family: only then does it learn how far a count can be trusted.
"""

from typing import NamedTuple

import numpy as np

from ...compiled import inline, kernel
from ...text.batch import Words, offsets_of
from .chart import STATES
from .lessons import Morphs
from .scoring import CLOSES, CUT_AFTER, CUT_BEFORE, LETTER_AND_MORPH, MORPH, MORPH_AND_LETTER, OPENS, ROLES
from .strings import Matches

# A string's profile is a number of six digits: how often it is a prefix, a root, a suffix and no morph,
# whether it is ever a run of several morphs, and its length.
LEVELS = 8
_DIGITS = (LEVELS, LEVELS, LEVELS, LEVELS, 2, LEVELS)
KNOWN_STRING, KNOWN_MORPH = 2 * LEVELS, 2 * LEVELS**2  # the lowest such profiles
_ALL_STATES = 2**STATES - 1  # an edge of any morph counts for each state
_RUN, _TOTAL = ROLES, ROLES + 1  # counted after the roles
_LEVEL_OF_COUNT = np.searchsorted([1, 2, 3, 5, 10, 30, 100], np.arange(101), side="right")

# A string's kind is a number for its length and the edges of the word that it includes.
_LENGTHS = 10
KINDS = 4 * _LENGTHS

# Log odds are held in bytes, as so many steps.
ODDS_UNIT = np.float32(1 / 16)
_LOG_OF_COUNT = np.rint(np.log(np.arange(64) + 0.3) / ODDS_UNIT).astype(np.int32)


class Summaries(NamedTuple):
    profiles: np.ndarray
    odds: np.ndarray  # [.., role]: the log odds that the string plays the role


def summarize_strings(
    words: Words, morphs: Morphs, families: np.ndarray, matches: Matches, size: int
) -> tuple[np.ndarray, Summaries, Summaries]:
    """Each row's kind and summary, and each match's without its word (view 0) and its family (view 1)."""
    played, kinds = _roles_played(words.starts, morphs, matches, size)
    counts = np.zeros((size, _TOTAL + 1), np.int32)
    _count(counts, matches.rows, played, 0, len(played), 1)
    of_rows, views = _new_summaries(size), _new_summaries(2, len(played))
    _summarize(counts, kinds, np.arange(size, dtype=np.uint32), 0, size, of_rows)
    spans = matches.offsets[words.starts]
    for view, groups in enumerate([np.arange(len(words)), families]):
        members = np.argsort(groups, kind="stable"), offsets_of(np.bincount(groups))
        _leave_out(
            counts, kinds, matches.rows, played, spans, *members, Summaries(*(part[view] for part in views))
        )
    return kinds, of_rows, views


def _new_summaries(*shape: int) -> Summaries:
    return Summaries(np.empty(shape, np.uint16), np.empty((*shape, ROLES), np.int8))


@kernel
def _roles_played(
    starts: np.ndarray, morphs: Morphs, matches: Matches, size: int
) -> tuple[np.ndarray, np.ndarray]:
    """For each match, a bit for each role that it plays in any analysis of its word; and each row's kind."""
    played, kinds = np.zeros(len(matches.rows), np.uint32), np.zeros(size, np.uint8)
    for word in range(len(starts) - 1):
        first, last = starts[word], starts[word + 1] - starts[word] - 1
        for start in range(last + 1):
            end = start
            for match in range(matches.offsets[first + start], matches.offsets[first + start + 1]):
                end += 1
                kinds[matches.rows[match]] = (
                    4 * (min(end - start, _LENGTHS) - 1) + 2 * (start == 0) + (end > last)
                )
                roles = 0
                for morph in range(morphs.offsets[word], morphs.offsets[word + 1]):
                    opening, closing, state = morphs.starts[morph], morphs.ends[morph], morphs.states[morph]
                    roles |= (opening == start) * _ALL_STATES << OPENS | (
                        closing == end
                    ) * _ALL_STATES << CLOSES
                    roles |= ((opening == start) & (closing == end)) << MORPH + state
                    roles |= ((opening == start + 1) & (closing == end)) << LETTER_AND_MORPH
                    roles |= ((opening == start) & (closing == end - 1)) << MORPH_AND_LETTER
                    if start < opening <= start + 3:
                        roles |= 1 << CUT_AFTER + opening - start
                    if end - 2 <= closing < end:
                        roles |= 1 << CUT_BEFORE + end - closing
                is_run = (roles >> OPENS & roles >> CLOSES & 1) & (roles >> MORPH & _ALL_STATES == 0)
                played[match] = roles | is_run << _RUN | 1 << _TOTAL
    return played, kinds


@kernel
def _count(
    counts: np.ndarray, rows: np.ndarray, played: np.ndarray, first: int, stop: int, change: int
) -> None:
    for match in range(first, stop):
        row, roles = rows[match], played[match]
        for role in range(counts.shape[1]):
            counts[row, role] += change * (roles >> role & 1)


@inline
def _looked_up(table: np.ndarray, count: int) -> int:
    return table[min(max(count, 0), len(table) - 1)]


@kernel
def _summarize(
    counts: np.ndarray, kinds: np.ndarray, rows: np.ndarray, first: int, stop: int, summaries: Summaries
) -> None:
    for at in range(first, stop):
        row = rows[at]
        profile, total = 0, counts[row, _TOTAL]
        no_morph = total
        for state in range(STATES):
            profile = profile * LEVELS + _looked_up(_LEVEL_OF_COUNT, counts[row, MORPH + state])
            no_morph -= counts[row, MORPH + state]
        profile = profile * LEVELS + _looked_up(_LEVEL_OF_COUNT, no_morph)
        profile = profile * 2 + (counts[row, _RUN] > 0)
        summaries.profiles[at] = profile * LEVELS + min(kinds[row] // 4, LEVELS - 1)
        for role in range(ROLES):
            # A morph's neighbours count only for it, as they must say nothing about an unknown morph.
            hits = counts[row, role]
            misses = total - hits if role < LETTER_AND_MORPH else 0
            summaries.odds[at, role] = _looked_up(_LOG_OF_COUNT, hits) - _looked_up(_LOG_OF_COUNT, misses)


@kernel
def _leave_out(
    counts: np.ndarray,
    kinds: np.ndarray,
    rows: np.ndarray,
    played: np.ndarray,
    spans: np.ndarray,
    members: np.ndarray,
    groups: np.ndarray,
    summaries: Summaries,
) -> None:
    for group in range(len(groups) - 1):
        words = members[groups[group] : groups[group + 1]]
        for word in words:
            _count(counts, rows, played, spans[word], spans[word + 1], np.int64(-1))
        for word in words:
            _summarize(counts, kinds, rows, spans[word], spans[word + 1], summaries)
        for word in words:
            _count(counts, rows, played, spans[word], spans[word + 1], np.int64(1))


def string_traits() -> list[list[np.ndarray]]:
    """For every profile, the combinations of its digits that have a weight."""
    prefix, root, suffix, other, run, length = np.indices(_DIGITS).reshape(len(_DIGITS), -1)
    morph = np.maximum.reduce([prefix, root, suffix])
    surplus = np.clip(other - morph + 2, 0, LEVELS - 1)
    return [
        [morph, length],
        [root, length],
        [prefix, root],
        [suffix, root],
        [morph, other],
        [run + 2 * np.minimum(morph, 3), length],
        [np.minimum(morph, 2), surplus, length],
    ]
