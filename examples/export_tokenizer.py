"""A tokenizer for a language model that cuts at morphs."""

from pathlib import Path

from transformers import AutoTokenizer

from spacy_morphseg import export_tokenizer

DATA = Path(__file__).parent / "data"

print(export_tokenizer("en", DATA / "text.txt", "morph-tokenizer", vocab_size=1000))

# From here on, spacy_morphseg need not be installed.
tokenizer = AutoTokenizer.from_pretrained("morph-tokenizer")
text = "The painters  reloaded\tthe van 🚚"
print(tokenizer.tokenize(text))
assert tokenizer.decode(tokenizer.encode(text)) == text
