"""From a file in any common encoding to numbered lines of plain text, in bounded memory."""

import codecs
import re
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import IO, Any, NamedTuple

from klondike._model.errors import FormatError, KlondikeError

MAX_RECORD = 64 * 1024  # characters
TOO_LONG = "the record is longer than 64 KiB"

_CHUNK = 16 * 1024
_LINE_BREAK = re.compile("\r\r\n|\r\n|[\n\r\x85\u2028\u2029]")
# UTF-32's little-endian mark starts with UTF-16's, so it is tried first.
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_PLAIN = {
    # Byte-order marks, zero-width and direction marks, soft hyphens, emoji selectors, and DOS's end of file.
    **dict.fromkeys(map(ord, "\ufeff\u200b\u200c\u200d\u200e\u200f\u2060\xad\ufe0e\ufe0f\x1a")),
    **dict.fromkeys(map(ord, "“”„«»"), '"'),
    **dict.fromkeys(map(ord, "‘’‚"), "'"),
    **dict.fromkeys(map(ord, "‐‑–—−"), "-"),
}
# A byte that is not UTF-8 is taken for Windows-1252, which is what older Windows programs save.
_WINDOWS = {0xDC00 + byte: bytes([byte]).decode("cp1252", "replace") for byte in range(128, 256)}
_COLOUR_CODE = re.compile(r"\x1b\[[0-9;]*[mK]")
_SEPARATORS = re.compile(r"""[\s,;|"'`]+""")


class Line(NamedTuple):
    number: int
    text: str

    @property
    def words(self) -> list[str]:
        """The words before any `#` remark. Quotes and a spreadsheet's separators count as spaces."""
        if len(self.text) > MAX_RECORD:
            return []  # It was cut short, so it must not pass for a part of any record.
        return _SEPARATORS.sub(" ", self.text.partition("#")[0]).split()


@contextmanager
def blame(line: Line) -> Iterator[None]:
    """Note on an error which line caused it, unless it already knows."""
    try:
        yield
    except KlondikeError as error:
        error.__dict__.setdefault("line", line.number)
        raise


def _encoding(head: bytes) -> str:
    for mark, encoding in _MARKS.items():
        if head.startswith(mark):
            return encoding
    if head.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise FormatError(
            "this is a spreadsheet, document or archive, not text; save it as CSV or plain text"
        )
    if head[1:4:2] == b"\0\0" and 0 not in head[0:4:2]:
        return "utf-16-le"
    if head[0:4:2] == b"\0\0" and 0 not in head[1:4:2]:
        return "utf-16-be"
    if 0 in head[:64].partition(b"\n")[0]:
        raise FormatError("this is not a text file: it holds NUL bytes")
    return "utf-8"


def file_text(file: IO[Any]) -> Iterator[str]:
    """A file's text in pieces, each as soon as it arrives, so that a pipe is answered line by line."""
    if isinstance(file.read(0), str):
        try:
            yield from iter(lambda: file.readline(_CHUNK), "")
        except UnicodeError as error:
            raise FormatError(
                f"{error}; pass the path or a binary file, and the encoding is detected"
            ) from None
        return
    read = getattr(file, "read1", file.read)
    data = b""
    while len(data) < 4 and (more := read(_CHUNK)):
        data += more
    encoding = _encoding(data)
    decoder = codecs.getincrementaldecoder(encoding)("surrogateescape" if encoding == "utf-8" else "replace")
    ended = len(data) < 4  # A terminal would wait again if it were read after its end.
    while data:
        yield decoder.decode(data)
        data = b"" if ended else read(_CHUNK)
    yield decoder.decode(b"", final=True)


def string_text(text: str) -> Iterator[str]:
    return (text[i : i + _CHUNK] for i in range(0, len(text), _CHUNK))


def _plain(text: str) -> str:
    if len(text) > MAX_RECORD:
        return text
    if not text.isascii() or "\x1a" in text:
        text = unicodedata.normalize("NFKC", text.translate(_WINDOWS).translate(_PLAIN))
    return _COLOUR_CODE.sub("", text).rstrip()


def split_lines(pieces: Iterable[str]) -> Iterator[Line]:
    """Numbered lines. One over `MAX_RECORD` is cut short, still over it, and the rest is never held."""
    number, pending, overlong, after_cr = 1, "", False, False
    for piece in filter(None, pieces):
        if after_cr:  # The last piece may have ended half way through a CRLF.
            piece = piece.removeprefix("\n")
        after_cr = piece.endswith("\r")
        *complete, pending = _LINE_BREAK.split(pending + piece)
        for text in complete:
            if not overlong:
                yield Line(number, _plain(text))
            number, overlong = number + 1, False
        if len(pending) > MAX_RECORD:
            if not overlong:
                yield Line(number, _plain(pending))
            pending, overlong = "", True
    if pending and not overlong:
        yield Line(number, _plain(pending))


class Lines:
    """The lines that say something, with a look at the next one. Blank lines and comments are dropped."""

    def __init__(self, pieces: Iterable[str]) -> None:
        self._lines = filter(_says_something, split_lines(pieces))
        self._next: Line | None = None

    def peek(self) -> Line | None:
        if self._next is None:
            self._next = next(self._lines, None)
        return self._next

    def take(self) -> Line:
        line, self._next = self.peek(), None
        assert line is not None
        return line


# A comment, an empty row of a spreadsheet, a rule or a Markdown fence, or Excel's note of its separator.
_NOTHING = re.compile(r"""[\s,;|"'`]*+(#.*|[-=_*~]{3,}+[\s,;]*)?|\s*```\w*|"?sep=.?"?""", re.IGNORECASE)


def _says_something(line: Line) -> bool:
    return len(line.text) > MAX_RECORD or not _NOTHING.fullmatch(line.text)
