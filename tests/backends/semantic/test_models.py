from collections import Counter
from itertools import pairwise, product
from math import prod

import numpy as np
import pytest
from gensim.models import KeyedVectors

from spacy_morphseg import MorphsegError, Segmenter, evaluate, train
from spacy_morphseg.backends.semantic.mle import Mle
from spacy_morphseg.text.batch import Words


@pytest.fixture(scope="module")
def table_1():
    """Vectors with the cosines of the paper's Table 1. Each word has an axis besides `fearless`."""
    cosines = {"fearless": 1, "fearlessly": 0.34, "fearles": 0.14, "fear": 0.26}
    rows = np.diag([np.sqrt(1 - cosine**2) for cosine in cosines.values()])
    rows[:, 0] = list(cosines.values())
    vectors = KeyedVectors(len(rows))
    vectors.add_vectors(list(cosines), rows)
    return vectors


@pytest.mark.parametrize(
    ("threshold", "morphs"),
    [
        (0.25, ("fear", "less", "ly")),
        (0.3, ("fearless", "ly")),
        (0.35, ("fearlessly",)),
        (0.1, ("fearles", "s", "ly")),
    ],
)
def test_the_papers_example(table_1, threshold, morphs):
    model = train(vectors=table_1, backend="semantic-baseline", centre=False, threshold=threshold)
    assert model.segment(["fearlessly", "fearful"]) == [morphs, ("fearful",)]


def test_mle_recombines_the_baselines_morphs(table_1, tmp_path):
    train(vectors=table_1, backend="mle", centre=False).save_pretrained(tmp_path / "model")
    found = Segmenter.from_pretrained(tmp_path / "model").segment(["fearly", "fearful"])
    assert found == [("fear", "ly"), ("fearful",)]


@pytest.mark.parametrize("order", [1, 2])
@pytest.mark.parametrize("backend", ["mle", "map"])
def test_suffixes_are_found_in_new_words(backend, order, lexicon, held_out, vectors):
    model = train(words=list(lexicon), vectors=vectors, backend=backend, order=order)
    unprefixed = {word: morphs for word, morphs in held_out.items() if morphs[0] not in ("un", "re")}
    assert evaluate(model, unprefixed)["bpr_f"] > 75


@pytest.mark.parametrize("order", [1, 2])
def test_viterbi_finds_the_likeliest_parse(order):
    rng = np.random.default_rng(order)
    rows = [tuple(rng.choice(["a", "b", "ab", "ba", "abb"], rng.integers(1, 4)).tolist()) for _ in range(60)]
    words = Words.of(["".join(row) for row in rows])
    model = Mle.counting(words, words.cuts_at(np.cumsum([*map(len, row)])[:-1] for row in rows), order)
    roots, suffixes = Counter(row[0] for row in rows), Counter(morph for row in rows for morph in row[1:])
    bigrams = Counter(pair for row in rows for pair in pairwise(["", *row[1:], ""]))
    total = roots.total() + suffixes.total() + len(roots) + len(suffixes)

    def probability(parse):
        root, *rest = parse
        if root not in roots or any(morph not in suffixes for morph in rest):
            return 0
        steps = [(suffixes[morph] + 1) / total for morph in rest]
        if order == 2:
            seen = suffixes | Counter({"": len(rows)})
            steps = [(bigrams[a, b] + 1) / (seen[a] + len(seen)) for a, b in pairwise(["", *rest, ""])]
        return (roots[root] + 1) / total * prod(steps)

    asked = Words.of(["".join(letters) for letters in product("ab", repeat=6)])
    for word, parse in zip(asked, asked.split(model.cut(asked)), strict=True):
        parses = (
            Words.of([word]).split(np.array([True, *cuts]))[0] for cuts in product([False, True], repeat=5)
        )
        assert probability(parse) == pytest.approx(max(map(probability, parses)), rel=1e-9, abs=0)


def test_longest_suffix_bounds_the_suffixes(lexicon, vectors):
    model = train(words=list(lexicon), vectors=vectors, backend="map", longest_suffix=2, iterations=20)
    assert max(len(morph) for morphs in model.segment(lexicon) for morph in morphs[1:]) == 2


@pytest.mark.parametrize("backend", ["semantic-baseline", "mle", "map"])
def test_vectors_of_another_language_are_refused(backend, vectors):
    with pytest.raises(MorphsegError, match="same language"):
        train(words=["été", "hiver"], vectors=vectors, backend=backend)
