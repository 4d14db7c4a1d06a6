"""CSV and TSV with a header. A row is read by its columns' names, as our JSON is by its keys."""

import csv
import re
from collections.abc import Iterator
from typing import Any

from klondike._formats import decks, stated
from klondike._formats.lines import MAX_RECORD, Line, Lines, regex
from klondike._model.errors import FormatError
from klondike._model.values import shown

_NAMES = {
    "deck": "deck(string)?",
    "game": "(game|deal)(number|no|id)?|number",
    **{name: name for name in ("cards", "family", "piles", "ranks", "suits", "rules")},
    **{name: name for name in ("moves", "length", "status")},
}
_MISSING = ("", "na", "n/a", "nan", "null", "<na>", "-")
_WHOLE = regex(r"([-+]?[0-9]{1,100})(?:[.,]0+)?")


def _cells(texts: Iterator[str], delimiter: str) -> list[str]:
    cells = next(csv.reader(texts, delimiter=delimiter, skipinitialspace=True), [])
    if len(cells) == 1 and delimiter in cells[0]:  # A spreadsheet took the whole row for one cell.
        return next(csv.reader([cells[0].replace("\n", " ")], delimiter=delimiter, skipinitialspace=True))
    return cells


def _key(name: str) -> str | None:
    letters = re.sub("[^a-z]", "", name.lower())
    return stated.rule_of(name) or next((key for key in _NAMES if re.fullmatch(_NAMES[key], letters)), None)


class Table:
    def __init__(self, keys: list[str | None], delimiter: str) -> None:
        self._keys = keys
        self._delimiter = delimiter
        self._has_rules = any(key == "rules" or stated.rule_of(key) for key in keys if key)

    @classmethod
    def of_header(cls, line: Line) -> "Table | None":
        """The table that this line would head."""
        if len(line.text) > 4000 or not re.search(
            "deck|game|deal|card|draw|pass|rules|number", line.text, re.I
        ):
            return None
        for delimiter in "\t,;| ":
            names = _cells(iter([line.text.lstrip(" ")]), delimiter) if delimiter in line.text else []
            keys = [_key(name) for name in names]
            is_named = len(names) > 1 and not any(re.match(r"\s*#?[0-9]", name) for name in names)
            if (
                is_named
                and any(keys)
                and (delimiter != " " or ("deck" in keys and len(set(keys) - {None}) > 1))
            ):
                return None if decks.holds_deck(line) else cls(keys, delimiter)
        return None

    def is_row(self, line: Line) -> bool:
        """Whether a line that starts with # is a row, and no comment."""
        if self._delimiter not in line.text.strip():
            return False
        cells = _cells(iter([line.text]), self._delimiter)
        is_numbered = {"game"} == {"game", "deck", "cards"} & {*self._keys} and len(cells) == len(self._keys)
        return any(map(_is_deal, cells)) or (is_numbered and self._delimiter != " ") or self._runs_on(line)

    def _runs_on(self, line: Line) -> bool:
        return line.text.count('"') % 2 == 1 and f'{self._delimiter}"' in line.text

    def is_first_row(self, line: Line) -> bool:
        """Whether this line shows that the one above it was a header, and no title."""
        if len(line.text) > MAX_RECORD or self._delimiter not in line.text:
            return (
                self._has_rules and self._delimiter != " " and "deck" in self._keys and decks.holds_deck(line)
            )
        cells = _cells(iter([line.text]), self._delimiter)
        is_numbered = any(
            key == "game" and _WHOLE.fullmatch(cell.strip())
            for key, cell in zip(self._keys, cells, strict=False)
        )
        is_plain = "deck" in self._keys and (self._has_rules or self._runs_on(line))
        return self.has(line) and (is_numbered or is_plain or any(map(_is_deal, cells)))

    def has(self, line: Line) -> bool:
        """Whether the table goes on in this line."""
        if len(line.text) > MAX_RECORD or line.text.lstrip().startswith("{"):
            return False
        if decks.holds_deck(line) or self.is_row(line):
            return True
        return self._delimiter in line.text and self._delimiter != " " and not self._is_header(line)

    def _is_header(self, line: Line) -> bool:
        other = self.of_header(line)
        return other is not None and len(set(other._keys) - {None}) >= min(2, len(set(self._keys) - {None}))

    def take_row(self, lines: Lines) -> list[str]:
        """The next row's cells. One in quotes may run over several lines."""
        taken = [lines.take()]

        def texts() -> Iterator[str]:
            size = 0
            while size <= MAX_RECORD:
                yield taken[-1].text.lstrip(" ") + "\n"
                if lines.peek(lambda line: '"' in line.text) is None:
                    break
                taken.append(lines.take())
                size += len(taken[-1].text) + 1
            raise csv.Error

        try:
            return _cells(texts(), self._delimiter)
        except csv.Error:
            lines.put_back(taken[1:])
            raise FormatError("a quotation mark in this row is never closed") from None

    def named(self, cells: list[str]) -> dict[str, Any]:
        """The row as an object, without its blank cells and the columns that mean nothing to us."""
        cells = [cell.strip() for cell in cells]
        data: dict[str, Any] = {}
        for key, cell in zip(self._keys, cells, strict=False):
            if (
                key
                and cell.lower() not in _MISSING
                and not (key != "deck" and decks.holds_deck(Line(0, cell)))
            ):
                whole = _WHOLE.fullmatch(cell) if key not in ("deck", "moves") else None
                value = int(whole[1]) if whole else cell
                if data.setdefault(key, value) != value and key not in ("game", "deck"):
                    raise FormatError(f"two columns give {key}, as {shown(data[key])} and {shown(value)}")
        found = [i for i, cell in enumerate(cells) if decks.holds_deck(Line(0, cell.replace("#", " ")))]
        if len(found) > 1:
            raise FormatError("there is more than one deck string in this row; give each a row of its own")
        is_shifted = found and "deck" in self._keys and data.get("deck") != cells[found[0]]
        if self._has_rules and (is_shifted or any(cells[len(self._keys) :])):
            raise FormatError(
                f"this row's {len(cells)} cells do not line up with the {len(self._keys)} of the header"
            )
        spelt = (
            [i for i, cell in enumerate(cells) if _is_deal(cell)]
            if not found and not {"deck", "cards"} & {*data}
            else []
        )
        for i in found + spelt[:1]:  # Whatever its column is called.
            data["deck"] = cells[i]
        return data


def _is_deal(cell: str) -> bool:
    line = Line(0, cell.replace("#", " "))
    return (len(cell) > 100 or "e+" in cell.lower()) and (decks.starts_deck(line) or decks.starts_cards(line))
