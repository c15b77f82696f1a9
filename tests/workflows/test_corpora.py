import json
import os
import pickle
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pyarrow as pa
import pytest
from datasets import Dataset

from spacy_morphseg import BatchSegmenter, MorphsegError, Segmenter
from spacy_morphseg.storage import folder
from spacy_morphseg.workflows import corpora

# With process ids of its own too, so that no worker outlives the job.
UNSHARE = ["unshare", "--net", "--map-root-user", "--pid", "--kill-child", "--mount-proc"]
IN_NAMESPACE = [*UNSHARE, "sh", "-c", 'ip link set lo up && "$@"; exit $?', "sh"]


@pytest.fixture(scope="module")
def lines(held_out):
    words = list(held_out)
    return [
        *[""] * 5,
        *(f"{a.title()}  {b}, 3,14!" for a, b in zip(words[:34], words[34:], strict=False)),
        " ",
    ]


@pytest.fixture(scope="module")
def expected(segmenter, lines):
    rows = ([token for token in segmenter.tokenize(line) if token.strip()] for line in lines)
    return [list(map(list, segmenter.segment(row))) for row in rows]


@pytest.mark.parametrize("num_proc", [None, 2])
def test_map_gives_the_segmenters_answers_even_after_blank_batches(segmenter, lines, expected, num_proc):
    corpus = Dataset.from_dict({"text": lines, "id": range(len(lines))})
    mapped = corpus.map(BatchSegmenter(segmenter), batched=True, batch_size=2, num_proc=num_proc)
    assert mapped.to_dict() == {**corpus.to_dict(), "morphs": expected}


def test_streaming(model_folder, lines, expected):
    stream = Dataset.from_dict({"text": lines}).to_iterable_dataset()
    mapped = stream.map(BatchSegmenter(model_folder), batched=True, batch_size=3, remove_columns="text")
    assert list(mapped) == [{"morphs": morphs} for morphs in expected]


def test_all_fields_of_ready_tokens_in_a_table(segmenter, held_out):
    tokens = [*list(held_out)[:3], "a b"]
    fields = ["types", "forms", "stem", "confidence"]
    add = BatchSegmenter(segmenter, "tokens", fields=fields, prefix="new_")
    full, missing = add(pa.table({"tokens": [tokens, None]})).to_pylist()
    for field in fields:
        values = [getattr(analysis, field) for analysis in segmenter.analyze(tokens)]
        assert full[f"new_morph_{field}"] == json.loads(json.dumps(values))
    assert set(missing.values()) == {None}


def test_the_fingerprint_follows_the_model_and_nothing_else(segmenter, lines, tmp_path):
    corpus = Dataset.from_dict({"text": lines})

    def fingerprint(function):
        return corpus.map(function, batched=True)._fingerprint

    segmenter.save_pretrained(tmp_path / "model")
    used = BatchSegmenter(tmp_path / "model")
    assert fingerprint(used) == fingerprint(used) == fingerprint(BatchSegmenter(tmp_path / "model"))
    Segmenter(segmenter.model, overrides={"bak": ["b", "ak"]}).save_pretrained(tmp_path / "model")
    assert fingerprint(BatchSegmenter(tmp_path / "model")) != fingerprint(used)


def test_a_worker_loads_the_model_once_and_needs_no_folder(
    model_folder, lines, expected, tmp_path, monkeypatch
):
    copy = shutil.copytree(model_folder, tmp_path / "model")
    pickled = pickle.dumps(BatchSegmenter(copy))
    shutil.rmtree(copy)
    loads, load = [], folder.from_files
    monkeypatch.setattr(corpora, "_loaded", {})
    monkeypatch.setattr(folder, "from_files", lambda files: loads.append(1) or load(files))
    assert [pickle.loads(pickled)({"text": lines})["morphs"] for _ in range(3)] == [expected] * 3
    assert len(loads) == 1


@pytest.mark.parametrize(
    ("keywords", "batch", "message"),
    [
        ({"fields": ["stems"]}, {}, "Did you mean 'stem'"),
        ({}, {"texts": ["a"]}, "Did you mean 'texts'"),
        ({}, {"text": "one row"}, "batched=True"),
        ({}, {"text": [3]}, "must hold text"),
        ({}, {"text": [[3]]}, "must be a string"),
        ({}, {"text": ["a"], "morphs": [["gold"]]}, "prefix="),
    ],
)
def test_errors_name_the_cure(segmenter, keywords, batch, message):
    with pytest.raises(MorphsegError, match=message):
        BatchSegmenter(segmenter, **keywords)(batch)


def test_two_ray_workers_give_one_processs_output(segmenter, model_folder, lines, tmp_path):
    pytest.importorskip("ray")
    if not shutil.which("unshare") or subprocess.run([*IN_NAMESPACE, "true"], capture_output=True).returncode:
        pytest.skip("needs a network namespace of its own")
    source, output = tmp_path / "lines.json", tmp_path / "output.json"
    source.write_text(json.dumps(lines))
    # A short path, as Ray keeps its sockets there.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        # Without a cluster's config, Ray asks the cloud providers' metadata services where it runs.
        Path(home, "ray_bootstrap_config.yaml").write_text("provider: {type: local}\n")
        environment = {
            "PATH": os.environ["PATH"],
            "PYTHONPATH": str(Path(__file__).parents[2]),
            "HOME": home,
            "RAY_TMPDIR": home,
            "RAY_USAGE_STATS_ENABLED": "0",
            "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # on Linux too: use loopback, and look up no address
            "OMP_NUM_THREADS": "1",
        }
        job = [sys.executable, Path(__file__).with_name("ray_job.py"), model_folder, source, output]
        finished = subprocess.run(
            [*IN_NAMESPACE, *job], env=environment, capture_output=True, text=True, timeout=600
        )
    assert finished.returncode == 0, finished.stderr[-3000:]

    alone = BatchSegmenter(segmenter, fields=["morphs", "stem"])({"text": lines}) | {"text": lines}
    results = json.loads(output.read_text())
    for rows in results.values():
        rows.sort(key=lambda row: row["number"])
        assert {name: [row[name] for row in rows] for name in alone} == alone
    assert len({row["worker"] for row in results["actors"]}) == 2
