"""What the Trainer and the Segmenter add to the default bilstm: python -m benchmarks.neural_overhead

Set OMP_NUM_THREADS=1. Rivals take turns in one process, and each one's least CPU time counts.
"""

import time
from copy import deepcopy
from itertools import groupby

import torch
from transformers import TrainerCallback

from spacy_morphseg import Segmenter, train
from spacy_morphseg.data.lexicon import read_entries
from spacy_morphseg.text.batch import Words

from .common import DATA, table, timed
from .peers import CrfSuite

STEPS, ROUNDS = 200, 3


class Recorder(TrainerCallback):
    """Times the Trainer's loop, batching included, and keeps the batches for the bare loop."""

    def on_train_begin(self, args, state, control, model, **_):
        self.args, self.batches = args, []
        self.hook = model.register_forward_pre_hook(
            lambda _, __, batch: self.batches.append(batch), with_kwargs=True
        )
        self.start = time.process_time()

    def on_train_end(self, *_, **__):
        self.seconds = time.process_time() - self.start
        self.hook.remove()


def bare_loop(model, batches, args):
    optimizer = torch.optim.AdamW(model.train().parameters(), args.learning_rate / 10, fused=True)
    for batch in batches:
        with torch.autocast(model.device.type, torch.bfloat16, enabled=args.bf16):
            loss = model(**batch).loss
        loss.backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), args.max_grad_norm)
        optimizer.step()
        optimizer.zero_grad()


def ready_batches(network, words, rows):
    """Tensors of ids, each of words of one length."""
    by_length = groupby(sorted(words, key=len), len)
    tables = (network.vocabulary.encode(Words.of(list(same))).reshape(-1, size) for size, same in by_length)
    return [batch for ids in tables for batch in torch.from_numpy(ids).split(rows)]


@torch.inference_mode()
def bare_forward(model, batches):
    for batch in batches:
        model(batch)


def seconds(function, *arguments):
    return timed(function, *arguments, clock=time.process_time)[1]


def main():
    folder = DATA / "lexicons" / "fas"
    entries = read_entries(folder / "train.tsv")
    words = [entry.word for part in ("dev", "test") for entry in read_entries(folder / f"{part}.tsv")]

    loops = []
    for _ in range(ROUNDS):
        run = Recorder()
        options = {"max_steps": STEPS, "callbacks": [run], "training_args": {"use_cpu": True}}
        trained = train(entries, backend="bilstm", **options)
        loops.append(
            (run.seconds, seconds(bare_loop, deepcopy(trained.backend.model), run.batches, run.args))
        )
    trainer, bare = (min(times) / STEPS * 1000 for times in zip(*loops, strict=True))
    rows = [["Trainer", f"{trainer:.2f}", f"{trainer / bare:.2f}"], ["Bare loop", f"{bare:.2f}", 1]]
    print(table(["Training", "ms a step", "Ratio"], rows), end="\n\n")

    network = trained.backend
    rivals = {
        "segment, cache off": (Segmenter(trained.model, cache_size=0).segment, words),
        **{
            f"Bare forward pass, {rows} words a batch": (
                bare_forward,
                network.model,
                ready_batches(network, words, rows),
            )
            for rows in (32, 256, 1024)
        },
        # Its speed does not depend on how long it was trained.
        "CRFsuite": (CrfSuite({entry.word: entry.parses[0].morphs for entry in entries}, 5).segment, words),
    }
    rounds = [[seconds(*call) for call in rivals.values()] for _ in range(2 * ROUNDS)]
    least = [min(times) for times in zip(*rounds, strict=True)]
    rows = [
        [name, f"{len(words) / taken:,.0f}", f"{least[0] / taken:.2f}"]
        for name, taken in zip(rivals, least, strict=True)
    ]
    print(table(["Segmenting", "Words a second", "segment's time over this"], rows))


if __name__ == "__main__":
    main()
