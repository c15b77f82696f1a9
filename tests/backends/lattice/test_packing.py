import zlib

import numpy as np
import pytest
from safetensors.numpy import load_file, save_file

from spacy_morphseg import MorphsegError, train
from spacy_morphseg.backends.lattice.packing import load_model, save_model
from spacy_morphseg.text.batch import Words
from tests.tampering import try_tampered_copy


@pytest.fixture(scope="module")
def listed(lexicon, held_out):
    return train(lexicon, words=[*lexicon, *held_out])


def changed(array, at, value):
    array = array.copy()
    array[at] = value
    return array


def test_a_saved_model_gives_the_same_numbers_and_holds_no_words(listed, lexicon, held_out, tmp_path):
    model, words = listed.backend.model, Words.of(list(held_out))
    save_model(model, tmp_path / "file")
    before, after = (
        one.boundary_probabilities(one.find(words)) for one in (model, load_model(tmp_path / "file"))
    )
    assert (before == after).all()
    strings = zlib.decompressobj().decompress(load_file(tmp_path / "file")["tables"].tobytes())
    assert not any(word.encode() in strings for word in lexicon if len(word) > 4)


@pytest.mark.parametrize(
    ("name", "damage"),
    [
        ("sizes", lambda sizes: sizes[:2]),
        ("sizes", lambda sizes: sizes[:1]),
        ("sizes", lambda sizes: changed(sizes, (0, 0), 0)),
        ("sizes", lambda sizes: changed(sizes, (0, 0), 2**40)),
        ("sizes", lambda sizes: changed(sizes, (1, 0), sizes[1, 0] - 1)),
        ("sizes", lambda sizes: changed(sizes, (2, 1), 2**40)),
        ("tables", lambda tables: tables[:-200]),
        ("tables", lambda tables: changed(tables, 0, 0)),
        ("shapes", lambda shapes: shapes[:-1]),
        ("shapes", lambda shapes: changed(shapes, 0, 1e30)),
        ("transitions", lambda transitions: transitions[:, :2]),
        ("inputs", lambda inputs: inputs[:, :-1]),
        ("outputs", lambda outputs: changed(outputs, 0, np.nan)),
        ("sharpness", lambda sharpness: -sharpness),
    ],
)
def test_damaged_arrays_are_refused(listed, tmp_path, name, damage):
    save_model(listed.backend.model, tmp_path / "file")
    arrays = load_file(tmp_path / "file")
    save_file({**arrays, name: np.ascontiguousarray(damage(arrays[name]))}, tmp_path / "file")
    with pytest.raises(MorphsegError, match="damaged"):
        load_model(tmp_path / "file")


def test_a_tampered_model_with_a_word_list_is_refused_or_harmless(listed, tmp_path):
    listed.save_pretrained(tmp_path / "model")
    assert sum(try_tampered_copy(tmp_path / "model", seed) for seed in range(40)) > 0
