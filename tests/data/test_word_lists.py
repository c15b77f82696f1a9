"""Word lists, raw text and wordfreq."""

import gzip
import json
import tracemalloc

import pytest

from spacy_morphseg import MorphsegError
from spacy_morphseg.data.word_lists import count_words, read_word_counts, text_lines
from tests.data.forms import ALONE, FORMS, LEXICON

pytestmark = pytest.mark.filterwarnings("error::spacy_morphseg.MorphsegWarning")

WORDS = ["count", "word", "nan", "007", "New York", "dog's", "well-known", "null", "é", "a", "split", "b"]
COUNTS = {word: 12_000 - 997 * rank for rank, word in enumerate(WORDS)}


def written(template, head=""):
    rows = (template.format(word=word, count=COUNTS[word], rank=n) for n, word in enumerate(WORDS, 1))
    return head + "\n".join(rows) + "\n"


@pytest.mark.parametrize(
    "content",
    [
        written("{count} {word}"),
        written("{count:7} {word}"),
        written("{word} {count}"),
        written("{word}\t{count}"),
        written("{word}\t{count:,}\r"),
        written('"{word}","{count:,.2f}"', "\ufeffWord,Frequency\n"),
        written("{word};{count:_}", "My corpus;\n\nWORD;COUNT\n").replace("_", "."),
        written("{rank}\t{word}\t{count}"),
        written("{rank} {word} {count}"),
        written("NOUN\t{word}\t{count}"),
        written("{word},4,{count}", "word,length,n\n"),
        written('{{"word": "{word}", "count": {count}}}'),
        json.dumps(COUNTS),
    ],
)
def test_lists_with_counts(write, content):
    assert read_word_counts(write(content)) == COUNTS


@pytest.mark.parametrize(
    "content",
    [
        written("{word}"),
        written(" {word} \r\n"),
        written("{word}").replace("\n", "\r"),
        written("{rank}\t{word}"),
        written("{rank}. {word}"),
        written("{word}\tNOUN"),
        written("{word}") * 2,
        json.dumps(WORDS),
    ],
)
def test_lists_without_counts_keep_their_order(write, content):
    assert list(read_word_counts(write(content)).items()) == [(word, 1) for word in WORDS]


def test_packed_lists_and_workbooks(write):
    assert read_word_counts(write(gzip.compress(written("{count} {word}").encode()), "a.gz")) == COUNTS
    assert read_word_counts(write({"Words": [["Word", "Count"], *COUNTS.items()]}, "a.xlsx")) == COUNTS


def test_counts_may_be_missing_or_repeated_as_in_morfessor(write):
    assert read_word_counts(write("3 cat\ndog\n2 cat\n4 emu\n")) == {"cat": 5, "emu": 4, "dog": 1}
    assert read_word_counts(write("cat\ndog\n4 emu\n")) == {"emu": 4, "cat": 1, "dog": 1}


def test_a_header_in_another_language_and_a_total_are_named_and_left_out(write, notes):
    content = written("{word};{count}", "Wort;Anzahl\n") + f"Summe;{sum(COUNTS.values())}\n"
    assert read_word_counts(write(content)) == COUNTS
    assert "line 1 ('Wort')" in notes.pop() and "line 14 ('Summe')" in notes.pop()


@pytest.mark.parametrize("form", ["tab", "morfessor", "labels", "json lines", "json mapping", "alone '-'"])
def test_a_lexicon_is_no_word_list(write, form):
    with pytest.raises(MorphsegError, match="as the lexicon"):
        read_word_counts(write((FORMS | ALONE)[form](LEXICON)))


@pytest.mark.parametrize(
    ("content", "cure"),
    [
        ("\n", "is empty"),
        ("happiness\thappy ness\nrunning\trun ing\n", "as the lexicon"),
        ("The cats sat down.\nThen they left.\n", "text="),
        ("The cats sat, and we stood.\nThen, slowly, all left.\nIt was sad, I know.\n", "text="),
        ("cats, dogs, emus, foxes, goats, hens\n", "text="),
        ("café\n".encode("latin-1"), "encoding="),
    ],
)
def test_other_files_are_refused_with_the_cure(write, content, cure):
    with pytest.raises(MorphsegError, match=cure):
        read_word_counts(write(content))


def test_words_in_memory():
    assert list(read_word_counts(word for word in ["b\n", "a", ""])) == ["b", "a"]
    assert list(read_word_counts({"a": 1, "b": 2.5})) == ["b", "a"]
    for wrong in ([], [3], {"a": -1}, {"a": float("nan")}, {"a": 10**400}, {"cats": ["cat", "s"]}, 3):
        with pytest.raises(MorphsegError):
            read_word_counts(wrong)


def test_wordfreq_gives_its_frequencies():
    wordfreq = pytest.importorskip("wordfreq")
    counts = read_word_counts("wordfreq:tr")
    first, later = list(counts)[:1001:1000]
    ratio = wordfreq.word_frequency(first, "tr") / wordfreq.word_frequency(later, "tr")
    assert first == "ve" and counts[first] / counts[later] == pytest.approx(ratio, rel=0.02)
    with pytest.raises(MorphsegError, match=r"Known: .*tr"):
        read_word_counts("wordfreq:xx")


def test_text_gives_its_words_alone(write):
    text = "\ufeffThe cat's well-known, (the cat's) 3,14\r\nhttp://a.org/x\tThe"
    expected = {"The": 2, "cat's": 2, "well-known": 1, "the": 1}
    assert count_words(write(text)) == count_words([text[1:]]) == expected
    assert count_words(["ta+ka"], letters="+") == {"ta+ka": 1}
    with pytest.raises(MorphsegError, match="in a list"):
        count_words("The text itself")
    with pytest.raises(MorphsegError, match="no words"):
        count_words(write("1 2 3"))


def test_text_is_streamed_even_as_one_line(write):
    word = "a" * 99
    path = write(gzip.compress(f"{word} ".encode() * 100_000, 1), "text.gz")
    tracemalloc.start()
    words = sum(part.split().count(word) for part in text_lines(path))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert words == 100_000 and peak < 2_000_000
