"""Morphs written into running text with a separator, so that the text can be had back exactly."""

import re
from collections.abc import Iterator, Sequence

from ..errors import MorphsegError

DEFAULT_SEPARATOR = "|"
# Translation systems mark subwords so, and undo it with: sed -r 's/(@@ )|(@@ ?$)//g'
TRANSLATION_SEPARATOR = "@@ "


class Separator:
    """A backslash escapes itself and the separator's first visible character."""

    def __init__(self, text: str) -> None:
        if not text or set(text) & set("\\\r\n"):
            raise MorphsegError(
                f"{text!r} cannot be a separator: it is empty, or has a backslash or a line end."
            )
        self.text = text
        self._sign = (text.strip() or text)[0]
        self._markup = re.compile(rf"\\([\\{re.escape(self._sign)}])|{re.escape(text)}")

    def escape(self, piece: str) -> str:
        return piece.replace("\\", "\\\\").replace(self._sign, f"\\{self._sign}")

    def mark_all(self, analyses: Sequence[Sequence[str]]) -> Iterator[str]:
        """Each analysis as one string, with a separator between its escaped pieces."""
        everything = "".join(map("".join, analyses))
        if self.escape(everything) != everything:
            analyses = [list(map(self.escape, pieces)) for pieces in analyses]
        return map(self.text.join, analyses)

    def protect_end(self, chunk: str) -> str:
        """Make a marked chunk safe to stand before a space or a line end."""
        return chunk

    def join(self, marked: str) -> str:
        """The text without its separators and escapes."""
        return self._markup.sub(r"\1", marked) if "\\" in marked else marked.replace(self.text, "")


class _TranslationSeparator(Separator):
    """No escapes, which sed would leave in. A literal @@ is hidden by a separator between its two signs."""

    def escape(self, piece: str) -> str:
        return piece

    def protect_end(self, chunk: str) -> str:
        return re.sub(r"@@(?=\r|\Z)", f"@{self.text}@", chunk) if "@@" in chunk else chunk

    def join(self, marked: str) -> str:
        return re.sub(r"@@ |@@(?=[\r\n]|\Z)", "", marked)


def make_separator(text: str) -> Separator:
    return (_TranslationSeparator if text == TRANSLATION_SEPARATOR else Separator)(text)
