import errno
import json
import os
import pickle
import random
import shutil
import signal
from pathlib import Path

import numpy as np
import pytest
import yaml
from safetensors.numpy import load_file, save_file

from spacy_morphseg import MorphsegError, Segmenter, files, train
from spacy_morphseg.storage import manifest
from tests import tampering


@pytest.fixture
def folder(model_folder, tmp_path):
    return shutil.copytree(model_folder, tmp_path / "model")


@pytest.fixture(scope="module")
def other():
    return train({"cats": ["cat", "s"], "dogs": ["dog", "s"]})


def refusal(folder):
    with pytest.raises(MorphsegError) as error:
        Segmenter.from_pretrained(folder)
    return str(error.value)


def test_any_missing_truncated_edited_or_foreign_file_is_refused(folder, other, tmp_path):
    other.save_pretrained(tmp_path / "other")
    rng = random.Random(0)
    for path in set(folder.iterdir()) - {folder / "README.md"}:
        content = path.read_bytes()
        at = rng.choice([at for at, byte in enumerate(content) if byte not in b" \n"])
        edited = content[:at] + bytes([content[at] ^ 1]) + content[at + 1 :]
        for damaged in {content[:-2], b"", edited, (tmp_path / "other" / path.name).read_bytes()} - {content}:
            path.write_bytes(damaged)
            assert "damaged" in refusal(folder)
        path.unlink()
        assert path.name in refusal(folder)
        path.write_bytes(content)


def test_a_newer_format_asks_for_an_upgrade(folder):
    tampering.reseal(folder, format_version=manifest.FORMAT_VERSION + 1)
    assert "Upgrade" in refusal(folder)


@pytest.mark.parametrize("name", ["../outside.json", "/outside.json", "weights.pkl", "sub/weights.json"])
def test_a_manifest_names_only_data_files_inside_the_folder(folder, name):
    tampering.reseal(folder, files={name: ""})
    assert "inside the folder" in refusal(folder)


def test_a_link_out_of_the_folder_is_refused(folder, tmp_path):
    (folder / "lexicon.json").rename(tmp_path / "outside.json")
    (folder / "lexicon.json").symlink_to(tmp_path / "outside.json")
    assert "leads out of the folder" in refusal(folder)


class Trap:
    def __reduce__(self):
        return pytest.fail, ("a pickle was loaded",)


def test_a_pickle_is_never_loaded(folder, tmp_path):
    (folder / "lexicon.safetensors").write_bytes(pickle.dumps(Trap()))
    tampering.reseal(folder)
    assert "damaged" in refusal(folder)
    (tmp_path / "morfessor.bin").write_bytes(pickle.dumps(Trap()))
    assert "morfessor -l MODEL.bin -S model.txt" in refusal(tmp_path / "morfessor.bin")


@pytest.mark.parametrize("name", ["lexicon.safetensors", "lexicon.json", "morphseg.json"])
def test_a_huge_file_is_refused_unread(folder, name):
    os.truncate(folder / name, 1 << 40)
    assert "larger than the limit" in refusal(folder)


def test_an_index_out_of_bounds_is_refused_though_the_checksums_fit(folder):
    arrays = load_file(folder / "lexicon.safetensors")
    save_file(
        {**arrays, "first_pieces": arrays["first_pieces"] * np.int32(2)}, folder / "lexicon.safetensors"
    )
    tampering.reseal(folder)
    assert "first_pieces" in refusal(folder)


def test_saving_replaces_a_model_and_keeps_the_users_files(folder, other):
    (folder / "notes").mkdir()
    (folder / "notes" / "README.md").write_text("mine")
    other.save_pretrained(folder)
    assert Segmenter.from_pretrained(folder).fingerprint == other.fingerprint
    assert (folder / "notes" / "README.md").read_text() == "mine"
    assert list(folder.parent.iterdir()) == [folder]


def test_saving_leaves_other_folders_alone(segmenter, tmp_path):
    (tmp_path / "thesis.txt").write_text("mine")
    for target in tmp_path, tmp_path / "thesis.txt":
        with pytest.raises(MorphsegError, match="not a model folder"):
            segmenter.save_pretrained(target)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_a_full_disk_leaves_the_old_model_whole(folder, segmenter, other, monkeypatch):
    def fail(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    for owner, step in (Path, "write_bytes"), (Path, "write_text"), (os, "fsync"):
        with monkeypatch.context() as patch, pytest.raises(MorphsegError, match="No space left"):
            patch.setattr(owner, step, fail)
            other.save_pretrained(folder)
        assert Segmenter.from_pretrained(folder).fingerprint == segmenter.fingerprint
        assert list(folder.parent.iterdir()) == [folder]


@pytest.mark.filterwarnings("ignore:.*fork")
@pytest.mark.parametrize(
    ("owner", "step"),
    [(Path, "write_text"), (os, "fsync"), (files, "_swap_folders")],
)
def test_a_kill_leaves_the_old_model_whole(folder, segmenter, other, owner, step):
    if (child := os.fork()) == 0:
        try:
            setattr(owner, step, lambda *_, **__: os.kill(os.getpid(), signal.SIGKILL))
            other.save_pretrained(folder)
        finally:
            os._exit(0)
    assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == -signal.SIGKILL
    assert Segmenter.from_pretrained(folder).fingerprint == segmenter.fingerprint


def test_the_card_keeps_the_users_text_as_text(folder):
    segmenter = Segmenter.from_pretrained(folder)
    segmenter.card.licence = "CC BY-SA 4.0"
    segmenter.card.credits = "<script>x</script>\n---\nlicense: mit"
    segmenter.card.scores["test"] = {"boundary_f": 91.5}
    segmenter.save_pretrained(folder)
    _, front, body = (folder / "README.md").read_text().split("---\n")
    assert yaml.safe_load(front)["license"] == "cc-by-sa-4.0"
    assert "<script>" not in body
    assert all(fact in body for fact in ["400 segmented words", "91.50", "holds rows of its lexicon"])
    assert json.loads((folder / "morphseg.json").read_text())["card"]["credits"] == segmenter.card.credits
