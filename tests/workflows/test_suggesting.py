import pytest

from spacy_morphseg import MorphsegError, Segmenter, find_mistakes, load_lexicon, suggest
from spacy_morphseg.data.lexicon import read_entries
from spacy_morphseg.workflows.covering import pick_covering
from tests import toy


def pick(doubts, weights=None, labelled=(), n=2):
    """`doubts` gives each word one probability for all of its gaps."""
    probabilities = [(0, *[chance] * (len(word) - 1)) for word, chance in doubts.items()]
    rows = pick_covering(list(doubts), probabilities, weights or [1] * len(doubts), labelled, n)
    return [list(doubts)[row] for row in rows]


def test_uncertain_frequent_and_new_words_come_first():
    assert pick({"abcde": 0.01, "fghij": 0.5, "klmno": 0.9}) == ["fghij", "klmno"]
    assert pick({"abcde": 0.5, "fghij": 0.5, "klmno": 0.5}, [1, 2, 3]) == ["klmno", "fghij"]
    assert pick({"abcde": 0.5, "fghij": 0.5}, labelled=["abcdes"]) == ["fghij", "abcde"]


def test_a_sure_word_gains_little_from_its_doubtful_relatives():
    assert pick({"walking": 0.0, "walkingabc": 0.5, "xyzwalking": 0.5}, n=1) != ["walking"]


def test_chosen_words_are_unlike_each_other():
    chosen = pick({"walkinga": 0.5, "walkingb": 0.5, "walkingc": 0.5, "jumpedxy": 0.5, "jumpedxz": 0.5})
    assert [word[:4] for word in chosen] == ["walk", "jump"]


def test_only_unlabelled_words_are_suggested_and_each_once(segmenter, lexicon):
    labelled = next(iter(lexicon))
    words = [
        labelled.upper(),
        "Mozing",
        "mozing",
        "Pavok",
        "3,14",
        "=1+1",
        "a b",
        "http://bak.org",
        "слово",
        "b",
    ]
    found = suggest(lexicon, words=words, model=segmenter)
    assert sorted(one.word for one in found) == ["Pavok", "mozing"]
    assert [one.guess for one in found] == segmenter.analyze(one.word for one in found)
    with pytest.raises(MorphsegError, match="no word to suggest"):
        suggest(lexicon, words=[labelled], model=segmenter)


@pytest.mark.filterwarnings("error::spacy_morphseg.MorphsegWarning")
@pytest.mark.parametrize("suffix", [".xlsx", ".csv", ".tsv"])
def test_a_sheet_loads_again_unchanged(segmenter, held_out, tmp_path, suffix):
    odd = [
        "nan",
        "null",
        "None",
        "true",
        "word",
        "morphs",
        "bak-moz",
        "bak's",
        "bak\u200clar",
        "a1,5b",
        "Baking",
    ]
    sheet = tmp_path / f"sheet{suffix}"
    found = suggest(words=[*odd, *list(held_out)[:20]], model=segmenter, output=sheet)
    assert len(found) == 31
    loaded = [(row["word"], tuple(row["morphs"])) for row in load_lexicon(sheet)]
    assert loaded == [(one.word, one.guess.morphs) for one in found]


@pytest.mark.parametrize(
    ("row", "field", "value"),
    [
        ("happiness\thappy @@ness", "forms", ("happy", "ness")),
        ("happiness\thappi:ROOT/ness:SUFF", "types", ("root", "suffix")),
    ],
)
def test_a_sheet_keeps_the_lexicons_kind(segmenter, tmp_path, row, field, value):
    (tmp_path / "guess.tsv").write_text(row)
    (tmp_path / "lexicon.tsv").write_text(row.replace("happ", "sill"))
    model = Segmenter(segmenter.model, overrides=tmp_path / "guess.tsv")
    suggest(tmp_path / "lexicon.tsv", words=["happiness"], model=model, output=tmp_path / "sheet.xlsx")
    assert getattr(read_entries(tmp_path / "sheet.xlsx")[0].parses[0], field) == value


def test_the_loop_never_replaces_a_sheet(run_cli, lexicon, held_out, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    toy.write_lexicon(tmp_path / "lexicon.tsv", dict(list(lexicon.items())[:30]))
    (tmp_path / "text.txt").write_text(", ".join(list(held_out)[:15]))
    command = ["suggest", "--text", "text.txt", "-n", 10, "lexicon.tsv"]
    assert run_cli(*command).code == 0
    first = (tmp_path / "suggested.xlsx").read_bytes()
    for more in [], ["--mistakes", "-o", "suggested.xlsx"]:
        refused = run_cli(*command, *more)
        assert (refused.code, "may hold corrections" in refused.err) == (1, True)
    assert (tmp_path / "suggested.xlsx").read_bytes() == first

    assert run_cli(*command, "suggested.xlsx", "-o", "second.csv").code == 0
    both = [entry.word for name in ("suggested.xlsx", "second.csv") for entry in read_entries(name)]
    assert sorted(both) == sorted(list(held_out)[:15])


def test_the_first_round_needs_no_labels(lexicon):
    found = suggest(words=list(lexicon), n=20)
    assert len({one.word for one in found} & lexicon.keys()) == 20
    assert any(len(one.guess.morphs) > 1 for one in found)


def test_planted_mistakes_come_first(run_cli, lexicon, tmp_path):
    first, second = [word for word, morphs in lexicon.items() if morphs[1:] == ("ness",)][:2]
    damaged = lexicon | {first: (first,), second: (second[:-3], "ess")}
    found = find_mistakes(damaged, 2)
    assert {one.word: one.expected for one in found} == {word: lexicon[word] for word in (first, second)}
    assert all("ness" in one.unlike for one in found)

    path = toy.write_lexicon(tmp_path / "lexicon.tsv", damaged)
    assert run_cli("suggest", path, "--mistakes", "-n", 2, "-o", tmp_path / "check.xlsx").code == 0
    rows = {entry.word: entry.parses[0].morphs for entry in read_entries(tmp_path / "check.xlsx")}
    assert rows == {word: damaged[word] for word in (first, second)}


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: suggest({"cats": ["cat", "s"]}), "either words= or text="),
        (lambda: suggest(words=["cats"], n=0), "1 or more"),
        (lambda: suggest(words=["cats"], output="sheet.txt"), "must end in"),
        (lambda: find_mistakes({"cats": ["cat", "s"]}), "too small"),
    ],
)
def test_errors_name_the_cure(call, message):
    with pytest.raises(MorphsegError, match=message):
        call()
