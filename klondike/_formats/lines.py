"""From a file in any common encoding to numbered lines of plain text, in bounded memory."""

import codecs
import json
import re
import unicodedata
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import chain
from typing import IO, Any, NamedTuple, cast

from klondike._model.errors import FormatError, KlondikeError

MAX_RECORD = 64 * 1024  # characters
TOO_LONG = "the record is longer than 64 KiB"


class _Uncompiled:
    def __init__(self, *arguments: Any) -> None:
        self._arguments = arguments

    def __getattr__(self, name: str) -> Any:
        return self.__dict__.setdefault(name, getattr(re.compile(*self._arguments), name))


def regex(pattern: str, flags: int = 0) -> re.Pattern[str]:
    """A pattern compiled when it is first used. Compiling them all takes longer than most searches."""
    return cast("re.Pattern[str]", _Uncompiled(pattern, flags))


_CHUNK = 16 * 1024
_LINE_BREAK = regex("\r\r\n|\r\n|[\n\r\x85\u2028\u2029]")
_PLAIN = {
    # Byte-order marks, zero-width and direction marks, soft hyphens, emoji selectors, and DOS's end of file.
    **dict.fromkeys(map(ord, "\ufeff\u200b\u200c\u200d\u200e\u200f\u2060\xad\ufe0e\ufe0f\x1a")),
    **dict.fromkeys(map(ord, "“”„«»"), '"'),
    **dict.fromkeys(map(ord, "‘’‚"), "'"),
    **dict.fromkeys(map(ord, "‐‑–—−"), "-"),
}
# Older Windows programs save such marks, and the non-breaking space, as single bytes, which arrive escaped.
_PLAIN |= {0xDC00 + mark.encode("cp1252")[0]: _PLAIN.get(ord(mark), mark) for mark in "\xa0\xad“”„«»‘’‚–—•×…"}
_BINARY = regex(r"[^\n]{0,63}?[\0-\4]")
_COLOUR_CODE = regex(r"\x1b\[[0-9;]*[mK]")
_SEPARATORS = regex(r"""[\s,;|"'`]+""")


class Line(NamedTuple):
    number: int
    text: str

    @property
    def words(self) -> list[str]:
        """The words before any `#` remark. Quotes and a spreadsheet's separators count as spaces."""
        if len(self.text) > MAX_RECORD:
            return []  # It was cut short, so it must not pass for a part of any record.
        return _SEPARATORS.sub(" ", self.text.partition("#")[0]).split()

    def error(self, message: str, kind: type[KlondikeError] = FormatError) -> KlondikeError:
        """An error that blames this line."""
        error = kind(message)
        error.__dict__["line"] = self.number
        return error


@contextmanager
def blame(line: Line) -> Iterator[None]:
    """Note on an error which line caused it, unless it already knows."""
    try:
        yield
    except KlondikeError as error:
        error.__dict__.setdefault("line", line.number)
        raise


def _decoded(file: IO[bytes]) -> Iterator[str]:
    pieces = iter(partial(getattr(file, "read1", file.read), _CHUNK), b"")
    head = b""
    while len(head) < 4 and (more := next(pieces, b"")):  # Four bytes tell the Unicode encodings apart.
        head += more
    return codecs.iterdecode(chain([head], pieces), json.detect_encoding(head), "surrogateescape")


def file_text(file: IO[Any]) -> Iterator[str]:
    """A file's text in pieces, each as soon as it arrives, so that a pipe is answered line by line."""
    pieces = iter(partial(file.readline, _CHUNK), "") if isinstance(file.read(0), str) else _decoded(file)
    try:
        first = next(pieces, "")
        if _BINARY.match(first):
            raise FormatError("this is not a text file; if it is a spreadsheet, save it as CSV")
        yield first
        yield from pieces
    except UnicodeError as error:
        raise FormatError(f"{error}; save the file as UTF-8, and pass its path") from None


def string_text(text: str) -> Iterator[str]:
    return (text[i : i + _CHUNK] for i in range(0, len(text), _CHUNK))


def _plain(text: str) -> str:
    if len(text) > MAX_RECORD:
        return text
    if not text.isascii() or "\x1a" in text:
        text = unicodedata.normalize("NFKC", text.translate(_PLAIN))
    return (_COLOUR_CODE.sub("", text) if "\x1b" in text else text).rstrip()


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
        self._lines = split_lines(pieces)
        self._ahead: deque[Line] = deque()
        self.comments: deque[Line] = deque(maxlen=5)  # The last few that were dropped.
        self.ended = False  # Whether a look ahead has met the end of the text.

    def peek(self, keep: Callable[[Line], object] | None = None) -> Line | None:
        """The next line. `keep` says which of those that look like comments are wanted all the same."""
        if self._ahead:
            return self._ahead[0]
        for line in self._lines:
            if _says_something(line) or (keep and keep(line)):
                self._ahead.append(line)
                return line
            if "#" in line.text:
                self.comments.append(line)
        self.ended = True
        return None

    def take(self) -> Line:
        """The line that `peek` has just shown."""
        return self._ahead.popleft()

    def put_back(self, lines: Sequence[Line]) -> None:
        self._ahead.extendleft(reversed(lines))


# A comment, an empty row of a spreadsheet, a rule or a Markdown fence, or Excel's note of its separator.
_NOTHING = regex(
    r"""[\s,;|"'`]*+(#.*|[-=_*~─━═]{3,}+[\s,;]*)?|\s*+(```\w*|[|+][ :]?--[-|+: ]*)|"?sep=.?"?""",
    re.IGNORECASE,
)
_CARD = "(10|[2-9atjqk])[cdhs♣♦♥♠]"
_NO_COMMENT = regex(
    rf"""[\s,;|]++\#\#$ | [\s,;|"']*+(
        \#\ ?\#([\s,;|"'\#]|\[\]|--|{_CARD}){{1,200}}+(?<!\#\#\#)$  # Face-down cards: ## ## 7H
        | \#[0-9]{{1,2}}[:.)\s-]++([\s,x?\#()]|{_CARD}|empty|[0-9]\ (hidden|(face.)?down))++$  # A column.
        | \#\#+\ (tableau|stock|waste|foundations?):?$  # A Markdown heading.
        | \#(?![0-9]{{21}})(\ ?[0-9]*+|[^\s,;|]{{1,40}}+)"?[,;|\t](.*[,;|\t])?[ "']*+  # A row, or a header.
            ([0-9]{{155}}|(deck|game|cards|draw)"?([,;|\t]|$))
        | \#[0-9]{{1,20}}[:.)]?\ [0-9]{{155}}
    )""",
    re.IGNORECASE | re.VERBOSE,
)


def _says_something(line: Line) -> bool:
    text = line.text
    if text[:1].isdigit() or len(text) > MAX_RECORD:
        return True
    return not _NOTHING.fullmatch(text) or bool(_NO_COMMENT.match(text))
