import csv
import gzip
import io
import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_morphseg.cli import pipe
from spacy_morphseg.workflows import chunks
from tests import toy
from tests.strategies import tokens


@pytest.fixture(scope="module")
def segment(run_cli, model_folder):
    return lambda *arguments, stdin="": run_cli("segment", "-m", model_folder, *arguments, stdin=stdin)


def test_white_space_and_line_ends_are_kept(segment):
    text = "\ufeffUntazoming\t tazomed  \r\n\n\n(tazomful)"
    assert segment(stdin=text).out == "\ufeffUn|tazom|ing\t tazom|ed  \r\n\n\n(tazom|ful)"


def test_the_separator_and_the_backslash_are_escaped(segment):
    assert segment(stdin=r"a|b \ tazomed").out == r"a\|b \\ tazom|ed"


@pytest.mark.parametrize("separator", ["|", "@@ ", " + ", " ", "a"])
@given(lines=st.lists(tokens, max_size=4))
def test_segment_then_join_gives_the_same_bytes(segment, run_cli, separator, lines):
    content = " tazoming".join(lines).encode(errors="surrogatepass")
    marked = segment("--separator", separator, stdin=content).stdout
    assert run_cli("join", "--separator", separator, stdin=marked).stdout == content
    if separator == "@@ ":
        assert re.sub(rb"(?m)(@@ )|(@@ ?$)", b"", marked) == content


def test_tsv_has_a_row_for_each_token_and_no_formula(segment):
    result = segment("--format", "tsv", stdin='Untazoming =1+1 "')
    word, *others = csv.DictReader(io.StringIO(result.out), delimiter="\t")
    assert list(word.values())[:5] == [
        "Untazoming",
        "Un|tazom|ing",
        "prefix|root|suffix",
        "un|tazom|ing",
        "tazom",
    ]
    assert [row["word"] for row in others] == ["'=", "1", "'+", "1", '"']


def test_jsonl_has_an_object_for_each_line(segment):
    first, blank = map(json.loads, segment("--format", "jsonl", stdin="Untazoming!\r\n\n").out.splitlines())
    assert (first["text"], blank) == ("Untazoming!", {"text": "", "tokens": []})
    assert first["tokens"][0].pop("confidence") > 0.5
    assert first["tokens"][0] == {
        "text": "Untazoming",
        "morphs": ["Un", "tazom", "ing"],
        "offsets": [[0, 2], [2, 7], [7, 10]],
        "types": ["prefix", "root", "suffix"],
        "forms": ["un", "tazom", "ing"],
        "stem": "tazom",
    }


def test_conllu_has_the_morphs_in_misc(segment):
    assert segment("--format", "conllu", stdin="\nUntazoming.\n").out.split("\n") == [
        "# sent_id = 2",
        "# text = Untazoming.",
        "1\tUntazoming\t_\t_\t_\t_\t_\t_\t_\t"
        "MForms=un-tazom-ing|MSeg=Un-tazom-ing|MStem=tazom|MTypes=prefix-root-suffix|SpaceAfter=No",
        "2\t.\t_\t_\t_\t_\t_\t_\t_\t_",
        "",
        "",
    ]


@given(lines=st.lists(tokens, max_size=3))
def test_every_format_is_well_formed_for_any_text(segment, lines):
    content = "\n".join(lines).encode(errors="replace")
    letters = "".join(content.decode().split())
    objects = map(json.loads, segment("--format", "jsonl", stdin=content).out.split("\n")[:-1])
    assert "".join(token["text"] for line in objects for token in line["tokens"]) == letters
    rows = [line.split("\t") for line in segment("--format", "conllu", stdin=content).out.splitlines()]
    assert "".join(row[1] for row in rows if len(row) == 10) == letters
    table = csv.reader(io.StringIO(segment("--format", "tsv", stdin=content).out), delimiter="\t")
    assert {len(row) for row in table} == {6}


@pytest.mark.parametrize("format", ["text", "conllu"])
@pytest.mark.parametrize("jobs", [1, 2])
def test_small_blocks_a_full_cache_and_jobs_change_nothing(segment, monkeypatch, format, jobs):
    text = "".join(f"{number} {word}\n" for number, word in enumerate(toy.make_lexicon(600, seed=3)))
    text += " ".join(map(str, range(600))) + " 100%s\n" + text
    expected = segment("--format", format, stdin=text)
    assert "599" in expected.out
    monkeypatch.setattr(pipe, "BLOCK_BYTES", 200)
    monkeypatch.setattr(chunks, "MAX_CHUNKS", 400)
    monkeypatch.setattr(chunks, "MAX_BYTES", 2000)
    assert segment("--jobs", jobs, "--format", format, stdin=text) == expected


def test_a_compressed_file_in_another_encoding(segment, tmp_path):
    (tmp_path / "text.gz").write_bytes(gzip.compress("tazoming §".encode("utf-16")))
    assert segment(tmp_path / "text.gz", "--encoding", "utf-16").stdout.decode("utf-16") == "tazom|ing §"


def test_bytes_that_are_not_text_pass_through_with_a_note(segment):
    result = segment(stdin=b"tazoming \xa7\n")
    assert result.stdout == b"tazom|ing \xa7\n"
    assert "--encoding" in result.err


@pytest.mark.parametrize("format", ["tsv", "jsonl", "conllu"])
def test_bytes_that_are_not_text_cannot_go_into_a_table(segment, format):
    result = segment("--format", format, stdin=b"tazoming \xa7\n")
    assert result.code == 1
    assert "--encoding" in result.err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["missing.txt"], "missing.txt"),
        (["--encoding", "klingon"], "klingon"),
        (["--separator", ""], "cannot be a separator"),
        (["-m", "sv"], "morphseg train --words wordfreq:sv -o sv"),
        (["-m", "./nowhere"], "no model folder"),
    ],
)
def test_a_mistake_is_one_message(segment, arguments, message):
    result = segment(*arguments, stdin="text")
    assert (result.code, result.out, result.err.count("\n")) == (1, "", 1)
    assert message in result.err


def test_ctrl_c_inside_a_kernel_is_quiet(segment, monkeypatch):
    def interrupted(*_):
        raise SystemError("returned a result with an exception set") from KeyboardInterrupt()

    monkeypatch.setattr(chunks.ChunkTable, "number", interrupted)
    assert segment(stdin="text") == (130, b"", "")
