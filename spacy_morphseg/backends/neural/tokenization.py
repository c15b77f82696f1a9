"""One token per letter: as a numpy table for speed, and as a stock tokenizer for everyone else."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Self

import numpy as np
from tokenizers import Regex, Tokenizer, decoders, models, normalizers, pre_tokenizers
from transformers import TokenizersBackend

from ...text.batch import Words
from ...text.folding import fold_case

PAD, UNKNOWN = 0, 1
SPECIAL_TOKENS = ("[PAD]", "[UNK]")
_LAST_CASED_LETTER = 0x1E943


class Vocabulary:
    """The tokens of a network, in the order of their ids."""

    def __init__(self, tokens: Sequence[str] = SPECIAL_TOKENS) -> None:
        self.tokens = tuple(tokens)
        id_of = {ord(token): number for number, token in enumerate(tokens) if len(token) == 1}
        # The last entry stands for every higher code point.
        self._table = np.full(max(id_of, default=0) + 2, UNKNOWN)
        self._table[list(id_of)] = list(id_of.values())

    @classmethod
    def from_vocab(cls, vocab: dict[str, int]) -> Self:
        return cls(sorted(vocab, key=vocab.__getitem__))

    def __len__(self) -> int:
        return len(self.tokens)

    def fits(self, vocab_size: int) -> bool:
        return self.tokens[: len(SPECIAL_TOKENS)] == SPECIAL_TOKENS and len(self) <= vocab_size

    def extended(self, letters: Iterable[str]) -> "Vocabulary":
        """This vocabulary with any new letters at its end, so that the old ones keep their ids."""
        new = set(letters).difference(self.tokens)
        # A lone surrogate cannot be written to tokenizer.json, so it stays unknown.
        return Vocabulary(
            [*self.tokens, *sorted(letter for letter in new if not "\ud800" <= letter <= "\udfff")]
        )

    def encode(self, words: Words) -> np.ndarray:
        """The id of each letter of folded words."""
        return self._table.take(words.codes, mode="clip")

    def tokenizer(self, language: str | None = None) -> TokenizersBackend:
        """A stock tokenizer that folds text as the Segmenter does, and then gives the ids of `encode`."""
        pad, unknown = SPECIAL_TOKENS
        tokenizer = Tokenizer(models.WordLevel({token: n for n, token in enumerate(self.tokens)}, unknown))
        # The stock `Lowercase` turns İ into two tokens, and knows nothing of Turkish I or of variant letters.
        variants = _variants(language)
        tokenizer.normalizer = normalizers.Sequence(
            [normalizers.Replace(Regex(f"[{variants[t]}]"), t) for t in self.tokens if t in variants]
        )
        tokenizer.pre_tokenizer = pre_tokenizers.Split(Regex(r"[\s\S]"), "isolated")
        tokenizer.decoder = decoders.Fuse()
        return TokenizersBackend(
            tokenizer_object=tokenizer,
            pad_token=pad,
            unk_token=unknown,
            split_special_tokens=True,
            model_input_names=["input_ids", "attention_mask"],
        )


def make_tokenizer(words: Iterable[str], language: str | None = None) -> TokenizersBackend:
    """A character tokenizer for a new network, which knows the letters of `words`."""
    return Vocabulary().extended(fold_case("".join(words), language)).tokenizer(language)


@cache
def _variants(language: str | None) -> dict[str, str]:
    """For each folded letter, the other characters that fold to it."""
    characters = "".join(map(chr, range(_LAST_CASED_LETTER + 1)))
    variants: dict[str, str] = defaultdict(str)
    for character, folded in zip(characters, fold_case(characters, language), strict=True):
        if folded != character:
            variants[folded] += character
    return dict(variants)
