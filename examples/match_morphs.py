"""Patterns over morphs with spaCy's Matcher."""

import spacy
from spacy.matcher import Matcher

nlp = spacy.blank("en")
nlp.add_pipe("morphseg")

matcher = Matcher(nlp.vocab)
# Forms are canonical and in lower case, so they match where the spelling varies.
matcher.add("NEGATED", [[{"_": {"morph_forms": {"INTERSECTS": ["un", "less"]}}}]])
matcher.add("HAPPY", [[{"_": {"morph_forms": {"IS_SUPERSET": ["happy"]}}}]])
matcher.add("THE_AGENTS", [[{"LOWER": "the"}, {"_": {"morphs": {"IS_SUPERSET": ["er", "s"]}}}]])

doc = nlp("Unhappiness made the teachers careless under pressure.")
for span in matcher(doc, as_spans=True):
    print(span.label_, span.text, span._.morphs)
