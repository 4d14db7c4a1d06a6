"""The conversation of `klondike play`."""

import os
import re
import sys
from contextlib import suppress

from klondike import Card, CardError, Game, IllegalMoveError, KlondikeError, Move, MoveError, save_game
from klondike._interactive import assist
from klondike._model.mechanics import check_column_exists, checked_card_move, checked_talon_move
from klondike._model.moves import FOUNDATION, Place, place_name
from klondike._model.values import counted, shown
from klondike._render.text import TextView

_HELP = """\
2             play move 2 of the list
3 6           move from column 3 to column 6
w 6, 3 home   from the waste; to a foundation
7H 6          move a card by its name
d, draw       draw, or turn the waste over
u, undo       take back a move
h, hint       advice from the cards that you can see
p, peek       which moves keep a win, looking at every card
w, win        can I still win?
f, finish     finish for me
s, save FILE  save the game; go on later with --resume FILE
b, board      show the board again
q, quit       leave
Moves in the solver's notation, such as DR2 W7 4C, work too."""

_COMMANDS = ("draw", "undo", "hint", "peek", "win", "finish", "save", "board", "quit", "help")
_SYNONYMS = {name[0]: name for name in _COMMANDS[:-1]} | {"?": "help", "exit": "quit"}
_FROM_TO = re.compile(r"(\S+?)(?:\s*(?:->|>|→)\s*|\s+to\s+|\s+)([0-9]{1,3}|home|h|f|foundation)")


class Terminal:
    def __init__(self, game: Game, view: TextView, path: str | None) -> None:
        self._game, self._view, self._path = game, view, path

    def run(self) -> None:
        """Talk until the game is won, or the player leaves."""
        if sys.stdin.isatty():
            with suppress(ImportError):
                import readline  # noqa: F401  Importing it gives input() line editing.
        print("Type a move's number, or: draw, undo, hint, win, finish, save, help, quit.")
        self._show()
        while not self._game.is_won:
            try:
                line = input(self._prompt()).strip()
                if line and not self._respond(line):
                    return
            except EOFError:
                print()
                return
            except UnicodeDecodeError:
                print("That is not text in this terminal's encoding.")

    def _prompt(self) -> str:
        places = self._game.awaiting
        if not places:
            return "> "
        count = places.count(places[0])
        if count == 1:
            return f"Which card turned up in {place_name(places[0])}? "
        return f"Which {count} cards are in {place_name(places[0])}, in the order drawn? "

    def _show(self) -> None:
        game = self._game
        print(f"\n{self._view.board(game.position)}\n")
        if not game.awaiting:
            if not game.is_won:
                print(self._view.moves(game.legal_moves()))
            if ending := assist.ending(game):
                print(ending)

    def _respond(self, line: str) -> bool:
        """Do what `line` asks, all of it or nothing, and say whether to go on."""
        word, _, argument = line.partition(" ")
        command = _SYNONYMS.get(word.lower(), word.lower().rstrip("?"))
        if line.lower().startswith("can i"):
            command, argument = "win", ""
        if command not in _COMMANDS or (argument and command != "save"):
            command, argument = "move", line
        if command == "quit":
            return False
        game = self._game.copy()
        try:
            answer = self._obey(game, command, argument.strip())
        except KlondikeError as error:
            print(f"No: {error}.")
        except OSError as error:
            print(f"Not saved: {error.filename}: {error.strerror}.")
        except (KeyboardInterrupt, MemoryError):
            print("\nStopped; nothing has changed.")
        else:
            moved = game.position != self._game.position
            self._game = game
            if answer:
                print(answer)
            if moved or command == "board":
                self._show()
        return True

    def _obey(self, game: Game, command: str, argument: str) -> str | None:
        match command:
            case "move" if game.awaiting:
                for card in argument.replace(",", " ").split():
                    game.reveal(card)
            case "move":
                game.push(_read_move(game, argument))
            case "draw":
                game.push(_draw(game))
            case "undo":
                return f"Took back: {self._view.move(game.pop())}"
            case "hint" | "peek":
                return assist.advice(game, self._view, command == "peek")
            case "win":
                return assist.prospects(game)
            case "finish":
                return assist.finish(game)
            case "save":
                return self._save(argument.strip("'\""))
            case "help":
                return _HELP
        return None

    def _save(self, name: str) -> str:
        path = os.path.expanduser(name) or self._path or _unused_name()
        if "\0" in path:
            raise MoveError(f"{shown(path)} cannot be the name of a file")
        save_game(self._game, path)
        self._path = path
        return f"Saved. To go on: klondike play --resume {path}"


def _unused_name() -> str:
    number = 1
    while os.path.exists(name := f"klondike-game-{number}.json"):
        number += 1
    return name


def _draw(game: Game) -> Move:
    return checked_talon_move(game.position, game.rules, "draw" if game.position.stock else "recycle")


def _read_move(game: Game, text: str) -> Move | str:
    """The move that `text` names, or `text` itself if it may be in the solver's notation."""
    if re.fullmatch(r"[0-9]{1,9}\)?", text):
        number, moves = int(text.rstrip(")")), game.legal_moves()
        if not 1 <= number <= len(moves):
            columns = f"; to name two columns, type {text[0]} {text[1]}" if 10 < number < 100 else ""
            raise MoveError(
                f"there is no move {number} in the list of {counted(len(moves), 'move')}{columns}"
            )
        return moves[number - 1]
    if match := _FROM_TO.fullmatch(text.lower()):
        with suppress(CardError):
            return _move_between(game, match[1], int(match[2]) if match[2].isdigit() else FOUNDATION)
    # MinimalKlondike's notation is left out: it would take a mistyped word for moves.
    if not re.search(r"[0-9]|^(w[cdshuvxy♣♦♠♥]|w\(.*|new|dr)$", text.lower()):
        raise MoveError(f"{shown(text)} is not a move or a command; type help for the list")
    return text


def _move_between(game: Game, source: str, target: Place) -> Move:
    position = game.position
    if re.fullmatch("[0-9]{1,3}", source):
        check_column_exists(position, column := int(source))
        for move in game.legal_moves():
            if (move.source, move.target) == (column, target):
                return move
        # No card of the run fits. Trying the likeliest one gives the reason.
        cards = position.tableau[column - 1][position.face_down[column - 1] :]
        card, name = (cards[-1 if target == FOUNDATION else 0] if cards else None), f"column {column}"
    elif source in ("w", "waste"):
        if game.rules.deck_in_hand:
            raise IllegalMoveError("the deck is in hand, so name the card, as in 7H 3")
        card, name = (position.waste[-1] if position.waste else None), "the waste"
    else:
        card, name = Card(source), source
    if card is None:
        raise IllegalMoveError(f"{name} is empty")
    return checked_card_move(position, game.rules, card, target)
