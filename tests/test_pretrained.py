"""The bundled models, as a user meets them."""

import re
from functools import cache

import pytest
import spacy

from scripts.recipe import read_recipes, read_rows
from spacy_morphseg import Segmenter
from spacy_morphseg.evaluation import morphemes_of
from spacy_morphseg.storage.sources import bundled_models

SUPERVISED = ["cs", "en", "es", "fr", "hu", "it", "la", "mn"]
UNSUPERVISED = ["de", "fa", "fi", "tr"]
LANGUAGES = sorted(SUPERVISED + UNSUPERVISED)

# Ordinary prose with the cuts that it should get. Each text has listed words and words for the model.
PROSE = [
    (
        "en",
        "During the morning a number of Window|s were open; yes, the Love|ly teach|er|s sang fear|less|ly.",
    ),
    ("en", "I do|n't know why Mr. Smith|'s well|-|mean|ing neighbour|s could|n't re|paint their kayak|s."),
    ("cs", "Vlád|a s|chvál|i|l|a nov|ý zá|kon, kter|ý by|ch ne|ček|a|l."),
    ("fr", "Dans la ville, l'|homme qu'|il|s connaiss|aient prépar|ait des pomme|s pour l'|écureuil."),
    ("es", "Aquí los niño|s cant|an mientras su abuela prepara|ba manzana|s en el jardín."),
    ("it", "Nella città i bambin|i gioc|avano mentre l'|uomo prepar|ava la cena."),
    ("hu", "A gyerek|ek holnap a kert|ben lesz|nek, de a szomszéd|ok nem."),
    ("la", "Puell|ae in hort|o ros|as porta|ba|nt et amīc|ī cantā|ba|nt."),
    ("mn", "Маргааш бид хамт хөдөө яв|на, харин багш ном унши|ж бай|на."),
    ("tr", "Çocuk|lar bahçe|de ama komşu|lar bugün okul|da."),
    ("fi", "Lapse|t leikki|vät talo|ssa, mutta koira|t ei|vät."),
    ("de", "Die Kind|er spiel|t|en im Garten, während ihr|e Groß|mutter koch|t|e."),
    ("fa", "بچه|\u200c|ها در باغ بازی می|\u200c|کرد|ند."),
]

model = cache(Segmenter.from_pretrained)


def test_twelve_languages_fit_in_the_package():
    folders = bundled_models()
    assert list(folders) == LANGUAGES == sorted(read_recipes())
    sizes = [sum(path.stat().st_size for path in folder.iterdir()) for folder in folders.values()]
    assert max(sizes) <= 4e6
    assert sum(sizes) <= 35e6


@pytest.mark.parametrize(("language", "marked"), PROSE, ids=[language for language, _ in PROSE])
def test_ordinary_prose(language, marked):
    segmenter = model(language)
    tokens = segmenter.tokenize(marked.replace("|", ""))
    assert "".join(map("|".join, segmenter.segment(tokens))) == marked


@pytest.mark.parametrize(
    ("word", "types", "forms"),
    [
        ("Unhappiness", "prefix root suffix", "un happy ness"),
        ("fearlessly", "root suffix suffix", "fear less ly"),
        ("friendships", "root suffix suffix", "friend ship s"),
        ("children's", "root suffix suffix", "child ren 's"),
        ("footballers", "root root suffix suffix", "foot ball er s"),
        ("been", "root suffix", "be en"),
        ("won’t", "root suffix", "will n't"),
    ],
)
def test_english_types_and_forms(word, types, forms):
    (analysis,) = model("en").analyze([word])
    assert (" ".join(analysis.types), " ".join(analysis.forms)) == (types, forms)


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("en", "They'll say I can't, e.g. Dr. Lee's dogs", "They 'll say I ca n't , e.g. Dr. Lee 's dog|s"),
        ("fr", "C'est l'homme qu'ils aiment", "C' est l' homme qu' il|s aim|ent"),
        ("it", "C'è l'acqua dell'anno", "C' è l' acqua dell' anno"),
    ],
)
def test_clitics_that_spacy_splits_off_stay_whole(language, text, expected):
    nlp = spacy.blank(language)
    nlp.add_pipe("morphseg")
    assert " ".join(map("|".join, nlp(text)._.morphs)) == expected


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_model_agrees_with_its_lists(language):
    """This fails when a list has been edited and the model not built again."""
    rows = [row for path in read_recipes()[language].lists for row in read_rows(path)]
    assert len(rows) == len(dict(rows)) > 200
    analyses = model(language).analyze([word for word, _ in rows])
    wrong = [
        word
        for (word, morphemes), analysis in zip(rows, analyses, strict=True)
        if morphemes_of(analysis) != [morpheme for morpheme in morphemes if morpheme != "\u200c"]
    ]
    assert wrong == []


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_card_states_origin_licence_and_scores(language):
    segmenter, recipe = model(language), read_recipes()[language]
    text = (bundled_models()[language] / "README.md").read_text("utf-8")
    assert segmenter.language == language
    assert segmenter.card.data.startswith("Supervised" if language in SUPERVISED else "Unsupervised")
    assert ("Batsuren" in text) == (language in SUPERVISED)
    assert ("Robyn Speer" in text) == bool(recipe.wordfreq)
    assert f"license: cc-by-sa-{4 if recipe.wordfreq else 3}.0" in text
    assert "model-labelled" in text
    assert all(path.name in text for path in recipe.lists)
    assert segmenter.card.scores


@pytest.mark.parametrize("language", SUPERVISED)
def test_most_words_of_the_sources_are_not_stored(language):
    (trained_on,) = re.findall(r"on ([\d,]+) words", model(language).card.data)
    assert len(model(language).model.lexicon) < int(trained_on.replace(",", "")) / 4


def test_the_command_and_the_docs_give_the_cards_facts(run_cli, pytestconfig):
    listing = run_cli("models").out
    table = (pytestconfig.rootpath / "docs" / "models.md").read_text("utf-8").splitlines()
    for language in LANGUAGES:
        card = model(language).card
        (row,) = (line for line in table if line.startswith(f"| `{language}`"))
        assert card.data in listing
        assert card.licence in row
        for score in next(iter(card.scores.values())).values():
            assert f"{score:.2f}" in listing
            assert f"{score:.2f}" in row
    assert "morphseg train persian-lexicon.txt" in listing
