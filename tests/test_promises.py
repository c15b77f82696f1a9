"""The promises that every backend keeps."""

import json
import pickle
import random
from concurrent.futures import ThreadPoolExecutor

import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy.tokens import Doc

from spacy_morphseg import Segmenter
from spacy_morphseg.backends.base import BACKENDS
from tests import tampering, toy
from tests.strategies import tokens

# Cuts that no model would arrive at by itself.
ODD_ROWS = {
    "bazbazing": ("b", "azbazi", "ng"),
    "Kobak": ("Ko", "bak"),
    "kobak": ("kob", "ak"),
    "c++": ("c", "++"),
}


@pytest.fixture(scope="module", params=BACKENDS)
def name(request):
    return request.param


@pytest.fixture(scope="module")
def trained(name, lexicon, vectors):
    return toy.train_quickly(name, lexicon | ODD_ROWS, vectors)


@pytest.fixture(scope="module")
def folder(trained, tmp_path_factory):
    path = tmp_path_factory.mktemp("promises") / "model"
    trained.save_pretrained(path)
    return path


@pytest.fixture(scope="module")
def unseen():
    return [*toy.make_lexicon(120, seed=7), "Unbakbak-mozlar", "z", "bak" * 85, "3,14"]


@settings(max_examples=25)
@given(batch=st.lists(tokens, max_size=8))
def test_no_text_is_lost_or_changed(trained, batch):
    fresh = Segmenter(trained.model, cache_size=0)
    analyses = fresh.analyze(batch)
    assert (
        [analysis.morphs for analysis in analyses] == fresh.segment(batch) == fresh.segment(batch[::-1])[::-1]
    )
    for token, analysis in zip(batch, analyses, strict=True):
        assert "".join(analysis.morphs) == token
        assert all(analysis.morphs)
        assert tuple(token[start:end] for start, end in analysis.offsets) == analysis.morphs
        assert len(analysis.types) == len(analysis.forms) == len(analysis.morphs)
        assert analysis.confidence is None or 0 <= analysis.confidence <= 1


def test_listed_words_keep_the_users_cuts(trained, lexicon):
    assert trained.segment(lexicon) == list(lexicon.values())
    assert trained.segment(ODD_ROWS) == list(ODD_ROWS.values())
    assert trained.segment(["BAZBAZING", "KOBAK"]) == [("B", "AZBAZI", "NG"), ("KOB", "AK")]

    overridden = Segmenter(trained.model, overrides={"kobak": ["k", "obak"], "happiness": ["happy", "ness"]})
    assert overridden.segment(["Kobak"]) == [("K", "obak")]
    (happiness,) = overridden.analyze(["Happiness"])
    assert (happiness.morphs, happiness.forms) == (("Happi", "ness"), ("happy", "ness"))


def test_one_answer_for_one_token(trained, folder, unseen, run_cli):
    expected = trained.segment(unseen)
    fresh = Segmenter.from_pretrained(folder, cache_size=0)
    assert [fresh.segment([word])[0] for word in unseen[::4]] == expected[::4]
    shuffled = random.Random(0).sample(range(len(unseen)), len(unseen))
    assert fresh.segment([unseen[at] for at in shuffled]) == [expected[at] for at in shuffled]
    assert [one[:4] for one in fresh.analyze(unseen)] == [one[:4] for one in trained.analyze(unseen)]
    assert pickle.loads(pickle.dumps(fresh)).segment(unseen) == expected
    with ThreadPoolExecutor(3) as threads:
        assert list(threads.map(fresh.segment, [unseen] * 3)) == [expected] * 3

    assert run_cli("segment", "-m", folder, stdin=" ".join(unseen)).out == " ".join(map("|".join, expected))
    component = spacy.blank("xx").add_pipe("morphseg", config={"model": str(folder)})
    assert component(Doc(spacy.vocab.Vocab(), unseen))._.morphs == expected


def test_same_seed_same_model(name, trained, lexicon, vectors):
    assert toy.train_quickly(name, lexicon | ODD_ROWS, vectors).fingerprint == trained.fingerprint


def test_a_model_is_data(name, trained, folder):
    assert {path.suffix for path in folder.iterdir() if path.name != "README.md"} <= {".json", ".safetensors"}
    manifest = json.loads((folder / "morphseg.json").read_text())
    assert (manifest["format_version"], manifest["backend"]) == (1, name)
    assert "404 segmented words" in manifest["card"]["data"]
    assert not any(b"bazbazing" in path.read_bytes() for path in folder.iterdir())
    assert Segmenter.from_pretrained(folder).fingerprint == trained.fingerprint


def test_a_tampered_model_is_refused_or_harmless(folder):
    assert any([tampering.try_tampered_copy(folder, seed) for seed in range(15)])  # noqa: C419 - try them all
