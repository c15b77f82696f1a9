from benchmarks import unsupervised_paper as benchmark


def test_a_run_is_scored_kept_and_not_made_twice(shared, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(benchmark.RUNS, "folder", tmp_path)
    for _ in range(2):
        benchmark.RUNS.main("", benchmark.print_tables, ["tur/1K/affix-hmm"])
    scores, printed = benchmark.RUNS.result("tur/1K/affix-hmm"), capsys.readouterr()
    assert scores["bpr_f"] > 60 and scores["word_pair_f"] > 20
    assert f"| 1K | {scores['bpr_f']:.1f} |" in printed.out
    assert printed.err.count("tur/1K/affix-hmm") == 1


def test_every_run_names_a_system():
    assert {name.split("/")[2] for name in benchmark.RUNS.names} == {*benchmark.OURS, *benchmark.PEERS}
