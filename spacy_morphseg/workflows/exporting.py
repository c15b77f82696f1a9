"""export_tokenizer(): a byte-level tokenizer that cuts like a segmenter, and loads without this package."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from itertools import chain, islice
from pathlib import Path
from typing import Any

import numpy as np

from ..data.word_lists import text_lines
from ..errors import MorphsegError, needs_extra
from ..files import PathLike, check_output, replacing
from ..metrics import summarize, tally
from ..model.tokenizing import tokenize_chunks
from ..progress import track
from ..segmenter import Segmenter, as_segmenter
from .unigram import Examples, choose_pieces, fit_scores

END, PAD = "<|endoftext|>", "<|pad|>"
MIN_VOCAB_SIZE = 256 + 2

# No piece reaches across these: text up to the next white space, with one space in front, or white space.
_CHUNK = r" ?\S+|\s+(?!\S)|\s+"
_MAX_CHUNKS = 200_000
_MAX_TOKEN_LENGTH = 48
_HELD_OUT_EVERY = 10
# A lower-case word also comes after a bracket, or opens a sentence: (space, capital, share of its weight).
_OTHER_SPELLINGS = ((" ", False, 0.3), ("", False, 0.15), (" ", True, 0.1), ("", True, 0.05))

_MEASURES = ("boundary_precision", "boundary_recall", "boundary_f", "word_accuracy")

_CONFIG = {
    "tokenizer_class": "PreTrainedTokenizerFast",
    "bos_token": END,
    "eos_token": END,
    "pad_token": PAD,
    "clean_up_tokenization_spaces": False,
    "split_special_tokens": True,  # a text that quotes a special token is text like any other
    "model_input_names": ["input_ids", "attention_mask"],
}
_TOKENIZER_FILE, _CONFIG_FILE, _REPORT_FILE = "tokenizer.json", "tokenizer_config.json", "agreement.json"


def export_tokenizer(
    model: Any, text: Any, output: PathLike, *, vocab_size: int = 32_000, encoding: str = "utf-8"
) -> dict[str, float]:
    """Write a folder that `AutoTokenizer` loads, with at most `vocab_size` entries, and return a report.

    model: a Segmenter, or the name of one.
    text: running text, as a path or an iterable of strings.

    The report comes from a first tokenizer, scored on a tenth of the text that it was not fitted to.
    """
    if not isinstance(vocab_size, int) or vocab_size < MIN_VOCAB_SIZE:
        raise MorphsegError(
            f"The vocabulary size must be {MIN_VOCAB_SIZE} or more, for 256 bytes and two special tokens, "
            f"not {vocab_size!r}."
        )
    with needs_extra("tokenizer"):
        import tokenizers  # noqa: F401
    _check_folder(output, text)
    segmenter = as_segmenter(model)
    chunks = _count_chunks(text, encoding)
    counts = _segmented_counts(segmenter, chunks)
    held_out = _held_out_words(counts)
    rest = {morphs: count - held_out.get(morphs, 0) for morphs, count in counts.items()}
    tokenizer = _fit(counts, vocab_size)
    report = {"vocab_size": tokenizer.get_vocab_size(), **_agreement(_fit(rest, vocab_size), held_out)}
    with replacing(output) as folder:
        folder.mkdir()
        (folder / _TOKENIZER_FILE).write_text(tokenizer.to_str(), "utf-8")
        for name, content in (_CONFIG_FILE, _CONFIG), (_REPORT_FILE, report):
            (folder / name).write_text(json.dumps(content, indent=2) + "\n")
    return report


def token_morphs(tokenizer: Any, word: str) -> tuple[str, ...]:
    """The pieces of a word, without the space in front of it. A character that falls into bytes is one."""
    starts = {start for start, _ in tokenizer.encode(word).offsets}
    first = len(word) - len(word.lstrip(" "))
    cuts = sorted(start for start in starts if start > first)
    return tuple(word[start:end] for start, end in zip([first, *cuts], [*cuts, len(word)], strict=True))


def _check_folder(output: PathLike, text: object) -> None:
    check_output(output, text)
    target = Path(output).expanduser()
    ours = {_TOKENIZER_FILE, _CONFIG_FILE, _REPORT_FILE}
    if target.is_file() or {path.name for path in target.glob("*")} not in (set(), ours):
        raise MorphsegError(
            f"{output} holds more than an exported tokenizer, so it is left alone. Name a new folder."
        )


def _count_chunks(text: Any, encoding: str) -> dict[str, int]:
    chunks: Counter[str] = Counter()
    find = re.compile(_CHUNK).findall
    for line in track(text_lines(text, encoding=encoding), "Counting words"):
        chunks.update(find(line))
        if len(chunks) > 25 * _MAX_CHUNKS:  # this bounds the memory, and costs only rare chunks their counts
            chunks = Counter(dict(chunks.most_common(5 * _MAX_CHUNKS)))
    return dict(chunks.most_common(_MAX_CHUNKS))


def _segmented_counts(segmenter: Segmenter, chunks: Mapping[str, int]) -> dict[tuple[str, ...], int]:
    """How often each token occurs, as its morphs. The first has the space that stands in front of it."""
    tokens = tokenize_chunks(segmenter.model, [chunk.removeprefix(" ") or chunk for chunk in chunks])
    analyses = iter(segmenter.segment(chain.from_iterable(tokens)))
    counts: Counter[tuple[str, ...]] = Counter()
    for (chunk, count), row in zip(chunks.items(), tokens, strict=True):
        space = " " * (len(chunk) - sum(map(len, row)))
        for token, (first, *others) in zip(row, islice(analyses, len(row)), strict=True):
            # UTF-8 has no bytes for a lone surrogate.
            if len(token) <= _MAX_TOKEN_LENGTH and not re.search("[\ud800-\udfff]", token):
                counts[space + first, *others] += count
            space = ""
    return counts


def _held_out_words(counts: Mapping[tuple[str, ...], int]) -> dict[tuple[str, ...], int]:
    """Every tenth occurrence of a word. As in new text, some are of words that occur nowhere else."""
    words = [morphs for morphs in counts if any(map(str.isalpha, "".join(morphs)))]
    totals = np.cumsum([0, *map(counts.__getitem__, words)])
    if totals[-1] < _HELD_OUT_EVERY:
        raise MorphsegError(f"The text has {totals[-1]} words, too few for a tokenizer. Give running text.")
    shares = np.diff(totals // _HELD_OUT_EVERY).tolist()
    return {morphs: share for morphs, share in zip(words, shares, strict=True) if share}


def _examples(counts: Mapping[tuple[str, ...], int]) -> Examples:
    """Weights grow slowly with counts, because rare words say most about the words that are yet to come."""
    least = min(filter(None, counts.values()))
    examples: defaultdict[tuple[str, ...], float] = defaultdict(float)
    for (first, *others), count in filter(lambda item: item[1], counts.items()):
        weight = (count / least) ** 0.5
        examples[first, *others] += weight
        bare = first.removeprefix(" ")
        if bare.isalpha() and bare == bare.lower():
            for space, capital, share in _OTHER_SPELLINGS:
                examples[space + (bare.capitalize() if capital else bare), *others] += share * weight
    return examples


def _fit(counts: Mapping[tuple[str, ...], int], vocab_size: int) -> Any:
    from tokenizers import Regex, Tokenizer, decoders, models, pre_tokenizers

    examples = _examples(counts)
    pieces = [
        piece for piece in choose_pieces(examples, vocab_size - MIN_VOCAB_SIZE) if piece not in (END, PAD)
    ]
    scores = fit_scores(examples, pieces).round(4).tolist()
    to_bytes = pre_tokenizers.ByteLevel(add_prefix_space=False, use_regex=False)
    # A stray byte scores worse than any piece, so a character that has a piece never falls apart.
    vocabulary = dict.fromkeys(sorted(to_bytes.alphabet()), min(*scores, -1.0))
    vocabulary |= {
        to_bytes.pre_tokenize_str(piece)[0][0]: value for piece, value in zip(pieces, scores, strict=True)
    }
    tokenizer = Tokenizer(models.Unigram(list(vocabulary.items()), None, False))
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence(
        [pre_tokenizers.Split(Regex(_CHUNK), "isolated"), to_bytes]
    )
    tokenizer.decoder = decoders.ByteLevel()
    tokenizer.add_special_tokens([END, PAD])
    return tokenizer


def _agreement(tokenizer: Any, counts: Mapping[tuple[str, ...], int]) -> dict[str, float]:
    """How the tokenizer's cuts compare with the segmenter's, with each word counted as often as it occurs."""
    tallies, tokens = [], []
    for first, *others in counts:
        written = "".join([first, *others])
        word = written.lstrip(" ")
        tallies.append(
            tally({word: [(first.lstrip(" "), *others)]}, {word: token_morphs(tokenizer, written)})
        )
        tokens.append(len(tokenizer.encode(written)))
    weights = list(counts.values())
    scores = summarize(np.concatenate(tallies), weights)
    return {
        **{name: scores[name] for name in _MEASURES},
        "tokens_per_word": round(float(np.average(tokens, weights=weights)), 2),
        "morphs_per_word": round(float(np.average(list(map(len, counts)), weights=weights)), 2),
    }
