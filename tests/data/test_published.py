"""Other people's formats: a few lines of each, and the real files where they are at hand."""

import pytest

from spacy_morphseg import MorphsegError, load_lexicon
from spacy_morphseg.data.lexicon import is_label_lexicon, read_entries
from spacy_morphseg.data.schema import Entry, Parse
from spacy_morphseg.data.word_lists import read_word_counts
from tests.data.forms import morphs_in


def test_morpho_challenge_segmentations_give_types_and_forms(write):
    reusing, sheep = read_entries(write("reusing\tre:re_p us:use_V ing:+PCP1\nsheep\tsheep:sheep_N ~:+PL\n"))
    tags = ("re_p", "use_V", "+PCP1")
    assert reusing.parses == (
        Parse(("re", "us", "ing"), ("re", "use", "ing"), ("prefix", "root", "suffix"), tags),
    )
    assert sheep.parses[0].morphs == ("sheep",)


@pytest.mark.parametrize("analysis", ["use_V +PCP1", "used [use_V] going [+PCP1]"])
def test_morpho_challenge_labels_say_nowhere_where_to_cut(write, analysis):
    entries = read_entries(write(f"using\t{analysis}\n"))
    assert entries == [Entry("using", (Parse(("using",), morphemes=("use_V", "+PCP1")),))]
    assert is_label_lexicon(entries) and not is_label_lexicon(read_entries({"cat": ["cat"]}))


def test_morfessor_models_keep_their_counts_and_categories(write):
    assert read_entries(write("7 cat + s\n2 dog\n"))[0] == Entry("cats", (Parse(("cat", "s")),), 7)
    assert read_entries(write("7 cat/STM + s/SUF\n"))[0].parses[0].types == ("root", "suffix")


def test_morfessor_annotations_have_alternatives(write):
    (entry,) = read_entries(write("# checked\nteachers teach er s, teacher s\n"))
    assert [parse.morphs for parse in entry.parses] == [("teach", "er", "s"), ("teacher", "s")]


def test_what_morfessor_itself_saves(tmp_path):
    morfessor = pytest.importorskip("morfessor")
    model, files = morfessor.BaselineModel(), morfessor.MorfessorIO("utf-8")
    model.load_segmentations([(3, word, morphs) for word, morphs in [("cats", ["cat", "s"]), ("é", ["é"])]])
    files.write_segmentation_file(str(tmp_path / "model.txt"), model.get_segmentations())
    assert morphs_in(tmp_path / "model.txt") == {"cats": ("cat", "s"), "é": ("é",)}
    files.write_binary_model_file(str(tmp_path / "model.bin"), model)
    with pytest.raises(MorphsegError, match=r"morfessor -l .*model\.bin -S model\.txt"):
        read_entries(tmp_path / "model.bin")


def test_punctuation_before_a_sigmorphon_mark_parts_no_analyses(write):
    (entry,) = read_entries(write("β-ray\t&beta; @@ray\n"))
    assert [parse.morphemes for parse in entry.parses] == [("&beta;", "ray")]


def test_conllu_counts_the_tokens_that_have_morphs(write, notes):
    row = "1\t{}\t_\tNOUN\t_\t_\t0\troot\t_\t{}\n"
    content = "# text = cats\n" + 2 * row.format("cats", "Gloss=cat|MSeg=cat-s") + row.format("dog", "_")
    assert read_entries(write(content)) == [Entry("cats", (Parse(("cat", "s")),), 2)]
    assert "left out 1 tokens" in notes.pop()
    with pytest.raises(MorphsegError, match="without morphs"):
        read_entries(write(row.format("dog", "_")))


def test_universal_segmentations_give_types(write):
    spans = '{"segmentation": [{"span": [3], "type": "suffix"}, {"span": [0, 1, 2], "type": "stem"}]}'
    assert read_entries(write(f"cats\tcat\tNOUN\tcat + s\t{spans}\n"))[0].parses[0].types == (
        "root",
        "suffix",
    )


def test_the_persian_layout_has_columns_before_the_morphs(write):
    content = "cats cat X 0 cat s\nunkindly kind X 0 un kind ly\nRome Rome E 0 Rome\n"
    assert list(morphs_in(write(content)).values()) == [("cat", "s"), ("un", "kind", "ly"), ("Rome",)]


@pytest.mark.parametrize(
    ("name", "words", "column", "note"),
    [
        ("labelled-morphs.deu.tsv", 1000, "tags", ""),
        ("morfessor-model.pan.txt", 2999, "frequency", ""),
        ("mseg.bej.conllu", 142, "frequency", "588 tokens"),
        ("one-morph-per-column.eng.tsv", 1704, "morphs", ""),
        ("persian-lexicon.txt", 44989, "morphs", "left out 33 rows"),
        ("universal-segmentations.useg", 9, "types", ""),
    ],
)
def test_files_as_published(shared, notes, name, words, column, note):
    dataset = load_lexicon(shared / "data/as-published" / name)
    assert len(dataset) == words and column in dataset.column_names
    assert [note in said for said in notes] == [True] * bool(note)


def test_word_lists_as_published(shared):
    folder = shared / "data/as-published"
    assert read_word_counts(folder / "word-counts.eng.txt")["aaa"] == 133
    assert list(read_word_counts(folder / "word-list-cr-only.tur.txt"))[:3] == ["ve", "bir", "bu"]


def test_morpho_challenge_as_published(shared, notes):
    for path in (shared / "data/as-published/morpho-challenge").iterdir():
        entries = read_entries(path, encoding="latin-1")
        assert len(entries) == len(path.read_bytes().splitlines())
        assert is_label_lexicon(entries) == ("segmentation" not in path.name)
    assert not notes


def test_public_lexicons_lose_no_row(shared, notes):
    for path in (shared / "data/lexicons").glob("*/test.tsv"):
        words = dict.fromkeys(line.split("\t")[0] for line in path.read_text("utf-8").splitlines())
        entries = read_entries(path)
        assert [entry.word for entry in entries] == list(words)
        assert all("".join(parse.morphs) == entry.word for entry in entries for parse in entry.parses)
    assert not notes
