"""The five networks, each trained once."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import torch
import yaml

from spacy_morphseg import MorphsegError, Segmenter, evaluate, train
from spacy_morphseg.backends.base import backend_class
from spacy_morphseg.backends.neural.configuration import MorphsegConfig
from spacy_morphseg.backends.neural.layers import Dropout
from spacy_morphseg.backends.neural.modeling import MorphsegForTokenClassification
from spacy_morphseg.backends.neural.networks import NETWORKS
from spacy_morphseg.backends.options import stored_options
from spacy_morphseg.text.batch import Words
from tests import toy

ROOT = Path(__file__).parents[3]


@pytest.fixture(scope="module", params=NETWORKS)
def name(request):
    return request.param


@pytest.fixture(scope="module")
def trained(name, lexicon):
    return train(lexicon, backend=name, max_steps=150, hidden_size=32, learning_rate=0.02)


def test_it_learns_to_cut_unseen_words(trained, held_out):
    assert evaluate(trained, held_out)["boundary_f"] > 90


def test_probabilities_are_the_same_to_the_bit_in_any_batch(trained):
    words = list(toy.make_lexicon(600, seed=3))
    together = Words.of(words)
    expected = np.split(trained.backend.boundary_probabilities(together), together.starts[1:-1])
    for row in range(0, len(words), 23):
        assert (trained.backend.boundary_probabilities(Words.of([words[row]])) == expected[row]).all()


def test_a_cut_on_a_knife_edge_is_the_same_in_any_batch(lexicon):
    backend = train(lexicon, backend="bilstm", max_steps=1, hidden_size=8).backend
    # Every gap is a tie, which rounding breaks one way in large batches and the other way in small ones.
    backend.model.network.classifier.register_forward_hook(
        lambda _, __, logits: 0 * logits + torch.tensor([0, 1e-5 if len(logits) > 100 else -1e-5])
    )
    assert not backend.cut(Words.of(["bak"])).any()
    assert not backend.cut(Words.of(["bak"] * 200)).any()


def test_padding_and_labels_change_no_logit(trained):
    model = trained.backend.model
    word, padded = torch.tensor([[2, 3, 4]]), torch.tensor([[2, 3, 4, 0, 0, 0], [5, 4, 3, 2, 5, 6]])
    labels = torch.ones_like(padded).masked_fill(padded == 0, -100)
    torch.testing.assert_close(model(padded, labels=labels).logits[:1, :3], model(word).logits)


def test_every_weight_gets_a_gradient(name):
    """Training on several processes fails on a weight that gets none."""
    model = MorphsegForTokenClassification(MorphsegConfig(network=name, hidden_size=8, vocab_size=5))
    model(torch.tensor([[2, 3, 4]]), labels=torch.tensor([[0, 1, 0]])).loss.backward()
    assert all(weights.grad.any() for weights in model.parameters())


@pytest.mark.parametrize("layers", [1, 2])
@pytest.mark.parametrize("lookahead", [0, 3])
@pytest.mark.parametrize("network", ["lstm", "gru"])
def test_a_one_way_network_sees_only_as_far_as_its_lookahead(network, lookahead, layers):
    config = MorphsegConfig(network=network, hidden_size=8, lookahead=lookahead, num_hidden_layers=layers)
    model = MorphsegForTokenClassification(config).eval()
    one, other = (model(torch.tensor([[2, 3, 4, 5, 6, last]])).logits[0] for last in (7, 8))
    assert (one != other).any(-1).tolist() == [at + lookahead >= 5 for at in range(6)]


def test_dropout_drops_its_share_and_keeps_the_mean():
    torch.manual_seed(0)
    dropped = Dropout(0.3)(torch.ones(333, 301))
    assert (dropped == 0).float().mean() == pytest.approx(0.3, abs=0.01)
    assert dropped.mean() == pytest.approx(1, abs=0.01)


def test_the_yaml_holds_the_defaults(name):
    stored = yaml.safe_load((ROOT / "hf_configs" / f"{name}.yaml").read_text())
    assert stored == {"backend": name, **stored_options(backend_class(name).Options()), "training_args": {}}


def test_the_command_trains_from_a_yaml(lexicon, tmp_path, run_cli):
    words, config = toy.write_lexicon(tmp_path / "words.tsv", lexicon), ROOT / "hf_configs" / "gru.yaml"
    finished = run_cli("train", words, "-o", tmp_path / "model", "--config", config, "--set", "max_steps=2")
    assert (finished.code, finished.out) == (0, "")
    assert Segmenter.from_pretrained(tmp_path / "model").backend.model.config.network == "gru"


@pytest.mark.parametrize("tiny", [{"a": ["a"]}, {"ab": ["ab"]}, {"ab": ["a", "b"]}])
def test_the_smallest_lexicons_train(name, tiny):
    segmenter = train(tiny, backend=name, max_steps=2, hidden_size=4)
    assert 0 < segmenter.analyze(["abba"])[0].confidence <= 1


@pytest.mark.parametrize(
    "option", [{"hidden_size": 0}, {"dropout": 1.0}, {"max_steps": -1}, {"callbacks": 3}, {"splicing": -1}]
)
def test_a_bad_option_is_named(lexicon, option):
    with pytest.raises(MorphsegError, match=next(iter(option))):
        train(lexicon, backend="bilstm", **option)


FORKING = """
import multiprocessing, sys, torch
from spacy_morphseg import Segmenter

def segment(_):
    return Segmenter.from_pretrained(sys.argv[1]).segment(["unbakbaking"])

torch.set_num_threads(2)
torch.nn.LSTM(64, 64)(torch.ones(20, 512, 64))
answers = []
# The first child imports the backend itself, and the second inherits it.
for _ in range(2):
    with multiprocessing.get_context("fork").Pool(1) as pool:
        answers.append(pool.apply_async(segment, [0]).get(240))
    assert answers[-1] == segment(0)
assert torch.get_num_threads() == 2
"""


@pytest.mark.skipif(sys.platform != "linux", reason="needs fork")
def test_a_forked_child_does_not_hang(lexicon, tmp_path):
    train(lexicon, backend="bilstm", max_steps=2).save_pretrained(tmp_path / "model")
    subprocess.run([sys.executable, "-c", FORKING, tmp_path / "model"], cwd=ROOT, check=True)
