import json
import random
from itertools import combinations, pairwise

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from transformers import AutoTokenizer

from spacy_morphseg import MorphsegError, export_tokenizer
from spacy_morphseg.metrics import score
from spacy_morphseg.workflows.exporting import token_morphs
from spacy_morphseg.workflows.unigram import edge_marginals, fit_scores


@pytest.fixture(scope="module")
def text(lexicon):
    rng = random.Random(0)
    sentences = [" ".join(rng.choices(list(lexicon), k=8)).capitalize() + "." for _ in range(200)]
    return [*sentences, "žluťoučký <|pad|>  \t 3,14 \ud800 " + "x" * 300]


@pytest.fixture(scope="module")
def exported(segmenter, text, tmp_path_factory):
    folder = tmp_path_factory.mktemp("tokenizer")
    report = export_tokenizer(segmenter, iter(text), folder, vocab_size=600)
    return AutoTokenizer.from_pretrained(folder), report


@given(st.text() | st.text(" \t\r\n\x00\xa0'.,abĠ▁ž👩‍👧"))
@example("<|endoftext|> <|pad|><unk> do n't , . e\u0301 \ufeff\ufffd ")
def test_any_text_decodes_to_itself(exported, sample):
    tokenizer, _ = exported
    ids = tokenizer.encode(sample)
    assert tokenizer.decode(ids) == tokenizer.decode(ids, skip_special_tokens=True) == sample


@pytest.mark.parametrize("spell", [" {}".format, str, str.title])
def test_unseen_words_are_cut_at_their_morphs(exported, held_out, spell):
    backend = exported[0].backend_tokenizer
    predicted = {word: [piece.lower() for piece in token_morphs(backend, spell(word))] for word in held_out}
    assert score({word: [morphs] for word, morphs in held_out.items()}, predicted)["boundary_f"] > 90


def test_the_report_and_the_size(exported):
    tokenizer, report = exported
    assert len(tokenizer) == report["vocab_size"] <= 600
    assert report["boundary_f"] > 95
    assert report["morphs_per_word"] - 0.1 < report["tokens_per_word"] < report["morphs_per_word"] + 0.5
    padded = tokenizer(["a", "a a a"], padding=True)["input_ids"][0]
    assert padded[-1] == tokenizer.pad_token_id != tokenizer.eos_token_id


def test_the_command_with_bytes_alone(run_cli, model_folder, text, tmp_path):
    (tmp_path / "text.txt").write_text("\n".join(text[:20]))
    command = [
        "export-tokenizer",
        "-m",
        model_folder,
        "--text",
        tmp_path / "text.txt",
        "-o",
        tmp_path / "out",
    ]
    assert "tokens_per_word" in run_cli(*command).out
    report = json.loads(run_cli(*command, "--vocab-size", 258, "--json").out)
    assert (report["vocab_size"], report["boundary_recall"]) == (258, 100)
    assert report["boundary_precision"] < 50
    assert "258 or more" in run_cli(*command, "--vocab-size", 257).err


def test_other_folders_and_short_texts_are_refused(segmenter, text, tmp_path):
    with pytest.raises(MorphsegError, match="too few"):
        export_tokenizer(segmenter, ["1 2 3", "bak"], tmp_path)
    (tmp_path / "tokenizer.json").write_text("another tokenizer")
    with pytest.raises(MorphsegError, match="left alone"):
        export_tokenizer(segmenter, text, tmp_path)
    assert (tmp_path / "tokenizer.json").read_text() == "another tokenizer"


def test_training_corrects_what_counts_get_wrong():
    # By counts alone, two frequent morphs beat the rare one that they spell.
    examples = {("ab", "c"): 50.0, ("c", "d"): 50.0, ("abd",): 1.0}
    whole, left, right, _ = fit_scores(examples, ["abd", "ab", "d", "c"])
    assert whole > left + right


@given(st.integers(1, 6), st.integers(0, 1000))
def test_marginals_equal_enumeration(length, seed):
    rng = np.random.default_rng(seed)
    spans = [span for span in combinations(range(length + 1), 2) if rng.random() < 0.7]
    scores, rewards = rng.normal(size=len(spans)), rng.normal(size=length)
    masses, total = np.zeros(len(spans)), 0
    for cuts in (cuts for size in range(length) for cuts in combinations(range(1, length), size)):
        path = list(pairwise([0, *cuts, length]))
        if set(path) <= set(spans):
            rows = list(map(spans.index, path))
            mass = np.exp(scores[rows].sum() + 2 * rewards[[0, *cuts]].sum())
            masses[rows] += mass
            total += mass
    edges = np.array([(*span, 0) for span in spans], np.int32).reshape(-1, 3)
    assert edge_marginals(edges, scores, rewards, 2.0) == pytest.approx(masses / (total or 1))
