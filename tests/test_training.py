import sys

import pytest

from spacy_morphseg import MorphsegError, evaluate, load_lexicon, train
from tests import toy


def test_the_default_backend_learns_unseen_words(segmenter, held_out):
    assert segmenter.model.backend_name == "lattice"
    assert evaluate(segmenter, held_out)["word_accuracy"] >= 97


def test_a_file_a_dataset_and_a_mapping_give_one_model(segmenter, lexicon, tmp_path):
    path = toy.write_lexicon(tmp_path / "toy.tsv", lexicon)
    assert train(path).fingerprint == train(load_lexicon(path)).fingerprint == segmenter.fingerprint


def test_without_a_lexicon_training_is_unsupervised(lexicon):
    assert train(words=list(lexicon)).model.backend_name == "affix-hmm"


def test_the_card_names_files_without_their_folders_and_has_dev_scores(lexicon, held_out, tmp_path):
    card = train(toy.write_lexicon(tmp_path / "toy.tsv", lexicon), dev=held_out).card
    assert card.data == "400 segmented words (toy.tsv)"
    assert card.scores["dev"]["boundary_f"] > 95


def test_named_letters_hold_the_words_of_raw_text_together():
    assert train(text=["ta+na ka+ ta+na"], letters="+").card.data == "2 raw words"


def test_one_word_is_enough():
    assert train({"cats": ["cat", "s"]}).segment(["Cats"]) == [("Cat", "s")]


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"backend": "latice"}, "Did you mean 'lattice'"),
        ({"langauge": "tr"}, "Did you mean 'language'"),
        ({"backend": "bilstm", "hiden_size": 3}, "Did you mean 'hidden_size'"),
        ({"backend": "bilstm", "hidden_size": "wide"}, "hidden_size must be int"),
        ({"backend": "logistic", "words": ["a"]}, "makes no use of words"),
        ({"backend": "mle"}, "needs vectors="),
        ({"seed": -1}, "seed must be"),
        ({"language": 3}, "must be strings"),
        ({"letters": "' +"}, "White space"),
        ({"lexicon": None}, "needs words="),
        ({"lexicon": None, "backend": "lattice", "words": ["a"]}, "needs a lexicon"),
        ({"lexicon": {"12": ["1", "2"]}}, "no words to learn from"),
        ({"lexicon": "no-such-file.tsv"}, "no-such-file.tsv"),
    ],
)
def test_mistakes_name_their_cure(lexicon, keywords, message):
    with pytest.raises(MorphsegError, match=message):
        train(**{"lexicon": lexicon, **keywords})


def test_a_missing_extra_gives_the_pip_command(lexicon, monkeypatch):
    for module in [name for name in sys.modules if name.startswith("spacy_morphseg.backends.neural.")]:
        monkeypatch.delitem(sys.modules, module)
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(MorphsegError, match=r"pip install '\.\[neural\]'"):
        train(lexicon, backend="bilstm")
