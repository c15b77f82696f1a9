"""The spaCy component: a Segmenter applied to the tokens of Docs."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import Any, Self

import srsly
from spacy.attrs import ORTH
from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import minibatch

from ..backends.base import backend_class
from ..cache import DEFAULT_CACHE_SIZE, BatchCache
from ..data.lexicon import read_entries
from ..errors import warn
from ..files import PathLike
from ..garbage import collection_paused
from ..model.parts import Model
from ..segmenter import Segmenter
from ..storage import folder, sources
from .extensions import Record, record_of, register_extensions, store_records
from .gold import score_examples


class MorphSegmenter(Pipe):
    """Sets `token._.morphs` and its kin."""

    def __init__(
        self,
        nlp: Language,
        name: str = "morphseg",
        *,
        model: str | None = None,
        revision: str | None = None,
        overrides: Any = None,
        cache_size: int = DEFAULT_CACHE_SIZE,
    ) -> None:
        self.name = name
        self.language = nlp.lang or "xx"
        self.cfg = {"model": model, "revision": revision, "overrides": overrides}
        self.scorer = score_examples
        self._segmenter: Segmenter | None = None
        self._records: BatchCache[int, Record] = BatchCache(cache_size)
        register_extensions()
        _warn_of_split_overrides(nlp, overrides)

    @property
    def segmenter(self) -> Segmenter:
        """Loaded on first use, as `from_disk` or `initialize` may yet give the component another model."""
        if self._segmenter is None:
            name = self.cfg["model"]
            path = (
                sources.locate(name, revision=self.cfg["revision"])
                if name
                else sources.bundled(self.language)
            )
            return self._use(folder.load_model(path), self.cfg["overrides"])
        return self._segmenter

    def __call__(self, doc: Doc) -> Doc:
        self.set_annotations([doc], self.predict([doc]))
        return doc

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        for docs in minibatch(stream, batch_size):
            with collection_paused():
                self.set_annotations(docs, self.predict(docs))
            yield from docs

    def predict(self, docs: Sequence[Doc]) -> list[Record]:
        """A record for each token of each Doc in turn."""
        segmenter = self.segmenter

        def analyze(orths: Sequence[int]) -> list[Record]:
            return list(map(record_of, segmenter.analyze(map(_text_finder(docs), orths))))

        return self._records.get(
            list(chain.from_iterable(doc.to_array(ORTH).tolist() for doc in docs)), analyze
        )

    def set_annotations(self, docs: Sequence[Doc], records: Iterable[Record]) -> None:
        remaining = iter(records)
        for doc in docs:
            store_records(doc, remaining)

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]] | None = None,
        *,
        nlp: Any = None,
        lexicon: Any = None,
        words: Any = None,
        text: Any = None,
        vectors: Any = None,
        dev: Any = None,
        backend: str | None = None,
        seed: int = 0,
        options: dict[str, Any] | None = None,
        **keywords: Any,
    ) -> None:
        """Train in place, as `train` does. With nothing to learn from, keep the model that is configured.

        `vectors=True` takes the pipeline's own vectors, as does a backend that needs some and is given none.
        spaCy lets a config pass only the keywords named here, so others go under `options` there.
        """
        from ..training import train

        if all(source is None for source in (lexicon, words, text, vectors, backend)):
            self.segmenter  # noqa: B018 - a missing model is an error now, not in the middle of a run
            return
        if vectors is None and backend and nlp is not None and nlp.vocab.vectors.size:
            vectors = "vectors" in backend_class(backend).needs or None
        sources = {"words": words, "text": text, "vectors": nlp.vocab if vectors is True else vectors}
        keywords = {
            "language": None if self.language == "xx" else self.language,
            **(options or {}),
            **keywords,
        }
        trained = train(lexicon, dev=dev, backend=backend, seed=seed, **sources, **keywords)
        self._use(trained.model, self.cfg["overrides"])

    def to_disk(self, path: PathLike, *, exclude: Iterable[str] = ()) -> None:
        self.segmenter.save_pretrained(Path(path, "model"))
        srsly.write_json(Path(path, "cfg"), {"overrides": self._overrides_file()})

    def from_disk(self, path: PathLike, *, exclude: Iterable[str] = ()) -> Self:
        with folder.reporting_damage(path):
            overrides_file = srsly.read_json(Path(path, "cfg"))["overrides"]
        return self._restore(folder.load_model(Path(path, "model")), overrides_file)

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        files = folder.to_files(self.segmenter.model)
        return srsly.msgpack_dumps({"model": files, "overrides": self._overrides_file()})

    def from_bytes(self, content: bytes, *, exclude: Iterable[str] = ()) -> Self:
        with folder.reporting_damage("the component's bytes"):
            stored: Any = srsly.msgpack_loads(content)
            files, overrides_file = stored["model"], stored["overrides"]
        return self._restore(folder.from_files(files), overrides_file)

    def __reduce__(self) -> tuple[Any, ...]:
        # The model travels along, as another process may not find it by the same name.
        return _unpickle, (type(self), {**vars(self), "_segmenter": self.segmenter})

    def _overrides_file(self) -> str | None:
        overrides = self.cfg["overrides"]
        return overrides if isinstance(overrides, str) else None

    def _restore(self, model: Model, overrides_file: str | None) -> Self:
        """A saved model holds the overrides that it was saved with, so their file need not be there."""
        is_held = overrides_file is not None and overrides_file == self._overrides_file()
        self._use(model, None if is_held else self.cfg["overrides"])
        return self

    def _use(self, model: Model, overrides: Any) -> Segmenter:
        self._records = BatchCache(self._records.size)
        self._segmenter = Segmenter(model, overrides=overrides, cache_size=0)
        return self._segmenter


def _unpickle(kind: type[MorphSegmenter], state: dict[str, Any]) -> MorphSegmenter:
    register_extensions()
    component = kind.__new__(kind)
    vars(component).update(state)
    return component


def _text_finder(docs: Sequence[Doc]) -> Callable[[int], str]:
    """Looks a token's text up by its hash. The Docs of one batch nearly always share a Vocab."""
    if all(doc.vocab is docs[0].vocab for doc in docs):
        return docs[0].vocab.strings.__getitem__
    return {token.orth: token.text for doc in docs for token in doc}.__getitem__


def _warn_of_split_overrides(nlp: Language, overrides: Any) -> None:
    if not overrides or not (isinstance(overrides, Mapping) or Path(overrides).expanduser().exists()):
        return
    split = [
        entry.word for entry in read_entries(overrides, need_cuts=False) if len(nlp.make_doc(entry.word)) > 1
    ]
    if split:
        warn(
            f"The tokenizer splits {len(split)} of the overrides, so they will match no token: "
            f"{', '.join(map(repr, split[:5]))}. Keep them whole with nlp.tokenizer.add_special_case."
        )
