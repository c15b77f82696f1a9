import importlib
import json

import pytest
import spacy
from spacy.cli import app
from spacy.tokens import DocBin
from typer.testing import CliRunner

from spacy_morphseg import evaluate
from tests import toy


def run_spacy(*arguments):
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output


@pytest.fixture(scope="module")
def assembled(lexicon, tmp_path_factory):
    folder = tmp_path_factory.mktemp("assemble")
    nlp = spacy.blank("xx")
    nlp.add_pipe("morphseg")
    training = {"lexicon": str(toy.write_lexicon(folder / "toy.tsv", lexicon)), "seed": 0}
    nlp.config["initialize"]["components"]["morphseg"] = training
    nlp.config.to_disk(folder / "config.cfg")
    run_spacy("assemble", folder / "config.cfg", folder / "pipeline")
    (folder / "toy.tsv").unlink()
    return folder / "pipeline"


def test_assemble(assembled):
    assert spacy.load(assembled).get_pipe("morphseg").segmenter.segment(["tazoming"]) == [("tazom", "ing")]


def test_evaluate_gives_the_same_scores_as_ours(assembled, held_out, run_cli, tmp_path):
    gold = {**held_out, "tazoming": ("ta", "zoming"), "bak-mozing": ("bak", "-", "moz", "ing")}
    toy.write_lexicon(tmp_path / "gold.tsv", gold)
    assert (
        run_cli("convert", tmp_path / "gold.tsv", "-o", tmp_path / "gold.spacy", "--to", "docbin").code == 0
    )
    run_spacy(
        "evaluate",
        assembled,
        tmp_path / "gold.spacy",
        "--per-component",
        "--output",
        tmp_path / "scores.json",
    )
    scores = json.loads((tmp_path / "scores.json").read_text())["morphseg"]
    expected = evaluate(spacy.load(assembled).get_pipe("morphseg").segmenter, gold)
    assert expected["word_accuracy"] < 100
    assert {name: 100 * scores[f"morphseg_{name}"] for name in expected} == pytest.approx(expected)


def test_package(assembled, tmp_path, monkeypatch):
    run_spacy("package", assembled, tmp_path, "--name", "toy", "--build", "none")
    package = tmp_path / "xx_toy-0.0.0"
    assert "spacy-morphseg" in str(json.loads((package / "meta.json").read_text())["requirements"])
    (package / "xx_toy" / "meta.json").write_bytes((package / "meta.json").read_bytes())
    monkeypatch.syspath_prepend(package)
    assert importlib.import_module("xx_toy").load()("tazoming")._.morphs == [("tazom", "ing")]


def test_train_leaves_the_component_as_it_is(model_folder, segmenter, tmp_path):
    nlp = spacy.blank("xx")
    nlp.add_pipe("morphseg", config={"model": str(model_folder)})
    nlp.add_pipe("senter")
    nlp.config["training"]["max_steps"] = 2
    nlp.config.to_disk(tmp_path / "config.cfg")
    doc = spacy.tokens.Doc(nlp.vocab, ["bak", "ing", "moz"], sent_starts=[True, False, True])
    DocBin(docs=[doc]).to_disk(tmp_path / "docs.spacy")
    paths = ["--paths.train", tmp_path / "docs.spacy", "--paths.dev", tmp_path / "docs.spacy"]
    run_spacy("train", tmp_path / "config.cfg", "--output", tmp_path, *paths)
    assert (
        spacy.load(tmp_path / "model-last").get_pipe("morphseg").segmenter.fingerprint
        == segmenter.fingerprint
    )
