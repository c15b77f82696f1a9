from itertools import pairwise, product
from pathlib import Path

import numpy as np
import pytest

from spacy_morphseg import Segmenter, evaluate, train
from spacy_morphseg.labeling.types.grammar import EDGE, MAY_FOLLOW, best_classes
from tests import toy

EXAMPLES = Path(__file__).parents[2] / "examples" / "data"


def toy_types(morphs):
    return tuple("prefix" if m in toy.PREFIXES else "suffix" if m in toy.SUFFIXES else "root" for m in morphs)


def analyze_as(segmenter, cut_word):
    """The analysis of a word under given cuts, so that the backend's mistakes do not count."""
    word = cut_word.replace("|", "")
    return Segmenter(segmenter.model, overrides={word: cut_word.split("|")}).analyze([word])[0]


@pytest.fixture(scope="module")
def english():
    return train(EXAMPLES / "lexicon.tsv")


@pytest.mark.parametrize(
    ("cut_word", "types", "stem"),
    [
        ("Un|happi|ness", "prefix root suffix", "happi"),
        ("fear|less|ly", "root suffix suffix", "fear"),
        ("re|glomp|ing", "prefix root suffix", "glomp"),
        ("sun|flower|s", "root root suffix", "sunflower"),
        ("work|book", "root root", "workbook"),
        ("work|s|house", "root link root", "workshouse"),
        ("kind|-|heart|ed", "root sep root suffix", "kind-heart"),
        ("re|-|read", "prefix sep root", "read"),
        ("un| |help|ful", "root sep root suffix", "un help"),
        ("ness", "root", "ness"),
    ],
)
def test_types_are_inferred_from_a_lexicon_without_any(english, cut_word, types, stem):
    analysis = analyze_as(english, cut_word)
    assert (" ".join(analysis.types), analysis.stem, analysis.tags) == (types, stem, None)


def test_a_compound_gives_its_roots_with_their_offsets(english):
    assert analyze_as(english, "sun|flower|s").roots == (("sun", (0, 3)), ("flower", (3, 9)))


def test_types_are_inferred_without_a_lexicon():
    lexicon = toy.make_lexicon(2000)
    analyses = train(words=list(lexicon)).analyze(lexicon)
    well_cut = [analysis for analysis in analyses if analysis.morphs == lexicon[analysis.text]]
    assert len(well_cut) > 500
    assert np.mean([analysis.types == toy_types(analysis.morphs) for analysis in well_cut]) > 0.97


def write_typed(path, lexicon, tags):
    rows = (
        word + "\t" + "/".join(f"{morph}:{tags.get(morph, 'ROOT')}" for morph in morphs) + "\n"
        for word, morphs in lexicon.items()
    )
    path.write_text("".join(rows), "utf-8")
    return path


# Against what its spread suggests, "ful" is a root here.
TAGS = {"un": "PREF", "re": "PREF", "lar": "END", "ed": "END", "ing": "SUFF", "ness": "SUFF"}


def test_the_lexicon_s_types_and_tags_are_learned_and_saved(lexicon, held_out, tmp_path):
    train(write_typed(tmp_path / "train.tsv", lexicon, TAGS)).save_pretrained(tmp_path / "model")
    typed = Segmenter.from_pretrained(tmp_path / "model")
    analysis = analyze_as(typed, "un|zzzop|ful|ing|ed")
    assert analysis.types == ("prefix", "root", "root", "suffix", "suffix")
    assert analysis.tags == ("PREF", "ROOT", "ROOT", "SUFF", "END")
    scores = evaluate(typed, write_typed(tmp_path / "gold.tsv", held_out, TAGS))
    assert scores["typed_word_accuracy"] == scores["word_accuracy"] > 90


def test_a_few_typed_rows_correct_the_inferred_types(english, tmp_path):
    typed = {"childhood": "root suffix", "falsehood": "root suffix", "sunflower": "root root"}
    rows = {"falsehood": "false hood", "childhood": "child hood", "sunflower": "sun flower"}
    rows |= dict(line.split("\t") for line in (EXAMPLES / "lexicon.tsv").read_text("utf-8").splitlines())
    lines = (f"{word}\t{morphs}\t{typed.get(word, '')}\n" for word, morphs in rows.items())
    (tmp_path / "train.tsv").write_text("word\tmorphs\ttypes\n" + "".join(lines), "utf-8")
    corrected = train(tmp_path / "train.tsv")
    assert analyze_as(english, "glomp|hood").types == ("root", "root")
    assert analyze_as(corrected, "glomp|hood").types == ("root", "suffix")
    assert analyze_as(corrected, "un|glomp|ed").types == ("prefix", "root", "suffix")


def test_a_listed_word_keeps_types_that_the_tagger_could_not_give(lexicon, tmp_path):
    path = write_typed(tmp_path / "train.tsv", {**lexicon, "edbak": ("ed", "bak")}, TAGS)
    assert train(path).analyze(["edbak"])[0].types == ("suffix", "root")


def test_hundreds_of_tags_leave_the_types_right(tmp_path):
    lexicon = toy.make_lexicon(2400)
    tags = {root: f"{root}|ROOT" for root in toy.make_roots(300)} | TAGS | {"ful": "SUFF"}
    typed = train(write_typed(tmp_path / "train.tsv", lexicon, tags))
    assert analyze_as(typed, "re|zzzop|ness").types == ("prefix", "root", "suffix")


@pytest.mark.parametrize("seed", range(20))
def test_viterbi_finds_the_best_well_formed_path(seed):
    rng = np.random.default_rng(seed)
    slots, firsts = np.array([0, 1, 2, 3, 2]), np.array([0, 1, 5, 8])
    weights = rng.normal(size=(6, len(slots))).astype(np.float32)
    transitions, rows = rng.normal(size=MAY_FOLLOW.shape), rng.integers(-1, 6, (8, 3), np.int32)
    scores = (weights[rows] * (rows >= 0)[..., None]).sum(axis=1)

    def total(start, path):
        steps = list(pairwise([EDGE, *slots[list(path)], EDGE]))
        moves = sum(transitions[step] if MAY_FOLLOW[step] else -np.inf for step in steps)
        return moves + sum(scores[at, column] for at, column in enumerate(path, start))

    found = best_classes(rows, firsts, weights, transitions, slots)
    for start, end in pairwise(firsts):
        best = max(total(start, path) for path in product(range(len(slots)), repeat=end - start))
        assert total(start, found[start:end]) == pytest.approx(best, abs=1e-4)
