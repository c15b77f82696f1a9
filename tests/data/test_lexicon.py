"""Lexicon files as users bring them."""

import bz2
import gzip
import json
import lzma
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_morphseg import MorphsegError, load_lexicon
from spacy_morphseg.data.lexicon import read_entries
from spacy_morphseg.data.schema import Parse
from tests.data import fuzzing
from tests.data.forms import ALONE, FORMS, LEXICON, lines, morphs_in

pytestmark = pytest.mark.filterwarnings("error::spacy_morphseg.MorphsegWarning")

TSV = FORMS["tab"](LEXICON)
CANONICAL = "happiness\thappy ness\nrunning\trun ing\ncats\tcat s\n"


@pytest.mark.parametrize("form", [*FORMS, *ALONE])
def test_every_form_holds_the_same_lexicon(write, form):
    assert list(morphs_in(write((FORMS | ALONE)[form](LEXICON))).items()) == list(LEXICON.items())


SYLLABLES = st.text("abnéжकی'", min_size=1, max_size=3).map(lambda letters: "t" + letters)
CUT_WORDS = st.lists(st.lists(SYLLABLES, min_size=2, max_size=4).map(tuple), min_size=1, max_size=6)


@settings(max_examples=400)
@given(CUT_WORDS, st.sampled_from(sorted(set(FORMS | ALONE) - {"pandas"})))
def test_any_lexicon_reads_back_from_any_form(tmp_path_factory, analyses, form):
    lexicon = {"".join(morphs): morphs for morphs in analyses}
    path = tmp_path_factory.getbasetemp() / "any.txt"
    path.write_bytes((FORMS | ALONE)[form](lexicon).encode())
    assert morphs_in(path) == lexicon


@pytest.mark.parametrize(("suffix", "packer"), [(".gz", gzip), (".bz2", bz2), (".XZ", lzma)])
def test_packed_files_are_read_and_damaged_ones_refused(write, suffix, packer):
    packed = packer.compress(TSV.encode())
    assert morphs_in(write(packed, "a.tsv" + suffix)) == LEXICON
    for damaged in (packed[:-12], TSV.encode()):
        with pytest.raises(MorphsegError, match="damaged"):
            read_entries(write(damaged, "a.tsv" + suffix))


@pytest.mark.parametrize("encoding", ["latin-1", "utf-16", "utf-16-le"])
def test_another_encoding_has_to_be_named(write, encoding):
    path = write(TSV.encode(encoding))
    with pytest.raises(MorphsegError, match="encoding="):
        read_entries(path)
    assert morphs_in(path, encoding=encoding) == LEXICON


@pytest.mark.parametrize(
    "word", ["nan", "null", "None", "NA", "true", "007", '"', "#", "word", "analysis", "["]
)
@pytest.mark.parametrize("delimiter", "\t,")
def test_words_that_look_like_something_else_stay_words(write, word, delimiter):
    row = f"{word}\t{word}\n"
    assert morphs_in(write((row + TSV + row).replace("\t", delimiter))) == {word: (word,), **LEXICON}


@pytest.mark.parametrize("row", ["words\tword s", "segmentation\tsegment ation", "morphs\tmorph s"])
def test_a_first_row_with_known_names_is_a_row_if_it_reads_as_one(write, row):
    assert len(read_entries(write(f"{row}\n{TSV}"))) == len(LEXICON) + 1
    alone = row.split("\t")[1].replace(" ", "-")
    assert len(read_entries(write(f"{alone}\n{ALONE['alone ' + repr('-')](LEXICON)}"))) == len(LEXICON) + 1


@pytest.mark.parametrize(
    ("row", "morphs"),
    [
        ("Teachers\tteach-er-s", "Teach er s"),
        ("İzmirde\tizmir-de", "İzmir de"),
        ("ILIKLAR\tılık-lar", "ILIK LAR"),
        ("co-workers\tco-work-er-s", "co - work er s"),
        ("کتاب\u200cها\tکتاب-ها", "کتاب \u200c ها"),
        ("dog’s\tdog-'s", "dog ’s"),
        ("cafés\t" + unicodedata.normalize("NFD", "café-s"), "café s"),
        ("dogsll\tdog-s=ll", "dog s ll"),
        ("sumulat\ts<um>ulat", "s um ulat"),
        ("bibili\tbi~bili", "bi bili"),
        ("sheep\tsheep-∅", "sheep"),
        ("Øler\tØl-er-Ø", None),
        ("unhappy\tun- happy", "un happy"),
        ("1,000s\t1,000-s", "1,000 s"),
        ("-\t-", "-"),
    ],
)
def test_morphs_are_slices_of_the_word(write, notes, row, morphs):
    found = morphs_in(write(lines("{word}\t{morphs}", "-")(LEXICON) + row))
    assert found.get(row.split("\t")[0]) == (morphs and tuple(morphs.split(" ")))
    assert bool(notes) == (morphs is None)


def test_a_separator_that_the_analysis_leaves_out_is_put_back(write):
    found = morphs_in(write("coin-op\tcoin @@op\nice creams\tice cream @@s\n"))
    assert found == {"coin-op": ("coin", "-", "op"), "ice creams": ("ice", " ", "cream", "s")}


@pytest.mark.parametrize(
    "rows",
    [
        "unlockable\tun lockable\n",
        "word\tmorphs\tAlternative\nunlockable\tun lock able\tun lockable\n",
        "unlockable\tun lock able, un lockable\n",
        "unlockable\tun lock able; un lockable\n",
        "unlockable\tun lock able\tun lockable\n",
    ],
)
def test_a_word_may_have_alternatives(write, rows):
    content = rows + TSV if rows.startswith("word") else TSV + rows
    found = {row["word"]: row for row in load_lexicon(write(content))}
    assert len(found) == len(LEXICON)
    assert found["unlockable"]["morphs"] == ["un", "lock", "able"]
    assert found["unlockable"]["alternatives"] == [["un", "lockable"]]


def test_counts_of_a_repeated_word_add_up(write):
    entries = read_entries(write("Freq;Word;Morphs\n1.200;cats;cat s\n0,5;dogs;dog s\n3;cats;cat s\n"))
    assert [(entry.frequency, len(entry.parses)) for entry in entries] == [(1203, 1), (0.5, 1)]


def test_joined_files_may_repeat_their_bom_and_header(write):
    part = "\ufeffword\tcanonical\n" + CANONICAL
    assert list(morphs_in(write(part + part))) == ["happiness", "running", "cats"]


def test_rows_that_are_left_out_are_named_by_line(write, notes):
    path = write(
        f"Wort\tTeile\n{TSV * 2}\nbirds\tbrid s\nunfinished\t\n\tstray s\n{'a' * 257}\t{'a' * 257}\n"
    )
    assert morphs_in(path) == LEXICON
    typos, others = notes
    assert "2 rows whose morphs do not spell the word: line 1 ('Wort'), line 27 ('birds')" in typos
    assert "3 rows" in others and all(f"line {number} " in others for number in (28, 29, 30))


@pytest.mark.parametrize(
    ("content", "options"),
    [
        (CANONICAL.replace(" ", " @@"), {}),
        ("Word\tCanonical segmentation\n" + CANONICAL, {}),
        (CANONICAL, {"format": "canonical"}),
        (CANONICAL.replace(" ", "+").replace("\t", ","), {"format": "canonical"}),
        (CANONICAL.replace("\t", " "), {"format": "canonical"}),
    ],
)
def test_a_canonical_file_is_aligned(write, content, options):
    entries = read_entries(write(content), **options)
    assert [entry.parses[0].morphs for entry in entries] == [("happi", "ness"), ("runn", "ing"), ("cat", "s")]
    assert entries[0].parses[0].forms == entries[0].parses[0].morphemes == ("happy", "ness")


def test_a_named_analysis_that_often_differs_is_canonical_unless_said_to_be_surface(write, notes):
    path = write("word\tmorphs\n" + CANONICAL)
    assert len(morphs_in(path)) == 3 and "read as canonical" in notes.pop()
    assert list(morphs_in(path, format="surface")) == ["cats"] and "left out 2 rows" in notes.pop()


@pytest.mark.parametrize(
    "content",
    [
        "word\tmorphs\ttypes\nun-teachers\tun teach er s\tPREF ROOT SUFF SUFF\n",
        "word\tmorphs\ttypes\nun-teachers\tun - teach er s\tprefix sep root suffix suffix\n",
        "Word,Prefixes,Root,Suffix 1,Suffix 2,Gloss\nun-teachers,un-,teach,-er,-s,tutors\ncat,,cat,,,pet\n",
        "Word,Prefix,Stem,Suffixes\nun-teachers,un,teach,er s\ncat,,cat,\n",
        "un-teachers\tun:PREF/-:HYPH/teach:ROOT/er:SUFF/s:END\n",
    ],
)
def test_types_come_from_a_column_from_headers_or_from_tags(write, content):
    parse = read_entries(write(content))[0].parses[0]
    assert parse.morphs == ("un", "-", "teach", "er", "s")
    assert parse.types == ("prefix", "sep", "root", "suffix", "suffix")


def test_surface_and_underlying_forms_may_stand_side_by_side(write):
    (entry,) = read_entries(write("Word,Segmentation,Underlying form\nhappiness,happi-ness,happy-ness\n"))
    assert entry.parses == (Parse(("happi", "ness"), ("happy", "ness")),)


def test_morphs_in_columns_need_no_word(write):
    entries = read_entries(write("Prefix,Root,Suffix,Gloss\nun-,kind,-ness,NEG-kind-N\n,cat,-s,cat-PL\n"))
    assert [entry.word for entry in entries] == ["unkindness", "cats"]
    assert entries[1].parses == (Parse(("cat", "s"), types=("root", "suffix")),)
    assert morphs_in(write(lines("{morphs}", "\t")(LEXICON)), format="analysis") == LEXICON


def test_analyses_alone_follow_the_leipzig_rules(write):
    found = morphs_in(write("dog-s=ll\ns<um>ulat-an\nbi~bili-∅\nco--work-er\n"))
    assert list(found) == ["dogsll", "sumulatan", "bibili", "co-worker"]
    assert [len(morphs) for morphs in found.values()] == [3, 4, 2, 4]


def test_doubtful_analyses_alone_are_read_with_a_note(write, notes):
    assert morphs_in(write(lines("{morphs}")(LEXICON))) == LEXICON and "format='analysis'" in notes.pop()
    assert "sea+gulls" in morphs_in(write("cat-s\ndog-s\nsea+gull-s\n")) and "'+' is a letter" in notes.pop()


def test_a_workbook_is_read_from_its_sheet_of_words(write, notes):
    rows = [[None, word, "-".join(morphs), 3] for word, morphs in LEXICON.items()]
    words = [["Fieldwork"], [], [None, "Word", "Morphs", "Count"], *rows, [None, True, True], [None, 7, 7]]
    path = write({"About": [["Collected in 2019"]], "Words": words, "Old": rows}, "a.xlsx")
    assert morphs_in(path) == {**LEXICON, "true": ("true",), "7": ("7",)}
    assert "'Old'" in notes.pop() and not notes


def test_json_may_be_one_long_line(write):
    lexicon = {f"cat{number}s": [f"cat{number}", "s"] for number in range(5000)}
    assert len(read_entries(write(json.dumps(lexicon), "a.json"))) == 5000


@pytest.mark.parametrize(
    ("content", "cure"),
    [
        ("", "is empty"),
        ("\ufeff \n\n", "is empty"),
        ("word\tmorphs\n", "has no rows"),
        ("cats\ndogs\nwell-known\n", "word list.*words="),
        ("12 cats\n5 dogs\n", "word list.*words="),
        ("word,count\ncats,12\ndogs,5\n", "word list.*words="),
        ("cats\tcats\ndogs\tdogs\n", "cuts no word.*header"),
        ("The cats sat down.\nThen they left, slowly.\n", "text="),
        (CANONICAL, "word<TAB>canonical.*format='canonical'"),
        ("teachers\tteach er s\ttea chers\nunkind\tun kind\tunk ind\n", "two ways.*header"),
        ('{"word": "cats", "morphs": ["cat", "s"]}\n{"word": \n', "Line 2 .* not JSON"),
        ('{"cats": 3}', "word list"),
        (b"\x80\x04\x95.", "pickle.*morfessor -l .* -S"),
    ],
)
def test_what_is_no_lexicon_is_refused_with_the_cure(write, content, cure):
    with pytest.raises(MorphsegError, match=cure):
        load_lexicon(write(content))


def test_wrong_arguments_are_named(write, tmp_path):
    for source, options, message in [
        (tmp_path / "missing.tsv", {}, "Cannot read .*missing.tsv"),
        (tmp_path, {}, "no readable dataset"),
        (write(TSV, "a.xlsx"), {}, "not a readable .xlsx"),
        (write(TSV), {"format": "canonicl"}, "Did you mean 'canonical'"),
        (write(TSV), {"encoding": "utf-99"}, "Unknown encoding"),
        (["cats", "dogs"], {}, "words="),
        ({"cats": ["cat", ""]}, {}, "none of them empty"),
        ({"\ud800s": ["\ud800", "s"]}, {}, "surrogate"),
        ({}, {}, "no row"),
        (3, {}, "not this int"),
    ]:
        with pytest.raises(MorphsegError, match=message):
            load_lexicon(source, **options)


def test_a_lexicon_may_be_mostly_unfinished(write, notes):
    assert morphs_in(write(TSV + "waiting\t\n" * 30)) == LEXICON and "left out 30 rows" in notes.pop()


def test_an_unknown_header_does_not_spoil_a_short_file(write, notes):
    assert list(morphs_in(write("Слово;Морфемы\nкошки;кош-к-и\nдомик;дом-ик\n"))) == ["кошки", "домик"]
    assert "line 1 ('Слово')" in notes.pop()
    with pytest.raises(MorphsegError, match="canonical"):
        read_entries(write("happiness\thappy ness\ncats\tcat s\ndogs\tdog s\n"))


def test_a_placeholder_is_no_canonical_analysis(write, notes):
    content = CANONICAL.replace(" ", "-") + "dogs\t-\n"
    assert "dogs" not in morphs_in(write(content), format="canonical") and "line 4 ('dogs')" in notes.pop()


def test_forms_that_only_repeat_the_morphs_are_dropped():
    (entry,) = read_entries([{"word": "cats", "morphs": ["Cat", "s"], "forms": ["cat", "s"]}])
    assert entry.parses == (Parse(("cat", "s")),)


def test_damaged_files_load_soundly_or_are_refused(tmp_path):
    for seed in range(300):
        fuzzing.check(seed, tmp_path)


def test_overrides_need_cut_nothing(write):
    assert morphs_in(write("corner\tcorner\n"), need_cuts=False) == {"corner": ("corner",)}


def test_a_later_file_replaces_the_words_of_an_earlier_one(write):
    files = [str(write(TSV)), write("teachers,teacher s\nbirds,bird s\n", "corrected.csv")]
    assert morphs_in(files) == {**LEXICON, "teachers": ("teacher", "s"), "birds": ("bird", "s")}


def test_the_dataset_has_the_papers_labels():
    dataset = load_lexicon({"goes": ["go", "es"], "éa": "é-a", "cats": [["cat", "s"], ["cats"]]})
    assert dataset.column_names == ["word", "morphs", "labels", "alternatives"]
    names = dataset.features["labels"].feature.int2str
    assert ["".join(names(row["labels"])) for row in dataset] == ["LLBL", "LB", "LLLB"]


def test_a_dataset_is_a_lexicon_however_it_is_changed(tmp_path):
    dataset = load_lexicon(LEXICON)
    assert morphs_in(dataset.select([2, 0])) == {word: LEXICON[word] for word in ("cat", "teachers")}
    assert morphs_in(dataset.select_columns(["word", "labels"])) == LEXICON
    assert morphs_in(dataset.rename_columns({"word": "token", "morphs": "segments"})) == LEXICON
    assert morphs_in(iter(dataset)) == morphs_in(iter(LEXICON.items())) == LEXICON
    dataset.save_to_disk(tmp_path / "saved")
    dataset.to_csv(tmp_path / "saved.csv")
    assert morphs_in(tmp_path / "saved") == morphs_in(tmp_path / "saved.csv") == LEXICON
    with pytest.raises(MorphsegError, match="splits train, test"):
        load_lexicon(dataset.train_test_split(2, seed=0))
