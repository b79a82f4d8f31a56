"""The line on which a value of a document is written."""

import bisect
import contextlib
import re

from ..model.values import Location
from . import Document, editor


class Lines:
    """It parses its document once, however often it is asked."""

    def __init__(self, stream: str, document: Document) -> None:
        text = stream[document.start : document.end]
        self._line = document.line
        self._root: editor.Span | None = None
        with contextlib.suppress(editor.YAMLError):
            self._root = editor.parse(text, document.is_json)
        self._breaks = [found.start() for found in re.finditer("\n", text)]

    def of(self, location: Location) -> int:
        """That of the value's key, or of the nearest value around it that the text has."""
        if not self._root:
            return self._line
        span = editor.route(self._root, location)[-1]
        return self._line + self._row(span.entry or span.start) - self._row(self._root.start)

    def _row(self, position: int) -> int:
        return bisect.bisect_left(self._breaks, position)
