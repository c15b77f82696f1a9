import gzip

import numpy as np
import pytest
import spacy
from gensim.models import FastText, KeyedVectors, fasttext
from spacy.vectors import Vectors as SpacyVectors

from spacy_morphseg import MorphsegError, evaluate, train
from spacy_morphseg.data.vectors import load_vectors, train_vectors
from spacy_morphseg.text.batch import Words

ROWS = {"Işık": [1, 0, 0], "ışıklar": [1, 1, 0], "ev": [0, 0, 2], "ışık": [0, 1, 0], "boş": [0, 0, 0]}
TEXT = "".join(f"{word} {' '.join(map(str, row))}\n" for word, row in ROWS.items())


def cosine(vectors, first, second, centre=False):
    rows = vectors.rows_of(Words.of([first, second]).hashes())
    return vectors.row_cosines(rows[:1], rows[1:], centre)[0]


def spacy_pipeline():
    nlp = spacy.blank("xx")
    for word, row in ROWS.items():
        nlp.vocab.set_vector(word, np.array(row, np.float32))
    return nlp


@pytest.fixture(scope="module")
def sources(tmp_path_factory):
    folder = tmp_path_factory.mktemp("vectors")
    (folder / "glove.txt").write_text(TEXT, "utf-8")
    (folder / "word2vec.txt").write_text(f"5 3\n{TEXT}", "utf-8")
    (folder / "word2vec.gz").write_bytes(gzip.compress(f"5 3\n{TEXT}".encode()))
    keyed = KeyedVectors.load_word2vec_format(folder / "word2vec.txt")
    keyed.save_word2vec_format(str(folder / "word2vec.bin"), binary=True)
    nlp = spacy_pipeline()
    nlp.to_disk(folder / "pipeline")
    return {path.name: path for path in folder.iterdir()} | {"keyed": keyed, "nlp": nlp, "vocab": nlp.vocab}


@pytest.mark.parametrize(
    "name", ["glove.txt", "word2vec.txt", "word2vec.gz", "word2vec.bin", "pipeline", "keyed", "nlp", "vocab"]
)
def test_all_sources_give_the_same_folded_words(sources, name):
    vectors = load_vectors(sources[name], "tr")
    assert vectors.words == ["ışık", "ışıklar", "ev", "boş"]
    assert cosine(vectors, "ışık", "ışıklar") == pytest.approx(0.5**0.5)
    assert np.isnan([cosine(vectors, "ev", "evler"), cosine(vectors, "ev", "boş")]).all()


def test_centring_takes_out_what_all_words_share(vectors):
    shifted = load_vectors(vectors)
    shifted.table = shifted.table.astype(np.float64) + 3
    first, second = np.arange(0, 200), np.arange(200, 400)
    assert shifted.row_cosines(first, second, centre=False).mean() > 0.8
    assert abs(shifted.row_cosines(first, second).mean()) < 0.1


def test_words_on_one_row_of_a_pruned_table_are_not_similar():
    vocab = spacy_pipeline().vocab
    vocab.vectors.add(vocab.strings.add("evren"), row=vocab.vectors.find(key="ev"))
    assert np.isnan(cosine(load_vectors(vocab), "ev", "evren"))


@pytest.fixture(scope="module", params=["fasttext", "floret"])
def subword_source(request, lexicon, tmp_path_factory):
    if request.param == "floret":
        vocab = spacy.blank("xx").vocab
        table = np.random.default_rng(0).normal(size=(2000, 32)).astype(np.float32)
        vocab.vectors = SpacyVectors(strings=vocab.strings, data=table, mode="floret", minn=3, maxn=4)
        return vocab
    path = tmp_path_factory.mktemp("fasttext") / "model.bin"
    model = FastText([list(lexicon)[:50]], vector_size=32, min_count=1, bucket=2000, workers=1, epochs=1)
    fasttext.save_facebook_model(model, str(path))
    return path


def test_subword_vectors_cut_only_where_a_word_ends(subword_source, lexicon):
    model = train(words=list(lexicon), vectors=subword_source, backend="semantic-baseline")
    stems = {"".join(morphs[:at]) for morphs in model.segment(lexicon) for at in range(1, len(morphs))}
    assert stems and stems <= set(lexicon)


def test_subword_vectors_do_the_default_no_harm(subword_source, lexicon):
    plain, informed = (train(words=list(lexicon), vectors=vectors) for vectors in (None, subword_source))
    assert evaluate(informed, lexicon)["bpr_f"] > evaluate(plain, lexicon)["bpr_f"] - 1


def test_raw_text_alone_is_enough_for_the_papers_models():
    rng = np.random.default_rng(0)
    topics = [[root, f"{root}lar", f"{root}ing"] for root in ("bak", "mot", "vyp", "zam", "kov", "tab")]
    lines = [" ".join(rng.choice(topic, 200)) for _ in range(40) for topic in topics]
    assert train(text=iter(lines), backend="mle").segment(["baklar"]) == [("bak", "lar")]
    np.testing.assert_array_equal(*(train_vectors(lines[:12], seed=1).table for _ in range(2)))


@pytest.mark.parametrize(
    ("content", "cure"),
    [
        (b"\x80\x04pickled", "load it with gensim"),
        (b"", "Give a whole word2vec"),
        (b"just some text\n", "Give a whole word2vec"),
        (b"5 3\nev 1 2 3\n", "Give a whole word2vec"),
        (b"5 3\nev \x00\x01", "Give a whole word2vec"),
        (b"ev 1 2 3\nel 1 2\n", "Give a whole word2vec"),
        (b"\xba\x16\x4f\x2f\x0c\x00", "Give a whole word2vec"),
        (b"0 3\n", "no word vectors"),
    ],
)
def test_bad_files_name_the_cure(tmp_path, content, cure):
    (tmp_path / "vectors").write_bytes(content)
    with pytest.raises(MorphsegError, match=cure):
        load_vectors(tmp_path / "vectors")


def test_other_faults_name_the_cure(tmp_path):
    for source, cure in [
        (tmp_path / "none", "Check the path"),
        (3, "must be a path"),
        (spacy.blank("xx"), "md or lg"),
    ]:
        with pytest.raises(MorphsegError, match=cure):
            load_vectors(source)
    with pytest.raises(MorphsegError, match="more text"):
        train_vectors(["too short"])
