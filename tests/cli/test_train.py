import json

import pytest

from spacy_morphseg import Segmenter, training
from tests import toy


@pytest.fixture
def lexicon_file(lexicon, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "data").mkdir()
    return toy.write_lexicon(tmp_path / "data" / "toy.tsv", lexicon)


def test_train_then_evaluate(run_cli, lexicon_file, held_out, segmenter, tmp_path):
    dev = toy.write_lexicon(tmp_path / "dev.tsv", held_out)
    result = run_cli("train", lexicon_file, "-o", "new/model", "--licence", "MIT")
    assert (result.code, result.out) == (0, "")
    saved = Segmenter.from_pretrained("new/model")
    assert (saved.fingerprint, saved.card.licence) == (segmenter.fingerprint, "MIT")
    assert json.loads(run_cli("evaluate", dev, "-m", "new/model", "--json").out)["word_accuracy"] > 95
    assert "boundary_f" in run_cli("evaluate", dev, "-m", "new/model").out


def test_a_later_lexicon_corrects_an_earlier_one(run_cli, lexicon_file, tmp_path):
    toy.write_lexicon(tmp_path / "first.tsv", {"cats": ["ca", "ts"], "dogs": ["do", "gs"]})
    toy.write_lexicon(tmp_path / "second.tsv", {"cats": ["c", "ats"]})
    assert run_cli("train", lexicon_file, "first.tsv", "second.tsv", "-o", "model").code == 0
    assert run_cli("segment", "-m", "model", stdin="cats dogs").out == "c|ats do|gs"


def test_flags_come_before_settings_and_settings_before_the_config(run_cli, lexicon_file, tmp_path):
    (tmp_path / "config.yaml").write_text("backend: lattice\nlanguage: fi\nletters: '+'\n")
    arguments = ["--config", "config.yaml", "--set", "language=tr", "--set", "letters=x", "--letters", "="]
    assert run_cli("train", lexicon_file, "-o", "model", *arguments).code == 0
    alphabet = Segmenter.from_pretrained("model").model.alphabet
    assert (alphabet.language, alphabet.letters) == ("tr", "=")


@pytest.mark.parametrize(
    ("output", "message"),
    [
        ("data", "would replace the input"),
        ("data/toy.tsv", "would replace the input"),
        ("data/toy.tsv/model", "Cannot write"),
        ("notes", "not a model folder"),
        (".", "would replace the input"),
    ],
)
def test_a_bad_output_is_found_before_training(run_cli, lexicon_file, tmp_path, monkeypatch, output, message):
    (tmp_path / "notes").mkdir()
    (tmp_path / "notes" / "thesis.txt").write_text("mine")
    before = {path: path.read_bytes() for path in tmp_path.rglob("*.*")}
    monkeypatch.setattr(training, "train", lambda **_: pytest.fail("training started"))
    result = run_cli("train", lexicon_file, "-o", output)
    assert result.code == 1
    assert message in result.err
    assert {path: path.read_bytes() for path in tmp_path.rglob("*.*")} == before


@pytest.mark.parametrize(
    ("config", "message"),
    [("a: [", "not valid YAML"), ("- a", "name: value"), ("sed: 1", "Did you mean 'seed'")],
)
def test_a_bad_config_is_one_message(run_cli, lexicon_file, tmp_path, config, message):
    (tmp_path / "config.yaml").write_text(config)
    result = run_cli("train", lexicon_file, "-o", "model", "--config", "config.yaml")
    assert result.code == 1
    assert message in result.err
