"""The Trainer's features, as `train` offers them."""

import os
import socket
import subprocess
import sys
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
import torch
from transformers import EarlyStoppingCallback, TrainerCallback, TrainingArguments

from spacy_morphseg import MorphsegError, MorphsegWarning, evaluate, train
from spacy_morphseg.backends.base import Examples
from spacy_morphseg.backends.neural import arguments
from spacy_morphseg.backends.neural.batches import LabelledWords, SimilarLengths
from spacy_morphseg.backends.neural.tokenization import Vocabulary
from spacy_morphseg.data.schema import cut_positions
from spacy_morphseg.text.batch import Words

SMALL = {"backend": "bilstm", "hidden_size": 16, "num_hidden_layers": 1}


class Watcher(TrainerCallback):
    def __init__(self, interrupt_at=None):
        self.interrupt_at = interrupt_at
        self.steps, self.scores = 0, []

    def on_step_begin(self, args, state, control, **_):
        if state.global_step == self.interrupt_at:
            raise KeyboardInterrupt
        self.args = args
        self.steps += 1

    def on_evaluate(self, args, state, control, metrics, **_):
        self.scores.append(metrics["eval_boundary_f"])


def watch(lexicon, **options):
    watcher = Watcher()
    watcher.segmenter = train(
        lexicon, **SMALL | options | {"callbacks": [watcher, *options.get("callbacks", [])]}
    )
    return watcher


def test_a_run_leaves_no_file_and_prints_nothing(lexicon, held_out, tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    train(lexicon, dev=held_out, max_steps=4, **SMALL)
    assert (list(tmp_path.iterdir()), *capfd.readouterr()) == ([], "", "")


def test_the_seed_decides_the_weights(lexicon):
    first, again, other = (train(lexicon, max_steps=4, seed=seed, **SMALL).fingerprint for seed in (1, 1, 2))
    assert first == again != other


def test_stock_arguments_override_only_what_they_set(lexicon, tmp_path):
    stock = TrainingArguments(tmp_path, max_steps=3, per_device_train_batch_size=16, weight_decay=0.0)
    run = watch(lexicon, training_args=stock)
    assert (run.steps, run.args.train_batch_size, run.args.weight_decay) == (3, 16, 0)
    assert run.args.learning_rate > 100 * stock.learning_rate
    assert (tmp_path / "checkpoint-3").is_dir()


def test_arguments_as_yaml_reads_them(lexicon):
    chosen = {"learning_rate": "1e-3", "save_strategy": False, "num_train_epochs": 2}
    run = watch(lexicon, training_args=chosen, batch_size=100, splicing=0)
    assert (run.steps, run.args.learning_rate) == (8, 0.001)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"training_args": {"learnig_rate": 1}}, "Did you mean 'learning_rate'"),
        ({"training_args": {"learning_rate": "fast"}}, "must be a number"),
        ({"training_args": {"lr_scheduler_type": "wavy"}}, "cannot be used"),
        ({"training_args": {"eval_strategy": "epoch"}}, "pass dev"),
        ({"training_args": "quick"}, "must be transformers.TrainingArguments"),
        ({"training_args": {"learning_rate": 1e12, "max_steps": 3}}, "diverged"),
        ({"resume_from_checkpoint": True}, "output_dir"),
        ({"resume_from_checkpoint": "nowhere"}, "not a checkpoint"),
    ],
)
def test_faults_name_their_cure(lexicon, options, message):
    with pytest.raises(MorphsegError, match=message):
        train(lexicon, **SMALL, **options)


@pytest.mark.parametrize("stopping", [{"patience": 2}, {"callbacks": [EarlyStoppingCallback(2)]}])
def test_training_stops_early_and_keeps_the_best_model(lexicon, held_out, stopping):
    # Cuts after every letter: the more that the network learns, the worse it does on these.
    dev = {word: list(word) for word in held_out}
    run = watch(lexicon, dev=dev, max_steps=1000, training_args={"eval_steps": 2}, **stopping)
    assert run.steps < 30
    assert max(run.scores) == run.scores[-3] > run.scores[-1] + 2
    assert evaluate(run.segmenter, dev)["boundary_f"] == pytest.approx(max(run.scores), abs=1)


def test_a_resumed_run_ends_as_an_unbroken_one(lexicon, held_out, tmp_path):
    options = {**SMALL, "dev": held_out, "max_steps": 40, "patience": 10, "batch_size": 64}
    saving = {**options, "training_args": {"output_dir": tmp_path / "run"}, "resume_from_checkpoint": True}
    with pytest.raises(KeyboardInterrupt), pytest.warns(MorphsegWarning, match="no checkpoint"):
        train(lexicon, callbacks=[Watcher(interrupt_at=18)], **saving)
    with pytest.raises(MorphsegError, match="another lexicon"):
        train({word.replace("z", "q"): [word.replace("z", "q")] for word in lexicon}, **saving)
    resumed = watch(lexicon, **saving)
    assert resumed.steps == 40 - 16
    assert resumed.segmenter.fingerprint == train(lexicon, **options).fingerprint


def test_fine_tuning_learns_new_letters_and_keeps_what_it_knew(lexicon, held_out, tmp_path):
    def with_new_suffix(words):
        return {word + "ščč": (*morphs, "ščč") for word, morphs in words.items()}

    train(lexicon, max_steps=120, **SMALL).save_pretrained(tmp_path / "base")
    tuned = train(with_new_suffix(lexicon), base=tmp_path / "base", max_steps=40)
    assert evaluate(tuned, with_new_suffix(held_out))["boundary_f"] > 90
    barely = train(with_new_suffix(lexicon), base=tmp_path / "base", max_steps=1)
    assert evaluate(barely, held_out)["boundary_f"] > 90
    with pytest.raises(MorphsegError, match="hidden_size=16"):
        train(lexicon, base=tuned, hidden_size=8)


def test_an_accelerator_is_used_unless_declined(monkeypatch):
    monkeypatch.setattr(torch.accelerator, "is_available", lambda: True)
    assert "use_cpu" not in arguments._devices({})
    assert arguments._devices({"use_cpu": True})["use_cpu"]


def test_an_epoch_holds_every_word_once_and_splices_of_them(lexicon):
    vocabulary = Vocabulary().extended("".join(lexicon))
    examples = Examples(Words.of(list(lexicon)), [[cut_positions(morphs)] for morphs in lexicon.values()])
    words = LabelledWords(examples, vocabulary, splicing=0.5)
    batch = words.__getitems__(list(SimilarLengths(words, 32, seed=0)))
    seen = []
    for ids, labels in zip(batch["input_ids"].numpy(), batch["labels"].numpy(), strict=True):
        word = "".join(vocabulary.tokens[number] for number in ids[labels >= 0])
        seen.append(tuple(word[a:b] for a, b in pairwise([0, *np.flatnonzero(labels == 1), len(word)])))
    assert len(seen) == 600
    assert set(lexicon.values()) < set(seen)
    assert set().union(*seen) == set().union(*lexicon.values())


TWO_PROCESSES = """
import os, pathlib, torch
from spacy_morphseg import train
from tests import toy

lexicon, dev = toy.make_lexicon(200), toy.make_lexicon(30, 1)
segmenter = train(lexicon, dev=dev, backend="bilstm", max_steps=9, hidden_size=8)
assert torch.distributed.get_world_size() == 2
pathlib.Path(f"rank{os.environ['RANK']}").write_text(segmenter.fingerprint)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="names Linux's loopback interface")
def test_two_processes_under_torchrun_train_one_model(tmp_path):
    (tmp_path / "job.py").write_text(TWO_PROCESSES)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    loopback = ["--master-addr=127.0.0.1", "--local-addr=127.0.0.1", f"--master-port={port}"]
    variables = {
        "GLOO_SOCKET_IFNAME": "lo",
        "CUDA_VISIBLE_DEVICES": "",
        "PYTHONPATH": str(Path(__file__).parents[3]),
    }
    command = [sys.executable, "-m", "torch.distributed.run", "--nproc-per-node=2", *loopback, "job.py"]
    subprocess.run(command, cwd=tmp_path, env=os.environ | variables, check=True, timeout=600)
    assert (tmp_path / "rank0").read_text() == (tmp_path / "rank1").read_text()
