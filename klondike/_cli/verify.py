"""`klondike verify`."""

import argparse
import os
import sys
from typing import IO, Any

from klondike import FormatError, Game, KlondikeError, MoveError, OptionError
from klondike._cli.exits import ANSWERED, LEFT_UNKNOWN
from klondike._cli.inputs import Entry, Inputs, add_input_options
from klondike._formats.lines import MAX_RECORD, TOO_LONG, file_text, split_lines
from klondike._model.moves import line_length
from klondike._model.values import counted, shown


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_input_options(parser)
    parser.add_argument(
        "line",
        nargs="*",
        metavar="MOVES",
        help="the moves, a file of them, or - for standard input; by default, those in the JSON of 'solve'",
    )
    parser.add_argument("--moves", help="the same, as an option")


def _moves_text(args: argparse.Namespace) -> str | None:
    words = args.line
    if args.input is not None and (args.game is not None or args.deal_seed is not None):
        words, args.input = [args.input, *words], None  # The deal is an option, so every word is a move.
    if args.moves is not None and words:
        raise OptionError("give the moves once: as arguments, or with --moves")
    text: str | None = " ".join(words) if words else args.moves
    if text == "-":
        if args.input in (None, "-") and args.game is None and args.deal_seed is None:
            raise OptionError("standard input can hold the deal or the moves, but not both")
        return _read_moves(getattr(sys.stdin, "buffer", sys.stdin))
    if text is not None and os.path.exists(text):
        with open(text, "rb") as file:
            return _read_moves(file)
    return text


def _read_moves(file: IO[Any]) -> str:
    text = ""
    for line in split_lines(file_text(file)):
        text += line.text + "\n"
        if len(text) > MAX_RECORD:
            raise FormatError(f"the moves: {TOO_LONG}")
    return text


def _replay(entry: Entry, moves: str | None) -> tuple[str, bool]:
    """What the line achieves, and whether that is all that was claimed for it."""
    claims = entry.record.json if moves is None and isinstance(entry.record.json, dict) else {}
    line = claims.get("moves", moves)
    if not isinstance(line, str):
        raise MoveError("there are no moves to verify; give them after the deal")
    game = Game(entry.start)
    game.push(line)
    length = line_length(game.history)
    if claims.get("length") is not None and (not game.is_won or claims["length"] != length):
        found = f"win in {length}" if game.is_won else "do not win"
        raise MoveError(f"the result claims a win in {shown(claims['length'])}, but its moves {found}")
    if game.is_won:
        return f"The line is legal and wins in {counted(length, 'move')}.", True
    position = game.position
    home = f"{sum(position.foundations)} of {position.ranks * position.suits} cards are on the foundations"
    return f"The line is legal but does not win: after {counted(length, 'move')}, {home}.", "length" in claims


def run(args: argparse.Namespace) -> int:
    moves = _moves_text(args)
    inputs = Inputs(args)
    status = ANSWERED
    for entry in inputs:
        try:
            verdict, as_claimed = _replay(entry, moves)
        except KlondikeError as error:
            inputs.refuse(entry.record, error)
            continue
        print(entry.label + verdict)
        if not as_claimed:
            status = LEFT_UNKNOWN
    return inputs.status or status
