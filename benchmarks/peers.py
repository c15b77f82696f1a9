"""The tools that people use today. Each trains in its constructor and has the Segmenter's `segment`."""

import io
import random
import tempfile
from pathlib import Path


class CrfSuite:
    """A B/M/E/S tagger on the 1 to 5 letters on each side of a gap (Ruokolainen et al. 2013)."""

    def __init__(self, lexicon, iterations=150):
        """`lexicon` maps each word to its morphs."""
        import pycrfsuite

        trainer = pycrfsuite.Trainer("lbfgs", {"c2": 0.1, "max_iterations": iterations}, verbose=False)
        for word, morphs in lexicon.items():
            tags = "".join("S" if len(morph) == 1 else f"B{'M' * (len(morph) - 2)}E" for morph in morphs)
            trainer.append(self.features(word), list(tags))
        self.folder = tempfile.TemporaryDirectory()
        path = str(Path(self.folder.name, "model"))
        trainer.train(path)
        self.tagger = pycrfsuite.Tagger()
        self.tagger.open(path)

    @staticmethod
    def features(word):
        marked = f"<{word}>"
        return [
            ["bias"]
            + ["L" + marked[at - size : at] for size in range(1, min(5, at) + 1)]
            + ["R" + marked[at : at + size] for size in range(1, min(5, len(marked) - at) + 1)]
            for at in range(1, len(word) + 1)
        ]

    def segment(self, words):
        return [self._segment(word) for word in words]

    def _segment(self, word):
        tags = self.tagger.tag(self.features(word))
        cuts = [at for at, tag in enumerate(tags) if at and tag in "BS"]
        return tuple(word[start:end] for start, end in zip([0, *cuts], [*cuts, len(word)], strict=True))


class Morfessor:
    """Morfessor Baseline on word types. `annotations` maps words to their alternative analyses."""

    def __init__(self, words, annotations=None, seed=0):
        import morfessor

        morfessor.utils.show_progress_bar = False
        random.seed(seed)
        self.model = morfessor.BaselineModel()
        self.model.load_data((1, word) for word in words)
        if annotations:
            self.model.set_annotations({word: list(map(list, found)) for word, found in annotations.items()})
        self.model.train_batch()

    def segment(self, words):
        return [tuple(self.model.viterbi_segment(word)[0]) for word in words]


class SentencePiece:
    """A unigram model. It is no morpheme segmenter, but it sets the bar for speed."""

    def __init__(self, words, vocabulary_size=8000):
        import sentencepiece

        model = io.BytesIO()
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=iter(words),
            model_writer=model,
            vocab_size=vocabulary_size,
            hard_vocab_limit=False,
            add_dummy_prefix=False,
            character_coverage=1.0,
            normalization_rule_name="identity",
            num_threads=1,
            minloglevel=2,
        )
        self.processor = sentencepiece.SentencePieceProcessor(model_proto=model.getvalue())

    def segment(self, words):
        return self.processor.encode(list(words), out_type=str, num_threads=1)
