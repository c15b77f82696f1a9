import pytest
from filelock import FileLock

from benchmarks import supervised_paper as paper
from spacy_morphseg import evaluate, train
from spacy_morphseg.data.lexicon import read_entries
from spacy_morphseg.data.splits import Split
from spacy_morphseg.text.folding import SEMI_SPACE


def run(*arguments):
    paper.RUNS.main("", paper.print_tables, arguments)


@pytest.fixture
def counts(held_out):
    return {word: rank for rank, word in enumerate(held_out, 1)}


@pytest.fixture
def loads(lexicon, held_out, counts, tmp_path, monkeypatch):
    """Puts the toy language in the place of all data, and lists the data that the runs ask for."""
    asked = []
    split = Split(read_entries(lexicon)[:15], [], read_entries(held_out))
    monkeypatch.setattr(paper.RUNS, "folder", tmp_path)
    monkeypatch.setattr(paper, "load", lambda data: asked.append(data) or split)
    monkeypatch.setattr(paper, "frequencies", lambda language: counts)
    return asked


def test_a_run_scores_as_evaluate_does(loads, lexicon, held_out, counts, capsys):
    run("fin/logistic")
    segmenter = train(read_entries(lexicon)[:15], backend="logistic")
    scores = paper.RUNS.result("fin/logistic")
    assert scores.items() >= evaluate(segmenter, held_out).items()
    assert scores["weighted"] == evaluate(segmenter, held_out, weights=counts)
    assert f"| {scores['boundary_f']:.2f} |" in capsys.readouterr().out


def test_finished_runs_and_those_under_way_are_left_alone(loads, tmp_path):
    run("fin/tree")
    with FileLock(tmp_path / "ces" / "tree.lock"):
        run("fin/tree", "ces/tree", "fas/tree")
    run("--again", "fin/tree")
    assert loads == ["fin", "fas", "fin"]


def test_a_peer_gets_case_and_semi_spaces_handled_for_it(lexicon, loads):
    segment = paper.train_peer("crfsuite", Split(read_entries(lexicon), [], []), "fa")
    assert list(segment([f"Bamlar{SEMI_SPACE}kot"])) == [["Bam", "lar", "kot"]]


def test_every_published_figure_belongs_to_a_run():
    assert {name.replace("-weighted", "") for name in paper.published()} <= set(paper.RUNS.names)
