"""A position as SVG. Every style is an attribute, so that a picture cannot restyle the page that it is in."""

from collections.abc import Iterable
from html import escape
from typing import NamedTuple

from klondike._model.cards import Card, card_of
from klondike._model.rules import DEFAULT_RULES
from klondike._model.values import flag
from klondike._render.labels import Labels, Names, width_of
from klondike._render.text import marked_cards
from klondike._render.viewable import Viewable

_WIDTH, _HEIGHT = 64, 88  # Of a card.
_GAP = 14
_PITCH = _WIDTH + _GAP
_FACE_DOWN_STEP, _FACE_UP_STEP, _WASTE_STEP = 9, 24, 38
_CAPTION = 22
_TALON_SLOTS = 3  # The stock, and two for the waste to fan into.
_FELT, _PALE, _INKS = "#1d6b45", "#b9dcc8", ("#1b1b1f", "#c4202c")
_FONT = "'DejaVu Sans','Segoe UI Symbol',Arial,sans-serif"
_TEXT_STYLE = "\ufe0e"  # Asks phones to draw the suit before it as text, not as an emoji.


class Placement(NamedTuple):
    card: Card | None
    x: int
    y: int
    face_up: bool


class Drawing:
    """The table for a game that starts at `start`, and where the cards lie on it in any later position."""

    def __init__(self, start: Viewable, labels: Labels, peek: bool = False) -> None:
        self._start, self._labels, self._peek = start, labels, peek
        self._in_hand = (start.rules or DEFAULT_RULES).deck_in_hand
        self._slots = max(start.piles, _TALON_SLOTS + start.suits)
        self.width = _GAP + self._slots * _PITCH
        self._hand_per_row = (self.width - 2 * _GAP - _WIDTH) // (_WASTE_STEP + 4) + 1
        hand_rows = -(-(len(start.stock) + len(start.waste)) // self._hand_per_row) if self._in_hand else 0
        hand_height = (hand_rows - 1) * _FACE_UP_STEP + _HEIGHT + _GAP if hand_rows else 0
        self._top = _GAP + hand_height
        self._tableau = self._top + _HEIGHT + _GAP + _CAPTION

    def placements(self, position: Viewable) -> list[Placement]:
        """Every card, each after those that it covers."""
        placements = self._hand(position) if self._in_hand else self._stock_and_waste(position)
        for suit, height in enumerate(position.foundations):
            x = _slot(self._slots - position.suits + suit)
            placements += [Placement(card_of(rank + 1, suit), x, self._top, True) for rank in range(height)]
        for pile, (column, hidden) in enumerate(zip(position.tableau, position.face_down, strict=True)):
            y = self._tableau
            for depth, card in enumerate(column):
                placements.append(Placement(card, _slot(pile), y, depth >= hidden))
                y += _FACE_UP_STEP if depth >= hidden or self._peek else _FACE_DOWN_STEP
        return placements

    def _hand(self, position: Viewable) -> list[Placement]:
        placements = []
        for i, card in enumerate((*position.waste, *reversed(position.stock))):
            row, place = divmod(i, self._hand_per_row)
            placements.append(
                Placement(card, _GAP + place * (_WASTE_STEP + 4), _GAP + row * _FACE_UP_STEP, True)
            )
        return placements

    def _stock_and_waste(self, position: Viewable) -> list[Placement]:
        covered = max(0, len(position.waste) - min(3, (position.rules or DEFAULT_RULES).draw))
        return [Placement(card, _slot(0), self._top, False) for card in position.stock] + [
            Placement(card, _slot(1) + max(0, i - covered) * _WASTE_STEP, self._top, True)
            for i, card in enumerate(position.waste)
        ]

    def picture(self, placements: Iterable[Placement], cards: str, description: str) -> str:
        """The table, tall enough for `placements`, with the markup `cards` on it."""
        height = max(self._tableau, *(placement.y for placement in placements)) + _HEIGHT + _GAP
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {self.width} {height}" '
            f'width="{self.width}" height="{height}" font-family="{_FONT}" role="img" '
            f'aria-label="{escape(description)}" style="max-width:100%;height:auto">\n'
            f'<rect width="{self.width}" height="{height}" rx="10" fill="{_FELT}"/>\n'
            f"{self._markings()}\n{cards}\n</svg>"
        )

    def _markings(self) -> str:
        start = self._start
        marks = [] if self._in_hand else [_outline(_slot(slot), self._top) for slot in (0, 1)]
        for suit in range(start.suits):
            x = _slot(self._slots - start.suits + suit)
            name = _text(self._labels.suits[suit], x + _WIDTH // 2, self._top + 54, 28, _PALE, centred=True)
            marks += _outline(x, self._top), f'<g opacity=".5">{name}</g>'
        for pile in range(start.piles):
            number = _text(
                str(pile + 1), _slot(pile) + _WIDTH // 2, self._tableau - 7, 13, _PALE, centred=True
            )
            marks += _outline(_slot(pile), self._tableau), number
        return "\n".join(marks)

    def face(self, card: Card | None, paper: str = "#fff") -> str:
        if card is None:
            return _blank(paper) + _text("?", _WIDTH // 2, 58, 36, "#777", centred=True)
        ink = _INKS[card.suit % 2]
        # Only the corner shows in a fan, but a long name shrunk to fit there could not be read at all.
        name = self._labels.card(card)
        corner = _text(name, 4, 18, 15, ink, room=_WASTE_STEP - 5 if width_of(name) <= 4 else _WIDTH - 4)
        return _blank(paper) + corner + _text(self._labels.suits[card.suit], _WIDTH // 2, 68, 40, ink, True)

    def card(self, placement: Placement) -> str:
        if placement.face_up:
            body = self.face(placement.card)
        else:
            body = self.face(placement.card, "#c9d3e6") if self._peek and placement.card else BACK
        return f'<g transform="translate({placement.x} {placement.y})">{body}</g>'


def _slot(number: int) -> int:
    return _GAP + number * _PITCH


def _blank(fill: str) -> str:
    return f'<rect width="{_WIDTH}" height="{_HEIGHT}" rx="6" fill="{fill}" stroke="#56605b"/>'


BACK = (
    _blank("#fff") + f'<rect x="3" y="3" width="{_WIDTH - 6}" height="{_HEIGHT - 6}" rx="4" fill="#2f55a4"/>'
)


def _outline(x: int, y: int) -> str:
    return f'<rect x="{x}" y="{y}" width="{_WIDTH}" height="{_HEIGHT}" rx="6" fill="#000" opacity=".16"/>'


def _text(
    text: str, x: int, y: int, size: float, ink: str, centred: bool = False, room: int = _WIDTH - 8
) -> str:
    """Text, made smaller if need be to fit in `room`."""
    size = min(size, round(room / (0.74 * max(1, width_of(text))), 1))
    for symbol in "♣♦♠♥":
        text = text.replace(symbol, symbol + _TEXT_STYLE)
    style = 'text-anchor="middle"' if centred else 'font-weight="bold"'
    return f'<text x="{x}" y="{y}" font-size="{size}" fill="{ink}" {style}>{escape(text)}</text>'


def _framed(card: str, is_itself: bool) -> str:
    """A card's group with a frame in it, which is dashed if the marked card is one that it hides."""
    style = 'fill="#ffd60a" fill-opacity=".18"' if is_itself else 'fill="none" stroke-dasharray="7 5"'
    frame = f'<rect width="{_WIDTH}" height="{_HEIGHT}" rx="6" stroke="#ffb000" stroke-width="4" {style}/>'
    return f"{card.removesuffix('</g>')}{frame}</g>"


def board_svg(
    position: Viewable,
    *,
    rank_names: Names | None = None,
    suit_names: Names | None = None,
    peek: bool = False,
    marked: Iterable[str] = (),
) -> str:
    """The position as an SVG picture. Without `peek`, the markup does not hold the face-down cards either."""
    drawing = Drawing(position, Labels(rank_names, suit_names), flag("peek", peek))
    placements, chosen = drawing.placements(position), marked_cards(marked)
    on_top = {(placement.x, placement.y): placement for placement in placements}.values()
    framed = {(placement.x, placement.y) for placement in placements if placement.card in chosen}
    cards = [
        _framed(drawing.card(top), top.card in chosen) if (top.x, top.y) in framed else drawing.card(top)
        for top in on_top
    ]
    if position.stock and not (position.rules or DEFAULT_RULES).deck_in_hand:
        count = str(len(position.stock))
        cards.append(_text(count, _slot(0) + _WIDTH // 2, _GAP + _HEIGHT // 2 + 7, 20, "#fff", centred=True))
    summary = f"{sum(position.foundations)} cards home, {sum(position.face_down)} face down"
    return drawing.picture(on_top, "\n".join(cards), f"A Klondike position: {summary}")
