"""Where a board starts and ends, and which pile each of its lines is."""

import re
from collections.abc import Callable
from itertools import groupby, pairwise

from klondike._formats import grids, placing, words
from klondike._formats.lines import Line, Lines, blame, regex
from klondike._formats.piles import is_foundation
from klondike._formats.placing import Shape
from klondike._formats.words import FLAGS, SUIT_WORD, SYMBOL, Written, piles_in
from klondike._model.cards import check_shape, tableau_size
from klondike._model.errors import FormatError
from klondike._model.values import shown

_SHAPE = regex(r"shape: ?piles=([0-9]{1,3}) ranks=([0-9]{1,3}) suits=([0-9]{1,3})", re.IGNORECASE)
_PRINTED = regex(r"(talon|nalot|nolat)\b|foundations? ?:? ?. ?- ?\w|0 ?:|shape:", FLAGS)
# A mistyped card, a column of PySol's, the end of a wrapped talon, or only numbers.
_MEANT = regex(r"^.{1,3}$|^[:<]|<==|^[0-9][-0-9 ,|]*$|^\w+ of \w+$")
_MOST_LINES = 160  # A line for each card and each label.
_MOST_NOTES = 3  # In a row, between two piles.
_LONGEST_PILE = 32  # Without a label: eleven face-down cards under a run of twenty.
_TALONS = ("talon", "reversed")
_LETTERS = {"s": "stock", "d": "stock", "w": "waste", "f": "foundation"}


def starts_shape(line: Line) -> bool:
    return " ".join(line.words).lower().startswith("shape:")


def read_shape(line: Line) -> Shape:
    match = _SHAPE.fullmatch(" ".join(line.words))
    if match is None:
        raise FormatError("write a shape as 'Shape: piles=7 ranks=13 suits=4'")
    return check_shape(int(match[1]), int(match[2]), int(match[3]))


def starts_printed(line: Line) -> bool:
    """Whether a board of PySol's or KlondikeSolver's starts here."""
    return bool(_PRINTED.match(" ".join(line.words)))


def _is_pile(pile: Written) -> bool:
    if pile.kind in _TALONS or (pile.kind == "foundation" and is_foundation(pile.text)):
        return True
    if pile.kind:
        return words.is_pile(pile.text, 0)
    return pile.text in ("-", "--") or (words.is_pile(pile.text) and pile.size <= _LONGEST_PILE)


def starts_board(line: Line, piles: int = 7) -> bool:
    if re.match("[^#]*?[0-9]{9}", line.text):  # Part of a deck string.
        return False
    is_grid = grids.starts_solvitaire(line) or grids.starts_minimal(line) or grids.header(line, piles)
    return bool(is_grid) or starts_printed(line) or any(map(_is_pile, piles_in(line)))


def _goes_on(line: Line, above: Written, piles: int) -> bool:
    """Whether a line can be part of a board that has begun, even if it is mistyped."""
    pile = piles_in(line)[0]
    if pile.kind:
        is_meant = ":" in pile.label + pile.text[:10] or (pile.number is not None and len(pile.label) > 3)
    elif above.kind == "foundation" and not above.text:
        is_meant = is_foundation(pile.text) or bool(re.search(SYMBOL, pile.text))
    else:
        is_meant = bool(_MEANT.search(pile.text))
    return is_meant or starts_board(line, piles)


def is_printed(board: list[Written]) -> bool:
    """Whether the board is PySol's or KlondikeSolver's: a talon, and no label on a column."""
    kinds = {pile.kind for pile in board}
    return bool(kinds & {*_TALONS}) and not kinds & {"column", "stock", "waste", "letter"}


def _key(pile: Written) -> tuple[str, object]:
    if pile.kind == "foundation" and re.match(f"{SUIT_WORD}|{SYMBOL}", pile.label, FLAGS):
        return "suit", pile.label.lower()
    return "talon" if pile.kind in _TALONS else pile.kind, pile.number


def _is_whole(board: list[Written], columns: int, shape: Shape) -> bool:
    """Whether a printed board has all its cards, or is a diagram with all its columns."""
    piles, ranks, suits = shape
    if any(pile.kind == "foundation" for pile in board):
        return columns >= piles
    return columns > 0 and sum(pile.size for pile in board) >= ranks * suits


def _own_part(board: list[Written], pile: Written, shape: Shape) -> int | None:
    """If `pile` belongs to the next record, how many of the piles above it are this one's."""
    piles = shape[0]
    bare = [other for other in board if not other.kind and "<==" not in other.text]
    numbers = {other.number for other in board if other.kind in ("column", "letter")} - {None}
    gaps = [after.line.number - before.line.number for before, after in pairwise([*board, pile])]
    is_apart = gaps[-1] > min(gaps)
    if {0, 12} <= numbers and piles < 12:  # KlondikeSolver's numbered piles.
        ends = pile.number != 13
    elif is_printed(board) and (not pile.kind or _is_whole(board, len(bare), shape)):
        ends = _is_whole(board, len(bare), shape) and not (pile.text.startswith((":", "<")) and not pile.kind)
        ends &= starts_printed(pile.line) or pile.kind != "foundation"
    elif not pile.kind:
        ends = len(bare) >= piles and not numbers and is_apart and pile.size < piles and bool(board[-1].text)
    elif pile.kind == "column" and len(bare) >= piles and is_printed(board):
        ends = True
    elif _key(pile) not in map(_key, board) or pile.kind == board[-1].kind == "foundation":
        ends = False
    elif pile.kind in _TALONS and bare:  # A 'Foundations:' line above this talon goes with it.
        return board.index(bare[-1]) + 1
    elif is_apart or _key(pile) == _key(board[0]) or pile.kind in _TALONS:
        ends = (
            len(numbers) + len(bare) > (0 if is_apart else 2)
            or pile.kind in _TALONS
            or (is_apart and len(board) > 2)
        )
    else:  # The next board began after the last blank line; or else the repeat is a slip, to be reported.
        starts = [i for i, gap in enumerate(gaps, 1) if gap > min(gaps) and any(p.number for p in board[:i])]
        return (
            starts[-1]
            if starts
            and (pile.kind == "column" or len(starts) == 1)
            and len(numbers) > 2
            and _key(pile) not in map(_key, board[starts[-1] :])
            else None
        )
    return len(board) if ends else None


def _may_be_title(pile: Written) -> bool:
    """As "Deck 1" is."""
    return (
        pile.size < 2
        and not re.match(r"\W*found|.*: *\S", pile.line.text, FLAGS)
        and pile.kind not in _TALONS
    )


def gather(lines: Lines, shape: Shape, is_other: Callable[[Line], bool]) -> tuple[list[Line], list[Line]]:
    """The lines of one board's piles, and the notes between them. `is_other` knows the other formats."""
    seen = [lines.take()]
    board = [*piles_in(seen[0])]
    is_grid = grids.starts_solvitaire(seen[0]) or grids.starts_minimal(seen[0])
    has_header = bool(grids.header(seen[0], shape[0]))
    while len(seen) < _MOST_LINES and (line := lines.peek()) and not is_other(line):
        pile, goes_on = piles_in(line)[0], _goes_on(line, board[-1], shape[0])
        is_header = bool(grids.header(line, shape[0]))
        if grids.starts_minimal(line) or (grids.starts_solvitaire(line) and "found" in line.text.lower()):
            break
        if is_grid:
            if pile.kind or not (goes_on or "".join(line.words).upper() == "FGHIJKL"):
                break
        elif not goes_on:
            if board[-1].line not in seen[-_MOST_NOTES:] or pile.size > _LONGEST_PILE:
                break
            seen.append(lines.take())
            continue
        elif is_header and has_header:
            break
        elif starts_printed(line) and len(board) < 3 and all(map(_may_be_title, board)):
            board = []
        elif (own := _own_part(board, pile, shape)) is not None:
            del board[own:]
            break
        has_header |= is_header
        seen.append(lines.take())
        board += piles_in(line)
    end = seen.index(board[-1].line) + 1
    lines.put_back(seen[end:])
    taken = sorted({pile.line for pile in board})
    return taken, [line for line in seen[:end] if line not in taken]


def labelled(taken: list[Line], shape: Shape) -> list[Written]:
    """The piles of a board, each with its kind, and each column with a number or in its place."""
    if grids.starts_solvitaire(taken[0]):
        return grids.solvitaire(taken)
    if grids.starts_minimal(taken[0]):
        return grids.minimal(taken)
    board: list[Written] = []
    lines = taken[::-1]
    while lines:
        line = lines.pop()
        if grids.header(line, shape[0]):
            rows = []
            while lines and not piles_in(lines[-1])[0].kind:
                rows.append(lines.pop())
            board += grids.under_header(line, rows, shape[0])
        else:
            board += [pile for pile in piles_in(line) if pile.kind or len(piles_in(line)) == 1 or pile.size]
    return _joined(_with_plain_labels(board, shape[0]), shape)


def _with_plain_labels(board: list[Written], piles: int) -> list[Written]:
    """Settle the labels that only the whole board explains: "3", "C3", and single letters."""
    for prefix in ("", "c"):
        firsts = [
            None if pile.kind else re.match(rf"[(\[]?{prefix}([0-9]+)\b[)\]]?[ ,]?\|?", pile.text, FLAGS)
            for pile in board
        ]
        if [first[1] for first in firsts if first] == [str(i + 1) for i in range(piles)] and not is_printed(
            board
        ):
            board = [
                Written(pile.line, "column", pile.text[first.end() :], int(first[1])) if first else pile
                for pile, first in zip(board, firsts, strict=True)
            ]
    letters = "".join(pile.label[0].lower() for pile in board if pile.kind == "letter")
    for i, pile in enumerate(board):
        if pile.kind == "letter":
            letter = pile.label[0].lower()
            if {"a", "b"} <= set(letters) and letter not in "sw":
                board[i] = pile._replace(kind="column")
            elif letter in "cdhs" and set(letters) & {"c", "h"}:
                board[i] = pile._replace(kind="foundation", text=f"{letter}: {pile.text}", number=None)
            elif letter in _LETTERS:
                board[i] = pile._replace(kind=_LETTERS[letter], number=None)
            else:
                raise pile.line.error(f"{shown(pile.label)} is not the name of a pile")
    return board


def _joined(board: list[Written], shape: Shape) -> list[Written]:
    """Each line with no label is a column, or else goes on with the pile above it."""
    piles, ranks, suits = shape
    printed = is_printed(board)
    has_numbers = any(pile.kind == "column" and pile.number is not None for pile in board)
    plain = [pile for pile in board if pile.kind == "column" and pile.number is None]
    if not has_numbers:  # "Column:" is then no label. Alone and with no cards, it is a heading.
        board = [p._replace(kind="") if p in plain and (p.size or len(plain) > 1) else p for p in board]
    runs = [list(run) for _, run in groupby(board, key=lambda pile: pile.kind and id(pile))]
    bare = [] if has_numbers else [i for i, run in enumerate(runs) if not run[0].kind]
    tableau = max(
        bare, key=lambda i: (len(runs[i]) >= piles, i == 0 or runs[i - 1][0] in plain), default=None
    )
    joined: list[Written] = []
    for i, run in enumerate(runs):
        above = runs[i - 1][0] if i else None
        columns: list[Written] = []
        if i == tableau:
            run, columns = _tableau(run, above, shape, printed)
        for pile in run:
            if pile.kind and not (pile in plain and any(t.kind == "card" for t in words.tokens(pile.text))):
                joined.append(pile)
            elif (
                i == tableau
                and not printed
                and pile.size == ranks * suits - tableau_size(piles)
                and not (above and above.kind == "stock")
            ):
                joined.append(pile._replace(kind="stock"))
            elif (
                above
                and above not in plain
                and not re.match(r"\w+:", pile.text)
                and (printed or _runs_on(above, run[0]))
            ):
                under = " top first" if pile.text.lower().startswith("under") else ""
                joined[-1] = joined[-1]._replace(
                    text=f"{joined[-1].text.partition(' # ')[0]}, {pile.text}{under}"
                )
            elif pile.text.strip("-"):
                raise pile.line.error(
                    f"it is not clear which pile {shown(pile.line.text.strip())} is; label it"
                )
        joined += columns
    return joined


def _runs_on(above: Written, pile: Written) -> bool:
    """Whether `pile` is the cards under a heading, or the rest of a long line."""
    kinds = {token.kind for token in words.tokens(above.text)}
    if above.kind == "column":
        return not above.size and "empty" not in kinds
    if ":" in pile.text and above.kind != "foundation":
        return False
    if not above.size:
        return "hidden" not in kinds
    return pile.size > 0 and pile.line.number == above.line.number + 1


def _tableau(
    run: list[Written], above: Written | None, shape: Shape, printed: bool
) -> tuple[list[Written], list[Written]]:
    """Of the lines with no label, those that are not columns; and the columns."""
    piles, ranks, suits = shape
    opening = list(range(1, piles + 1))
    sizes = [pile.size for pile in run]
    if not printed and (columns := grids.without_header(run, piles) if len(run) > 1 else None):
        return [], columns
    if len(run) == 1 and not printed:  # All the columns on one line.
        text = run[0].text
        for parts in (*(text.split(mark) for mark in "/|,"), words.short_names(text).split()):
            if len(parts) == piles:
                run = [run[0]._replace(text=part) for part in parts]
                break
    wrapped = max((i + 1 for i, pile in enumerate(run) if "<==" in pile.text), default=0)
    extra = len(run) - piles
    if extra > 0 and (sizes[-piles:] == opening or (above and above.kind != "column" and not above.text)):
        wrapped = max(wrapped, sum(not pile.text.startswith((":", "<")) for pile in run[:extra]))
    rest, run = run[:wrapped], run[wrapped:]
    if sizes == [*opening, ranks * suits - tableau_size(piles)] and not printed and not wrapped:
        rest, run = run[-1:], run[:-1]
    if len(run) != piles:
        with blame((run or rest)[0].line):
            placing.check_column_count(len(run), piles, " (write an empty column as ':' or 'empty')")
    return rest, [pile._replace(kind="column", number=number) for number, pile in enumerate(run, 1)]
