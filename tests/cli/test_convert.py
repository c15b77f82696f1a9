import json

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st

from spacy_morphseg import load_lexicon
from spacy_morphseg.data import writing
from spacy_morphseg.data.lexicon import read_entries
from spacy_morphseg.data.schema import Entry, Parse
from spacy_morphseg.pipeline.extensions import analysis_of
from tests import toy

pytestmark = pytest.mark.filterwarnings("error::spacy_morphseg.MorphsegWarning")

SOURCES = {
    "plain": "word\tmorphs\tcount\nunlockable\tun lockable, unlock able\t3\n"
    "=a\t= a\t0.5\nNew York\tNew York\t\n",
    "canonical": "happiness\thappy @@ness\nwent\tgo @@ed\nice creams\tice cream @@s\ncoin-op\tcoin @@op\n",
    "tagged": "reusing\tre:re_p us:use_V ing:+PCP1, reus:reuse_V ing:ing_s\n",
    "labels": "using\tuse_V +PCP1, use_N ing_s\n",
}


@pytest.fixture
def source(tmp_path):
    path = tmp_path / "source.tsv"
    path.write_text(SOURCES["plain"], "utf-8")
    return path


@pytest.mark.parametrize("kind", SOURCES)
@pytest.mark.parametrize("name", ["folder", "a.tsv", "a.tsv.gz", "a.csv", "a.xlsx", "a.jsonl"])
def test_nothing_is_lost(run_cli, source, kind, name):
    source.write_text(SOURCES[kind], "utf-8")
    assert run_cli("convert", source, "-o", source.with_name(name)).code == 0
    assert read_entries(source.with_name(name)) == read_entries(source)


PIECES = st.text("ab'\"\\|,;=-+@#:é\u200c", min_size=1, max_size=3)


@given(
    st.lists(st.lists(PIECES, min_size=1, max_size=3), min_size=1, max_size=5),
    st.sampled_from(["tsv", "csv"]),
)
def test_any_lexicon_comes_back_from_a_table(tmp_path_factory, analyses, format):
    lexicon = {"".join(morphs): tuple(morphs) for morphs in analyses}
    entries = [Entry(word, (Parse(morphs),)) for word, morphs in lexicon.items()]
    path = tmp_path_factory.getbasetemp() / "any-table.txt"
    writing.write_table(entries, path, format)
    assert read_entries(path) == entries


def test_plain_load_dataset_reads_the_folder_and_sees_it_change(run_cli, source, tmp_path, monkeypatch):
    import datasets

    monkeypatch.setattr(datasets.config, "USE_PARQUET_EXPORT", False)
    for content in (SOURCES["plain"], SOURCES["plain"].replace("un lockable", "un lock able")):
        source.write_text(content, "utf-8")
        assert run_cli("convert", source, "-o", tmp_path / "words").code == 0
        loaded = datasets.load_dataset(str(tmp_path / "words"), split="train", cache_dir=tmp_path / "cache")
        assert loaded.to_list() == load_lexicon(source).to_list()
        assert loaded.features["labels"].feature.names == ["L", "B"]


def test_morfessor_reads_the_annotations(run_cli, source, tmp_path):
    morfessor = pytest.importorskip("morfessor")
    result = run_cli("convert", source, "-o", tmp_path / "a.txt", "--to", "morfessor")
    assert "Left out 1: 'New York'" in result.err
    expected = {"unlockable": [["un", "lockable"], ["unlock", "able"]], "=a": [["=", "a"]]}
    assert morfessor.MorfessorIO("utf-8").read_annotations_file(str(tmp_path / "a.txt")) == expected
    assert [entry.parses for entry in read_entries(tmp_path / "a.txt")] == [
        entry.parses for entry in read_entries(source)[:2]
    ]


def test_docbin_holds_the_gold_morphs(run_cli, source, tmp_path):
    assert run_cli("convert", source, "-o", tmp_path / "gold", "--to", "docbin").code == 0
    docs = spacy.tokens.DocBin().from_disk(tmp_path / "gold").get_docs(spacy.vocab.Vocab())
    assert [analysis_of(doc[0]).morphs for doc in docs] == [
        ("un", "lockable"),
        ("=", "a"),
        ("New", " ", "York"),
    ]


def test_only_our_own_untouched_folder_is_replaced(run_cli, source, tmp_path):
    for name in ("edited", "added", "ours"):
        run_cli("convert", source, "-o", tmp_path / name)
    (tmp_path / "edited/README.md").write_text("My own card")
    (tmp_path / "added/notes.txt").write_text("Mine")
    (tmp_path / "file").write_text("Mine")
    before = {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}
    for lexicon, output, *flags in [
        (source, "edited"),
        (source, "added"),
        (source, "file"),
        (source, "ours", "--to", "tsv"),
        (source, source.name),
        (source, "."),
        (source, "a.csv", "--to", "xlsx"),
        (tmp_path / "ours", "ours"),
        (tmp_path / "ours", "ours/train.parquet", "--to", "tsv"),
        (tmp_path / "missing.tsv", "ours"),
    ]:
        result = run_cli("convert", lexicon, "-o", tmp_path / output, *flags)
        assert result.code == 1 and result.err.startswith("Error: ")
    assert {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()} == before


@pytest.mark.parametrize(
    "flags", [["tsv"], ["tsv", "--separator", "@@ "], ["tsv", "--separator", " "], ["jsonl"], ["conllu"]]
)
def test_segmented_text_loads_as_a_lexicon(run_cli, model_folder, segmenter, tmp_path, flags):
    first, second = list(toy.make_lexicon(40))[:2]
    text = f'{first.title()}, "un{second}ing" re{first}-{second}ed | \\ = -\n\n{first.title()}\n'
    output = tmp_path / "output.txt"
    output.write_bytes(run_cli("segment", "-m", model_folder, "--format", *flags, stdin=text).stdout)
    entries = read_entries(output)
    assert len(entries) == (3 if flags == ["conllu"] else 9) and entries[0].frequency == 2
    for entry, analysis in zip(entries, segmenter.analyze([entry.word for entry in entries]), strict=True):
        (parse,) = entry.parses
        assert (parse.morphs, parse.types) == (analysis.morphs, analysis.types)
        assert (parse.forms or parse.morphs) == analysis.forms


def test_json_lines_have_the_datasets_fields(run_cli, source, tmp_path):
    run_cli("convert", source, "-o", tmp_path / "a.jsonl")
    assert json.loads((tmp_path / "a.jsonl").read_text("utf-8").splitlines()[0]) == {
        "word": "unlockable",
        "morphs": ["un", "lockable"],
        "alternatives": [["unlock", "able"]],
        "frequency": 3,
    }
