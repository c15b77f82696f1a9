"""Model folders as a stranger might craft them: changed, with checksums that fit.

To fuzz the loader for ten minutes: python -m tests.tampering 600
"""

import hashlib
import json
import random
import shutil
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file, save_file

from spacy_morphseg import MorphsegError, Segmenter
from spacy_morphseg.storage.manifest import digest
from tests import toy

TOKENS = [*toy.make_lexicon(40), "Unbak-mozlar's", "z", "bak" * 85, "3,14", "é", "book", "running"]
_JSON_VALUES = [
    None,
    True,
    -1,
    0,
    1,
    2**31,
    10**30,
    0.5,
    1e308,
    "",
    "x",
    "\ud800",
    "[",
    [],
    [[]],
    {},
    {"a": 1},
]


def reseal(folder, **changes):
    path = folder / "morphseg.json"
    manifest = json.loads(path.read_bytes())
    del manifest["checksum"]
    manifest["files"] = {
        name: hashlib.sha256((folder / name).read_bytes()).hexdigest() for name in manifest["files"]
    }
    manifest |= changes
    path.write_text(json.dumps({**manifest, "checksum": digest(manifest)}))


def try_tampered_copy(original, seed):
    """Whether the copy was refused. One that loads must keep the promises about text, and save again."""
    rng = random.Random(seed)
    with tempfile.TemporaryDirectory() as scratch:
        folder = shutil.copytree(original, Path(scratch, "model"))
        _tamper(folder, rng)
        try:
            segmenter = Segmenter.from_pretrained(folder)
        except MorphsegError:
            return True
        assert ["".join(morphs) for morphs in segmenter.segment(TOKENS)] == TOKENS
        assert [analysis.text for analysis in segmenter.analyze(TOKENS)] == TOKENS
        segmenter.save_pretrained(folder)
        return False


def _tamper(folder, rng):
    paths = sorted(path for path in folder.iterdir() if path.suffix != ".md")
    (path,) = rng.choices(paths, [path.stat().st_size ** 0.25 for path in paths])
    if path.suffix == ".safetensors":
        arrays = load_file(path)
        name = rng.choice(sorted(arrays))
        save_file({**arrays, name: np.ascontiguousarray(_changed_array(arrays[name], rng))}, path)
        reseal(folder)
    elif path.name == "morphseg.json":
        key = rng.choice(["backend", "language", "options", "options", "alphabet", "alphabet", "card"])
        reseal(folder, **{key: _changed_json(json.loads(path.read_bytes())[key], rng)})
    else:
        path.write_text(json.dumps(_changed_json(json.loads(path.read_bytes()), rng)))
        reseal(folder)


def _changed_array(array, rng):
    if not array.size or not array.ndim or rng.random() < 0.4:
        array = np.atleast_1d(array)
        shapes = [
            array[:-1],
            array[:0],
            array[..., :-1],
            array[::-1],
            array[None],
            np.concatenate([array] * 2),
        ]
        return rng.choice([*shapes, array.astype(np.int8), np.zeros_like(array), np.ones_like(array)])
    limits = {"f": np.finfo, "b": lambda _: np.iinfo(np.uint8)}.get(array.dtype.kind, np.iinfo)(array.dtype)
    values = [limits.min, limits.max, 0, 1, array.max(), array.flat[rng.randrange(array.size)]]
    changed = array.copy()
    changed.flat[rng.choice([0, -1, rng.randrange(array.size), slice(None)])] = rng.choice(values)
    return changed


def _changed_json(value, rng):
    if not value or not isinstance(value, dict | list) or rng.random() < 0.15:
        return rng.choice(_JSON_VALUES)
    key = rng.choice(sorted(value) if isinstance(value, dict) else range(len(value)))
    if rng.random() < 0.15:
        del value[key]
    else:
        value[key] = _changed_json(value[key], rng)
    return value


def fuzz(seconds):
    from spacy_morphseg.backends.base import BACKENDS
    from spacy_morphseg.storage.sources import bundled_models

    lexicon = toy.make_lexicon(400)
    with tempfile.TemporaryDirectory() as scratch:
        for name in BACKENDS:
            toy.train_quickly(name, lexicon, toy.make_vectors(lexicon)).save_pretrained(Path(scratch, name))
        folders = [*sorted(Path(scratch).iterdir()), bundled_models()["en"]]
        seed, end = 0, time.process_time() + seconds
        while time.process_time() < end:
            seed += 1
            for folder in folders:
                try:
                    try_tampered_copy(folder, seed)
                except Exception as error:
                    print(folder.name, seed, repr(error), flush=True)
        print(f"{seed * len(folders):,} folders tried")


if __name__ == "__main__":
    fuzz(float(sys.argv[1]))
