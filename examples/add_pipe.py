"""Segment running text in spaCy with the bundled English model."""

import spacy

nlp = spacy.blank("en")
nlp.add_pipe("morphseg", config={"overrides": {"smartphones": ["smart", "phone", "s"]}})

for token in nlp("Unhappiness was fearlessly denied by teachers with smartphones."):
    print(f"{'+'.join(token._.morphs):18} {' '.join(token._.morph_forms):18} {' '.join(token._.morph_types)}")

# For many texts, `pipe` works in batches, and `doc._.morphs` reads a whole Doc at once.
for doc in nlp.pipe(["She reopened the bookshops.", "They were overcrowded."]):
    print(doc._.morphs)
