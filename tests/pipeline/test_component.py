import multiprocessing
import pickle
import shutil

import pytest
import spacy
from spacy.tokens import Doc, DocBin, Span, Token
from spacy.training import Example

from spacy_morphseg import MorphsegError, MorphsegWarning
from spacy_morphseg.pipeline.extensions import TOKEN_EXTENSIONS
from tests import toy

TEXT = "Untazoming tazomed, 3,14 vomakful"
MORPHS = [("Un", "tazom", "ing"), ("tazom", "ed"), (",",), ("3,14",), ("vomak", "ful")]


def pipeline(model, **config):
    nlp = spacy.blank("en")
    nlp.add_pipe("morphseg", config={"model": str(model), **config})
    return nlp


def annotations(tokens):
    return [[token._.get(name) for name in ("morphs", *TOKEN_EXTENSIONS)] for token in tokens]


@pytest.fixture(scope="module")
def nlp(model_folder):
    return pipeline(model_folder)


def test_extensions(nlp):
    doc = nlp(TEXT)
    assert (doc._.morphs, doc[1:3]._.morphs, nlp("")._.morphs) == (MORPHS, MORPHS[1:3], [])
    first = doc[0]._
    assert first.morph_offsets == ((0, 2), (2, 7), (7, 10))
    assert first.morph_types == ("prefix", "root", "suffix")
    assert (first.morph_forms, first.morph_stem) == (("un", "tazom", "ing"), "tazom")
    assert 0.5 < first.morph_confidence <= 1


@pytest.mark.parametrize("cache_size", [0, 3, 1000])
def test_pipe_agrees_with_calls(nlp, model_folder, held_out, cache_size):
    texts = ["", *(f"{word} {TEXT}" for word in held_out)]
    docs = pipeline(model_folder, cache_size=cache_size).pipe(texts, batch_size=7)
    assert list(map(annotations, docs)) == [annotations(nlp(text)) for text in texts]


def test_records_lie_where_spacy_keeps_token_extensions(nlp):
    Token.set_extension("probe", default=None, force=True)
    doc = nlp(TEXT)
    doc[1]._.probe = 1
    Token.remove_extension("probe")
    (key,) = [key for key in doc.user_data if "probe" in key]
    assert tuple("morphs" if part == "probe" else part for part in key) in doc.user_data


def test_annotations_survive_storing_and_copying(nlp):
    doc = nlp(TEXT)
    stored = DocBin(docs=[doc], store_user_data=True).to_bytes()
    copies = [
        *DocBin().from_bytes(stored).get_docs(spacy.vocab.Vocab()),
        Doc(nlp.vocab).from_bytes(doc.to_bytes()),
        pickle.loads(pickle.dumps(doc)),
        Doc(nlp.vocab).from_json(doc.to_json(underscore=["morphs"])),
        Doc.from_docs([nlp("bak"), doc])[1:],
        nlp(f"bak {TEXT}")[1:].as_doc(copy_user_data=True),
    ]
    assert [annotations(copy) for copy in copies] == [annotations(doc)] * len(copies)


def test_a_merged_or_split_token_has_no_morphs_until_the_component_runs_again(nlp):
    doc = nlp(TEXT)
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[:2])
        retokenizer.split(doc[4], ["vomak", "ful"], heads=[(doc[4], 0)] * 2)
    assert doc._.morphs == [None, (",",), ("3,14",), None, None]
    assert doc[0]._.morph_stem is None
    assert nlp.get_pipe("morphseg")(doc)._.morphs[0] == ("Un", "tazom", "ing", " ", "tazom", "ed")


def test_users_may_set_morphs_that_spell_the_token(nlp):
    token = nlp(TEXT)[1]
    token._.morphs = ["ta", "zomed"]
    assert (token._.morphs, token._.morph_offsets, token._.morph_types) == (
        ("ta", "zomed"),
        ((0, 2), (2, 7)),
        None,
    )
    with pytest.raises(MorphsegError, match="joins back"):
        token._.morphs = ["other"]


def test_memory_zones(nlp):
    for _ in range(2):
        with nlp.memory_zone():
            assert nlp("zokzoking")._.morphs == [("zokzok", "ing")]


def test_a_saved_pipeline_holds_the_model_and_its_overrides(model_folder, tmp_path):
    folder = shutil.copytree(model_folder, tmp_path / "model")
    (tmp_path / "overrides.tsv").write_text("tazomed\tta zomed\n")
    original = pipeline(folder, overrides=str(tmp_path / "overrides.tsv"))
    expected = annotations(original(TEXT))
    assert expected[1][0] == ("ta", "zomed")
    original.to_disk(tmp_path / "pipeline")
    original.to_disk(tmp_path / "pipeline")
    content, pickled = original.to_bytes(), pickle.dumps(original)
    shutil.rmtree(folder)
    (tmp_path / "overrides.tsv").unlink()

    Token.remove_extension("morphs"), Doc.remove_extension("morphs"), Span.remove_extension("morphs")
    assert annotations(pickle.loads(pickled)(TEXT)) == expected
    assert annotations(spacy.load(tmp_path / "pipeline")(TEXT)) == expected
    assert (
        annotations(spacy.util.load_model_from_config(original.config).from_bytes(content)(TEXT)) == expected
    )


@pytest.mark.filterwarnings("ignore::spacy_morphseg.MorphsegWarning")
@pytest.mark.parametrize("word", ["tazomed", "e.g.", "a=b", "a:b", "[x]", "#tag", "$5", "${x}", "a b", "*"])
def test_any_word_can_be_an_override_in_the_config(model_folder, tmp_path, word):
    morphs = tuple(filter(None, [word[:1], word[1:]]))
    pipeline(model_folder, overrides={word: list(morphs)}).to_disk(tmp_path)
    loaded = spacy.load(tmp_path)
    assert loaded(Doc(loaded.vocab, [word]))._.morphs == [morphs]


def test_overrides_that_the_tokenizer_splits_get_a_warning(model_folder):
    with pytest.warns(MorphsegWarning, match="'well-meaning'"):
        pipeline(model_folder, overrides={"well-meaning": ["well", "-", "mean", "ing"]})


@pytest.mark.filterwarnings("ignore:.*fork")
@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_two_processes(nlp, monkeypatch, method):
    expected = annotations(nlp(TEXT))
    monkeypatch.setattr(spacy.language, "mp", multiprocessing.get_context(method))
    assert list(map(annotations, nlp.pipe([TEXT] * 4, n_process=2, batch_size=1))) == [expected] * 4


def test_a_language_without_a_model_gets_the_command_that_makes_one():
    nlp = spacy.blank("sv")
    nlp.add_pipe("morphseg")
    with pytest.raises(MorphsegError, match="morphseg train --words wordfreq:sv -o sv"):
        nlp("hej")


def test_initialize_trains_in_place_and_update_changes_nothing(lexicon):
    nlp = spacy.blank("sv")
    component = nlp.add_pipe("morphseg")
    component.initialize(nlp=nlp, lexicon=lexicon)
    fingerprint = component.segmenter.fingerprint
    nlp.initialize()
    nlp.update([Example.from_dict(nlp.make_doc(TEXT), {})])
    assert (nlp(TEXT)._.morphs, component.segmenter.fingerprint) == (MORPHS, fingerprint)


def test_initialize_takes_the_pipelines_own_vectors(lexicon, vectors):
    nlp = spacy.blank("xx")
    for word in lexicon:
        nlp.vocab.set_vector(word, vectors[word])
    nlp.add_pipe("morphseg")
    nlp.config["initialize"]["components"]["morphseg"] = {
        "backend": "mle",
        "words": list(lexicon),
        "options": {"order": 1},
    }
    nlp.initialize()
    segmenter = nlp.get_pipe("morphseg").segmenter
    assert (segmenter.model.options["order"], "vectors" in segmenter.card.data) == (1, True)
    assert any(len(morphs) > 1 for morphs in nlp(" ".join(toy.make_lexicon(50)))._.morphs)
