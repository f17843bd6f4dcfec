"""Text from files in whatever encoding people's editors and shells saved them."""

import codecs
import io
from typing import BinaryIO, TextIO

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_OR_WINDOWS = "puzzlereel-cp1252"


def _as_windows_text(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return bytes(error.object[error.start : error.end]).decode("cp1252", "replace"), error.end


codecs.register_error(_OR_WINDOWS, _as_windows_text)


def decoded(stream: BinaryIO) -> TextIO:
    """UTF-8, UTF-16, UTF-32 or Latin-1, with any line endings, and without the BOM."""
    buffered = stream if isinstance(stream, io.BufferedReader) else io.BufferedReader(stream)  # type: ignore[type-var]
    head = buffered.peek(64)[:64]
    for mark, encoding in _MARKS:
        if head.startswith(mark):
            return io.TextIOWrapper(buffered, encoding, "replace")
    even, odd = head[0::2].count(0), head[1::2].count(0)
    if abs(even - odd) > len(head) / 4:
        return io.TextIOWrapper(buffered, "utf-16-be" if even > odd else "utf-16-le", "replace")
    return io.TextIOWrapper(buffered, "utf-8-sig", _OR_WINDOWS)
