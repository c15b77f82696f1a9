"""Exported tokenizers against BPE and Unigram, on Czech words that neither they nor the segmenter have seen.

python -m benchmarks.tokenizer [--split dev] [--model FOLDER]
"""

import argparse
import tempfile
import time
from pathlib import Path

from tokenizers import Tokenizer, models, pre_tokenizers, trainers

from benchmarks.common import DATA, table, timed
from spacy_morphseg import Segmenter, export_tokenizer, train
from spacy_morphseg.data.lexicon import read_entries
from spacy_morphseg.metrics import score
from spacy_morphseg.workflows.exporting import token_morphs

LEXICON = DATA / "lexicons" / "sigmorphon-ces"
SPELLINGS = {
    "after a space": lambda word: f" {word}",
    "alone": str,
    "capitalised": lambda word: f" {word.title()}",
}


def sentences(split):
    lines = (DATA / "sentences" / "ces" / f"{split}.tsv").read_text("utf-8").splitlines()
    return [line.partition("\t")[0] for line in lines]


def train_peer(model, trainer, text, size):
    tokenizer = Tokenizer(model)
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    alphabet = pre_tokenizers.ByteLevel.alphabet()
    tokenizer.train_from_iterator(
        text, trainer(vocab_size=size, initial_alphabet=alphabet, show_progress=False)
    )
    return tokenizer


def train_ours(segmenter, text, size):
    with tempfile.TemporaryDirectory() as folder:
        export_tokenizer(segmenter, text, folder, vocab_size=size)
        return Tokenizer.from_file(str(Path(folder, "tokenizer.json")))


def boundary_f(tokenizer, gold, spell):
    # Capitals change no offset, so the pieces are scored in lower case.
    predicted = {word: [piece.lower() for piece in token_morphs(tokenizer, spell(word))] for word in gold}
    return score(gold, predicted)["boundary_f"]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--split", default="test", choices=["dev", "test"])
    parser.add_argument("--model", help="By default, the lattice is trained on train.tsv.")
    parser.add_argument("--size", type=int, default=10_000)
    arguments = parser.parse_args()

    segmenter = (
        Segmenter.from_pretrained(arguments.model) if arguments.model else train(LEXICON / "train.tsv")
    )
    text = [*sentences("train"), " ".join(entry.word for entry in read_entries(LEXICON / "train.tsv"))]
    seen = set(" ".join(text).lower().split())
    entries = read_entries(LEXICON / f"{arguments.split}.tsv")
    gold = {e.word: [p.morphs for p in e.parses] for e in entries if e.word.islower() and e.word not in seen}
    own = dict(zip(gold, segmenter.segment(gold), strict=True))
    print(f"{len(gold):,} unseen words. The segmenter's boundary F: {score(gold, own)['boundary_f']}")

    running = " ".join(token for line in sentences("dev") for token in line.split() if token.isalpha())
    systems = {
        "exported": (train_ours, segmenter, text),
        "exported, from the sentences alone": (train_ours, segmenter, sentences("train")),
        "BPE": (train_peer, models.BPE(), trainers.BpeTrainer, text),
        "Unigram": (train_peer, models.Unigram(), trainers.UnigramTrainer, text),
    }
    rows = []
    for name, call in systems.items():
        tokenizer, seconds = timed(*call, arguments.size, clock=time.process_time)
        scores = [boundary_f(tokenizer, gold, spell) for spell in SPELLINGS.values()]
        agreement = boundary_f(tokenizer, {word: [own[word]] for word in own}, SPELLINGS["after a space"])
        fertility = len(tokenizer.encode(running)) / len(running.split())
        rows.append(
            [name, tokenizer.get_vocab_size(), *scores, agreement, f"{fertility:.2f}", f"{seconds:.1f}"]
        )
    print(table(["", "entries", *SPELLINGS, "against the segmenter", "tokens per word", "CPU s"], rows))


if __name__ == "__main__":
    main()
