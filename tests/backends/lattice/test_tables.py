"""The hashed tables, against the same counts made with strings."""

from itertools import accumulate, pairwise

import numpy as np
import pytest

from spacy_morphseg.backends.base import Examples
from spacy_morphseg.backends.lattice.counting import KNOWN_MORPH, KNOWN_STRING, ODDS_UNIT
from spacy_morphseg.backends.lattice.fitting import Course
from spacy_morphseg.backends.lattice.measuring import measure_list
from spacy_morphseg.backends.lattice.scoring import CLOSES, CUT_AFTER, CUT_BEFORE, OPENS
from spacy_morphseg.backends.lattice.strings import StringTable, collect, inherited, marked, most_important
from spacy_morphseg.text.batch import Words
from tests import toy
from tests.backends.lattice.examples import examples_of


def matched(matches, words):
    """Each match as its word's number, its start and its end."""
    for number, (first, stop) in enumerate(pairwise(words.starts.tolist())):
        for place in range(first, stop):
            for length in range(1, matches.offsets[place + 1] - matches.offsets[place] + 1):
                yield number, place - first, place - first + length


def test_a_search_finds_each_string_of_the_table_in_its_own_row():
    known, asked = Words.of(["banana", "nab"]), Words.of(["bandana", "x", "abnab"])
    depths = np.minimum(np.repeat(known.starts[1:], known.lengths) - np.arange(9), 3)
    keys, collected = collect(known, depths)
    strings = [known.strings[word][start:end] for word, start, end in matched(collected, known)]
    rows = dict(zip(strings, collected.rows.tolist(), strict=True))
    assert len(set(rows.values())) == len(rows) == len(keys) - 1
    assert collected.parents()[rows["ana"]] == rows["an"]

    parts = [
        word[start:end]
        for word in asked
        for start in range(len(word))
        for end in range(start + 1, len(word) + 1)
    ]
    assert StringTable(keys).find(asked).rows.tolist() == [rows[part] for part in parts if part in rows]


def test_a_string_is_never_kept_without_its_parent():
    parents = np.array([0, 0, 1, 2, 0, 4])
    assert most_important(inherited(np.array([0, 0, 1, 9, 5, 0]), parents)).tolist() == [0, 1, 2, 3, 4]


@pytest.mark.parametrize("view", [0, 1])
def test_counts_leave_out_the_word_or_its_family(view):
    lexicon = toy.make_lexicon(60)
    edges = [list(accumulate(map(len, morphs), initial=1)) for morphs in lexicon.values()]
    course = Course(examples_of(lexicon), None)
    roots = [next(morph for morph in morphs if morph not in toy.PREFIXES) for morphs in lexicon.values()]
    groups, texts = roots if view else list(lexicon), [f"<{word}>" for word in lexicon]
    found = list(matched(course.lessons.strings, course.words))
    uses = {}
    for word, start, end in found:
        uses.setdefault(texts[word][start:end], []).append((word, start, end))

    for match, (word, start, end) in enumerate(found):
        others = [use for use in uses[texts[word][start:end]] if groups[use[0]] != groups[word]]
        profile, odds = (part[view, match] for part in course.lessons.views)
        assert (profile >= KNOWN_STRING) == bool(others)
        assert (profile >= KNOWN_MORPH) == any((i, j) in pairwise(edges[other]) for other, i, j in others)
        hits = {
            OPENS: [i in edges[other][:-1] for other, i, _ in others],
            CLOSES: [j in edges[other][1:] for other, _, j in others],
        }
        if end - start > 2:
            hits[CUT_AFTER + 2] = [i + 2 in edges[other][:-1] for other, i, _ in others]
            hits[CUT_BEFORE + 1] = [j - 1 in edges[other][1:] for other, _, j in others]
        for role, flags in hits.items():
            yes, no = (min(flags.count(flag), 63) + 0.3 for flag in (True, False))
            assert odds[role] * ODDS_UNIT == pytest.approx(np.log(yes / no), abs=0.07)


def test_evidence_counts_the_listed_words_on_each_side_of_a_gap():
    listed = list(toy.make_lexicon(300))
    lexicon = Examples(Words.of(["ab"]), [[(1,)]])
    word_list = measure_list(dict.fromkeys(listed, 1.0), None, lexicon, None).word_list
    heads, tails = word_list.head_measures.shape[1], word_list.tail_measures.shape[1]
    for word in listed[:20]:
        for gap, evidence in enumerate(word_list.evidence(marked(Words.of([word])))[2:-1], 1):
            left, right, here = word[:gap], word[gap:], 1 + heads + tails
            assert (evidence[here + 1] > 0) == (left in listed)
            after = sum(other.startswith(left) for other in listed if other != left)
            before = sum(other.endswith(right) for other in listed if other != right)
            for column, count in [(here, after), (here + heads, before)]:
                assert count < 2 or evidence[column] == round(2 * np.log2(1 + count))
