"""The real clients against a loopback stand-in. They read their settings at import, hence the processes."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests import hub_stand_in, toy

ROOT = Path(__file__).parents[2]


@pytest.fixture
def hub(tmp_path):
    with hub_stand_in.serving(tmp_path / "home") as (repos, variables):

        def run(*arguments):
            environment = {**os.environ, **variables, "PYTHONPATH": str(ROOT)}
            command = [sys.executable, *map(str, arguments)]
            result = subprocess.run(command, env=environment, cwd=tmp_path, capture_output=True, text=True)
            assert result.returncode == 0, result.stderr
            return result.stdout

        yield repos, run


SHARING = """
import pytest, spacy
from spacy_morphseg import MorphsegError, Segmenter, train
from spacy_morphseg.cli import main
from tests import toy

lexicon = toy.make_lexicon(200)
words = list(toy.make_lexicon(50, seed=5))
vectors = toy.make_vectors(lexicon)
models = [toy.train_quickly(name, lexicon, vectors) for name in ("bilstm", "tree", "affix-hmm", "lattice")]
commits = [model.push_to_hub("ana/toy") for model in models]
for model, commit in zip(models, commits):
    assert Segmenter.from_pretrained("ana/toy", revision=commit).fingerprint == model.fingerprint

nlp = spacy.blank("xx")
nlp.add_pipe("morphseg", config={"model": "ana/toy"})
assert nlp(" ".join(words))._.morphs == models[-1].segment(words)

with pytest.raises(MorphsegError, match="cannot be fetched from the Hub"):
    Segmenter.from_pretrained("ana/missing")
models[-1].save_pretrained("folder")
main(["push", "folder", "ana/open", "--public", "--licence", "MIT"])
"""


def test_models_of_each_family_go_up_and_come_back(hub, tmp_path):
    repos, run = hub
    assert run("-c", SHARING).strip() == repos["ana/open"].head
    assert (repos["ana/toy"].private, repos["ana/open"].private) == (True, False)
    _, files = repos["ana/toy"].at("main")
    assert set(files) == {path.name for path in (tmp_path / "folder").iterdir()}
    assert b'from_pretrained("ana/toy")' in files["README.md"]
    assert b"holds rows of its lexicon" in files["README.md"]
    assert b"license: mit" in repos["ana/open"].at("main")[1]["README.md"]


DATASET = """
import datasets, huggingface_hub

datasets.config.USE_PARQUET_EXPORT = False
huggingface_hub.create_repo("ana/lexicon", repo_type="dataset")
huggingface_hub.upload_folder(repo_id="ana/lexicon", repo_type="dataset", folder_path="lexicon")
fetched = datasets.load_dataset("ana/lexicon", split="train")
print(len(fetched), *fetched[0]["morphs"], *fetched.features["labels"].feature.names)
"""


def test_a_converted_lexicon_loads_as_a_dataset_once_pushed(hub, run_cli, lexicon, tmp_path):
    _, run = hub
    assert (
        run_cli("convert", toy.write_lexicon(tmp_path / "toy.tsv", lexicon), "-o", tmp_path / "lexicon").code
        == 0
    )
    assert run("-c", DATASET).split() == ["400", *next(iter(lexicon.values())), "L", "B"]


def test_the_example(hub):
    repos, run = hub
    assert "('teach', 'er', 's')" in run(ROOT / "examples" / "share_on_the_hub.py", "ana/english")
    assert repos["ana/english"].private
