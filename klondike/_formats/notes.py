"""The lines that are no record: titles, the words under a board, and the rules that they state."""

import re

from klondike._formats import boards, decks, json_forms, numbered, printed, stated
from klondike._formats.lines import MAX_RECORD, Line, Lines, blame, regex
from klondike._formats.tables import Table

LONGEST_TITLE = 20  # Lines, above a typed board.
_SHORT_TITLE = 5  # Anywhere else.
_MOST_STRAY_LINES = 1000  # That one error stands for.
# A mistyped 'Game: 5' or the stump of a deck string, which must be reported and not skipped as a title.
_SPOILT_RECORD = regex(r"\W*+(g[a-z]{0,4}\W*+[0-9]\w*+$|[0-9]{9}|[0-9]{4,}+[a-z])", re.IGNORECASE)
_MANY_DIGITS = regex(r"[0-9]{3}|(?:[0-9]\D*+){20}")


def starts_other(line: Line) -> bool:
    """Whether this line is no part of any board."""
    return printed.is_printed(line) or _starts_other_record(line)


def _starts_other_record(line: Line) -> bool:
    if len(line.text) > MAX_RECORD or json_forms.starts_json(line) or numbered.starts_numbered(line):
        return True
    is_deck = _MANY_DIGITS.search(line.text) and decks.starts_deck(decks.unhashed(line))
    return boards.starts_shape(line) or bool(is_deck and not boards.starts_board(line))


def starts_record(line: Line) -> bool:
    """Whether a record of any format starts on this line."""
    return (
        _starts_other_record(line)
        or decks.starts_deck(line)
        or decks.starts_cards(line)
        or boards.starts_board(line)
    )


def _heads_board(line: Line | None) -> bool:
    if line is None or json_forms.starts_json(line):
        return line is not None and line.text.strip() in ("{", '{"tableau piles": [')
    is_list = decks.starts_cards(line) and len(line.words) > 32 and not boards.starts_printed(line)
    return not is_list and not numbered.starts_numbered(line) and boards.starts_board(line)


def take_prose(lines: Lines, prose: list[Line]) -> None:
    while len(prose) < _MOST_STRAY_LINES and (line := lines.peek()):
        if starts_record(line) or printed.is_printed(line) or Table.of_header(line):
            break
        prose.append(lines.take())


def is_title(prose: list[Line], following: Line | None, heads_file: bool) -> bool:
    if following is None:
        return False
    if _heads_board(following):
        return len(prose) <= (_SHORT_TITLE if boards.starts_printed(following) else LONGEST_TITLE)
    only_rules = not any(stated.without_rules(line.text).strip(" ,;:.") for line in prose)
    return len(prose) <= _SHORT_TITLE and (heads_file or only_rules)


def is_numbered_title(line: Line, lines: Lines, heads_file: bool) -> bool:
    """Whether a line like "Game 24 from PySol" names the record below it, and is no deal of its own."""
    wording = numbered.wording(line)
    if wording == "colon":
        return False
    prose: list[Line] = []
    take_prose(lines, prose)
    following = lines.peek()
    lines.put_back(prose)
    if following is None:
        return False
    if wording == "family" and heads_file:
        return not numbered.starts_numbered(following) or numbered.wording(following) != "family"
    if boards.starts_printed(following):  # Among KlondikeSolver's own records, "Game 5" is one too.
        return not prose and wording != "plain" and not line.text.lower().startswith("game:")
    return _heads_board(following) and len(prose) < LONGEST_TITLE


def is_spoilt(line: Line, following: Line | None) -> bool:
    if line.text.lower().startswith("game:") and not _heads_board(following):
        return True
    return bool(_SPOILT_RECORD.match(line.text)) and not numbered.starts_numbered(line)


def take_under(lines: Lines, last: Line, above: list[Line], only_rules: bool) -> list[Line]:
    """The words under a board that ends with `last`, unless they are the title of the next."""
    notes: list[Line] = []
    while len(notes) < LONGEST_TITLE and (line := lines.peek()) and not starts_record(line):
        if is_spoilt(line, None) or printed.is_printed(line) or (only_rules and not _states_rule(line)):
            break
        notes.append(lines.take())
    own, following = len(notes), lines.peek()
    if following and not printed.is_printed(following):
        touching = [note for i, note in enumerate(notes, 1) if note.number == last.number + i]
        if touching or (notes and notes[-1].number + 1 == following.number):
            own = len(touching)
        if any(map(_states_rule, above)) or (_heads_board(following) and not any(map(_states_rule, notes))):
            own = 0
    lines.put_back(notes[own:])
    return notes[:own]


def _states_rule(line: Line) -> bool:
    return stated.without_rules(line.text) != line.text


def rules_in(lines: list[Line]) -> stated.Stated:
    rules: stated.Stated = {}
    for line in lines:
        with blame(line):
            stated.from_words(line.text, rules)
    return rules


def check_understood(lines: list[Line], rules: stated.Stated) -> None:
    for line in lines:
        with blame(line):
            stated.check_understood(line.text, rules)
