"""Piles that stand side by side, as on a screen or in a spreadsheet, turned into a pile a line."""

import re
from collections.abc import Sequence
from itertools import pairwise

from klondike._formats import words
from klondike._formats.lines import Line, regex
from klondike._formats.words import FLAGS, Written
from klondike._model.values import shown

_CELL = regex(r"\[ \]|\+?[^\s+]+")
_NUMBERED = regex(r"(?:[a-z]+\.? ?#?)?[0-9]{1,2}:?|[\[(][0-9][\])]|[a-z]+:?", FLAGS)
_FIRST_THREE = regex(r"(1|\ba)\b\D*(2|\bb)\b\D*(3|\bc)\b", FLAGS)
_DELIMITERS = "\t,;|"
_SOLVITAIRE = regex(r"\s*-{3} ?(foundations|tableau piles|stock ?\| ?waste) ?-{3,}", FLAGS)
_MINIMAL = regex(r"\s*a\s+b\s+c\s+d\s+e", FLAGS)


def _split(line: Line, delimiter: str) -> list[str]:
    return [cell.strip(" \"'*") or cell.strip(" \"'") for cell in line.text.split(delimiter)]


def _cells(line: Line, pattern: re.Pattern[str] = _CELL) -> list[tuple[float, str]]:
    """Each cell of a row that is laid out with spaces, and where its middle is."""
    return [(sum(match.span()) / 2, match[0]) for match in pattern.finditer(line.text.expandtabs())]


def _places(line: Line, pattern: re.Pattern[str] = _CELL) -> tuple[str | None, Sequence[tuple[float, str]]]:
    """What parts the cells of a grid's first line, if not spaces, and the place and text of each."""
    for delimiter in _DELIMITERS:
        cells = [(i, cell) for i, cell in enumerate(_split(line, delimiter)) if cell]
        if len(cells) > 1:
            return delimiter, cells
    return None, _cells(line, pattern)


def _under(first: Line, rows: Sequence[Line], pattern: re.Pattern[str] = _CELL) -> list[str]:
    """For each cell of the line `first`, the cells of `rows` that stand under it."""
    delimiter, heads = _places(first, pattern)
    reach = 0.5 if delimiter else min((b - a for (a, _), (b, _) in pairwise(heads)), default=8) / 2 + 1
    piles: list[list[str]] = [[] for _ in heads]
    for depth, row in enumerate(rows):
        cells = list(enumerate(_split(row, delimiter))) if delimiter else _cells(row)
        for place, cell in cells:
            distance, i = min((abs(place - head), i) for i, (head, _) in enumerate(heads))
            if not cell.strip("-.") or (distance > reach and place < heads[0][0] and cell == str(depth + 1)):
                continue  # Padding, or the row's number.
            if distance > reach or len(piles[i]) != depth:
                raise row.error(f"it is not clear which pile {shown(cell)} is in; write a pile a line")
            piles[i].append(cell)
    return [" ".join(pile) for pile in piles]


def header(line: Line, piles: int) -> list[Written] | None:
    """The piles that a line names side by side, if it names every column."""
    if len(line.text) > 300 or not _FIRST_THREE.search(line.text):
        return None
    names = [name for _, name in _places(line, _NUMBERED)[1]]
    labels = [words.piles_in(line._replace(text=name.strip("[]():") + ":"))[0] for name in names[:20]]
    numbers = [label.number for label in labels if label.kind in ("column", "letter")]
    if (
        piles < 3
        or numbers != list(range(1, piles + 1))
        or any(label.text or not label.kind for label in labels)
    ):
        return None
    return [label._replace(kind="column") if label.kind == "letter" else label for label in labels]


def under_header(line: Line, rows: Sequence[Line], piles: int) -> list[Written]:
    labels = header(line, piles) or []
    return [
        label._replace(text=text) for label, text in zip(labels, _under(line, rows, _NUMBERED), strict=True)
    ]


def without_header(rows: Sequence[Written], piles: int) -> list[Written] | None:
    """The columns, if these lines with no labels are the rows of a tableau."""
    lines = [row.line for row in rows]
    if (
        piles < 3
        or not rows
        or len(_places(lines[0])[1]) != piles
        or not all(words.is_pile(cell, 0) and len(words.tokens(cell)) < 4 for _, cell in _places(lines[0])[1])
        or any(token.kind in ("hidden", "number", "filler") for token in words.tokens(rows[0].text))
    ):
        return None
    cells = [[cell for _, cell in _places(line)[1]] for line in lines]
    if [len(row) for row in cells] == list(range(piles, 0, -1)) and all(
        [token.kind for token in words.tokens(row.text)].count("card")
        == 1
        == (words.tokens(row.text)[0].kind == "card")
        for row in rows
    ):  # An opening as it is dealt, whether or not the rows are indented.
        texts = [" ".join(cells[depth][i - depth] for depth in range(i + 1)) for i in range(piles)]
    elif len(rows) != piles or len({len(line.text) - len(line.text.lstrip(" \t,;|")) for line in lines}) > 1:
        texts = _under(lines[0], lines)
    else:
        return None
    return [Written(lines[0], "column", text, number) for number, text in enumerate(texts, 1)]


def starts_solvitaire(line: Line) -> bool:
    return bool(_SOLVITAIRE.fullmatch(line.text))


def solvitaire(board: Sequence[Line]) -> list[Written]:
    """Solvitaire's printed board: three sections, each a grid whose first row is the bottom of its piles."""
    starts = [i for i, line in enumerate(board) if starts_solvitaire(line)]
    if len(starts) != 3 or any(end - start < 2 for start, end in pairwise([*starts, len(board)])):
        raise board[0].error(
            "Solvitaire's board has three sections: foundations, tableau, and stock and waste"
        )
    homes, tableau, talon = (board[start + 1 : end] for start, end in pairwise([*starts, len(board)]))
    columns, stock_and_waste = _under(tableau[0], tableau), _under(talon[0], talon)
    if len(stock_and_waste) != 2:
        raise talon[0].error("the stock and the waste stand side by side here, with [] for an empty one")
    return [
        *(Written(line, "foundation", " ".join(line.words)) for line in homes),
        *(Written(tableau[0], "column", text, number) for number, text in enumerate(columns, 1)),
        Written(talon[0], "stock", f"{stock_and_waste[0]} top last"),
        Written(talon[0], "waste", f"{stock_and_waste[1]} top last"),
    ]


def starts_minimal(line: Line) -> bool:
    return bool(_MINIMAL.fullmatch(line.text))


def minimal(board: Sequence[Line]) -> list[Written]:
    """MinimalKlondike's diagram: the waste's top and the foundations, the columns, the stock, the waste."""
    at = next((i for i, line in enumerate(board[:-1]) if "".join(line.words).upper() == "FGHIJKL"), None)
    if at is None:
        raise board[0].error("MinimalKlondike's diagram has its columns under a line 'F G H I J K L'")
    tops = _under(board[0]._replace(text=board[0].text.expandtabs()), board[1:at])
    end, spacing = at + 2, board[at + 1].number - board[at].number
    while end < len(board) and board[end].number - board[end - 1].number <= spacing:
        if "+" not in board[end].text and all(cell[0] == "+" for _, cell in _cells(board[end - 1])):
            break  # The stock, though the blank row above it is lost.
        end += 1
    columns = [re.sub(r"(?<![+\w])(\w+)", r"<\1>", text) for text in _under(board[at], board[at + 1 : end])]
    talon = [cell for line in board[end:] for _, cell in _cells(line)]
    waste = [tops[0], *(cell for cell in talon if cell[0] == "+"), "top first"]
    return [
        Written(board[0], "foundation", " ".join(tops[1:]).replace("+", "")),
        *(Written(board[at], "column", text.replace("+", ""), i) for i, text in enumerate(columns, 1)),
        Written(board[-1], "stock", " ".join(cell for cell in talon if cell[0] != "+")),
        Written(board[0], "waste", " ".join(waste).replace("+", "")),
    ]
