import json

import pytest

from tests import toy


@pytest.fixture
def compare(lexicon, run_cli, tmp_path, monkeypatch):
    """Runs the command on the toy lexicon."""
    monkeypatch.chdir(tmp_path)
    toy.write_lexicon(tmp_path / "words.tsv", lexicon)
    return lambda arguments: run_cli("compare", "words.tsv", *arguments.split())


def test_one_table_ranks_the_backends(compare):
    finished = compare("-b logistic:sample=40:solver=sag,knn --backend naive-bayes")
    header, *rows = finished.out.partition("\n\n")[0].splitlines()
    assert finished.code == 0
    assert header.split()[:4] == ["backend", "words", "boundary_f", "word_accuracy"]
    assert len(rows) == 3
    assert rows[0].split()[1] == "*"
    assert rows[2].split()[:2] == ["logistic:sample=40:solver=sag", "300"]


def test_a_plot_brings_its_own_sizes(compare, tmp_path):
    output = compare("-b naive-bayes --plot curves.svg --json").out
    assert [row["training_words"] for row in json.loads(output)["results"]] == [19, 38, 75, 150, 300]
    assert "naive-bayes" in (tmp_path / "curves.svg").read_text()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--plot words.tsv", "ends in .png"),
        ("--plot words.tsv/curves.png", "Cannot write"),
        ("--sizes 1/0", "Write shares"),
        ("-b svm:rbf", "Write options"),
        ("--test missing.tsv", "missing.tsv"),
    ],
)
def test_bad_arguments_get_a_message(arguments, message, compare):
    code, output, error = compare(arguments)
    assert code != 0
    assert message in error
    assert not output
