"""Stock Hugging Face use of the networks."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from transformers import (
    AutoModelForTokenClassification,
    AutoTokenizer,
    DataCollatorForTokenClassification,
    Trainer,
    TrainingArguments,
    pipeline,
)

from spacy_morphseg import MorphsegError, Segmenter, evaluate, load_lexicon, train
from spacy_morphseg.hf import make_tokenizer, to_segmenter
from spacy_morphseg.text.batch import Words
from tests import hub_stand_in

TASK = "morph-segmentation"
TEXT = "Kobak  unbakbaking, 3,14 ZAMOZLAR"


@pytest.fixture(scope="module", params=["bilstm", "bilstm-attention", "lstm", "gru", "seq2seq"])
def folder(request, lexicon, tmp_path_factory):
    path = tmp_path_factory.mktemp("hf") / "model"
    rows = {**lexicon, "kobak": ("k", "obak")}
    train(rows, backend=request.param, max_steps=3, hidden_size=24).save_pretrained(path)
    return path


one_network = pytest.mark.parametrize("folder", ["bilstm"], indirect=True)


def load(folder):
    return AutoModelForTokenClassification.from_pretrained(folder), AutoTokenizer.from_pretrained(folder)


def test_the_auto_classes_give_the_segmenters_probabilities(folder):
    model, tokenizer = load(folder)
    batch = tokenizer(["Unbakq", "ZAMOZLAR"], padding=True, return_tensors="pt")
    found = model(**batch).logits.softmax(-1)[..., model.config.label2id["B"]][batch["attention_mask"].bool()]
    expected = Segmenter.from_pretrained(folder).backend.boundary_probabilities(
        Words.of(["unbakq", "zamozlar"])
    )
    torch.testing.assert_close(found, torch.from_numpy(expected))


def test_the_pipeline_answers_as_the_segmenter(folder):
    pipe, segmenter = pipeline(TASK, model=folder), Segmenter.from_pretrained(folder)
    records = pipe(TEXT)
    words = ["Kobak", "unbakbaking", ",", "3,14", "ZAMOZLAR"]
    assert [TEXT[one["start"] : one["end"]] for one in records] == [one["word"] for one in records] == words
    assert [tuple(one["morphs"]) for one in records] == segmenter.segment(words)
    assert records[0]["morphs"] == ["K", "obak"]
    assert pipe(text for text in ["", TEXT]) == pipe(["", TEXT], batch_size=1) == [[], records]


@one_network
def test_a_saved_pipeline_needs_no_remote_code(folder, tmp_path):
    pipe = pipeline(TASK, model=folder)
    pipe.save_pretrained(tmp_path / "saved")
    assert pipeline(TASK, model=tmp_path / "saved")(TEXT) == pipe(TEXT)
    assert not list(tmp_path.rglob("*.py"))


FROM_THE_HUB = """
import sys, spacy_morphseg.hf
from transformers import pipeline
from spacy_morphseg import Segmenter

first = Segmenter.from_pretrained(sys.argv[1]).push_to_hub("ana/toy")
Segmenter.from_pretrained(sys.argv[1], overrides={"kobak": ["ko", "bak"]}).push_to_hub("ana/toy")
for revision, morphs in [(first, ["k", "obak"]), (None, ["ko", "bak"])]:
    assert pipeline("morph-segmentation", model="ana/toy", revision=revision)("kobak")[0]["morphs"] == morphs
"""


@one_network
def test_the_pipeline_loads_a_revision_from_the_hub(folder, tmp_path):
    with hub_stand_in.serving(tmp_path) as (_, variables):
        command = [sys.executable, "-c", FROM_THE_HUB, folder]
        subprocess.run(command, env=os.environ | variables, cwd=Path(__file__).parents[1], check=True)


@pytest.mark.parametrize("folder", ["bilstm", "gru"], indirect=True)
def test_a_plain_trainer_trains_a_saved_model_with_new_letters(folder, lexicon, held_out, tmp_path):
    def respelt(words):
        return {
            word.replace("k", "č"): [m.replace("k", "č") for m in morphs] for word, morphs in words.items()
        }

    model, tokenizer = load(folder)
    tokenizer.add_tokens(["č"])
    with pytest.raises(MorphsegError, match="resize_token_embeddings"):
        to_segmenter(model, tokenizer)
    model.resize_token_embeddings(len(tokenizer), mean_resizing=False)
    trainer = Trainer(
        model,
        TrainingArguments(
            tmp_path, max_steps=100, learning_rate=0.02, per_device_train_batch_size=16, use_cpu=True
        ),
        DataCollatorForTokenClassification(tokenizer),
        load_lexicon(respelt(lexicon)).map(lambda rows: tokenizer(rows["word"]), batched=True),
        processing_class=tokenizer,
    )
    trainer.train()
    trainer.save_model(tmp_path / "bare")

    unseen = list(respelt(held_out))
    segmenter = to_segmenter(model, tokenizer, {**respelt(lexicon), "zamoz": ["z", "amoz"]})
    assert evaluate(segmenter, respelt(held_out))["boundary_f"] > 85
    segmenter.save_pretrained(tmp_path / "whole")
    assert Segmenter.from_pretrained(tmp_path / "whole").segment(["zamoz"]) == [("z", "amoz")]
    for pipe in (pipeline(TASK, model=tmp_path / "bare"), pipeline(TASK, model=model, tokenizer=tokenizer)):
        assert [tuple(record["morphs"]) for [record] in pipe(unseen)] == segmenter.segment(unseen)


@one_network
def test_misuse_is_explained(folder, segmenter):
    model, tokenizer = load(folder)
    with pytest.raises(MorphsegError, match="on the right"):
        model(**tokenizer(["a", "bak"], padding=True, padding_side="left", return_tensors="pt"))
    with pytest.raises(MorphsegError, match="its tokenizer"):
        pipeline(TASK, model=model)
    with pytest.raises(MorphsegError, match="runs networks"):
        pipeline(TASK, model=segmenter)
    with pytest.raises(MorphsegError, match="list of texts"):
        pipeline(TASK, model=folder)(3)


@pytest.fixture(scope="module")
def turkish():
    return make_tokenizer(["ılık", "izmir", "[PAD]"], "tr")


def test_the_tokenizer_folds_case_by_language(turkish):
    assert turkish("ILIKİzmir") == turkish("ılıkizmir")


@given(text=st.text() | st.sampled_from(["[PAD]", "[UNK]", " a  b\n"]))
def test_the_tokenizer_gives_one_id_for_each_character(turkish, text):
    ids = turkish(text)["input_ids"]
    assert len(ids) == len(text)
    assert turkish.pad_token_id not in ids
