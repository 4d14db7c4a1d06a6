"""A position as SVG. Every style is an attribute, so that a picture cannot restyle the page that it is in."""

from collections.abc import Iterable
from html import escape
from typing import NamedTuple

from klondike._model.cards import Card, card_of
from klondike._model.moves import FOUNDATION, HAND, STOCK, WASTE, Place
from klondike._model.rules import DEFAULT_RULES
from klondike._model.values import flag
from klondike._render.labels import Labels, Names, width_of
from klondike._render.text import marked_cards
from klondike._render.viewable import Viewable

_WIDTH, _HEIGHT = CARD_SIZE = 64, 88
_GAP = 10
_PITCH = _WIDTH + _GAP
_FACE_DOWN_STEP, _FACE_UP_STEP, _WASTE_STEP = 9, 24, 40
_HAND_SCALE, _HAND_GAP = 0.6, 3  # Cards in hand are small, so that all lie side by side.
_CAPTION = 18
_TALON_SLOTS = 3  # The stock, and two for the waste to fan into.
_FELT, _PALE, _INKS = "#1d6b45", "#b9dcc8", ("#1b1b1f", "#c4202c")
_MOST_SQUEEZE = 1.4
FONT = "'DejaVu Sans','Segoe UI Symbol',Arial,sans-serif"
_TEXT_STYLE = "\ufe0e"  # Asks phones to draw the suit before it as text, not as an emoji.


class Placement(NamedTuple):
    card: Card | None
    x: int
    y: int
    face_up: bool
    place: Place
    scale: float = 1


class Slot(NamedTuple):
    """Where a pile starts. `suit` tells the foundations apart."""

    place: Place
    x: int
    y: int
    suit: int | None = None


class Drawing:
    """The table for a game that starts at `start`, and where the cards lie on it in any later position."""

    def __init__(self, start: Viewable, labels: Labels, peek: bool = False) -> None:
        self._start, self._labels, self._peek = start, labels, peek
        self._in_hand = (start.rules or DEFAULT_RULES).deck_in_hand
        across = max(start.piles, start.suits + (0 if self._in_hand else _TALON_SLOTS))
        self.width = _GAP + across * _PITCH
        self._hand_per_row = (self.width - 2 * _GAP + _HAND_GAP) // _small(_WIDTH)
        hand_rows = -(-(len(start.stock) + len(start.waste)) // self._hand_per_row) if self._in_hand else 0
        self._top = _GAP + hand_rows * _small(_HEIGHT) + (_GAP if hand_rows else 0)
        self._tableau = self._top + _HEIGHT + _GAP + _CAPTION
        # Room for a long column, so that a table in play seldom changes its size.
        longest = max(start.face_down) * _FACE_DOWN_STEP + start.ranks * 2 // 3 * _FACE_UP_STEP
        self.steady_height = self._tableau + longest + _HEIGHT + _GAP
        self._homes = [_slot(across - start.suits + suit) for suit in range(start.suits)]
        self.slots = [
            *(() if self._in_hand else (Slot(STOCK, _slot(0), self._top), Slot(WASTE, _slot(1), self._top))),
            *(Slot(FOUNDATION, x, self._top, suit) for suit, x in enumerate(self._homes)),
            *(Slot(pile + 1, _slot(pile), self._tableau) for pile in range(start.piles)),
        ]

    def placements(self, position: Viewable) -> list[Placement]:
        """Every card, each after those that it covers."""
        placements = self._hand(position) if self._in_hand else self._stock_and_waste(position)
        for suit, (x, height) in enumerate(zip(self._homes, position.foundations, strict=True)):
            cards = (card_of(rank + 1, suit) for rank in range(height))
            placements += [Placement(card, x, self._top, True, FOUNDATION) for card in cards]
        for pile, (column, hidden) in enumerate(zip(position.tableau, position.face_down, strict=True)):
            y = self._tableau
            for depth, card in enumerate(column):
                placements.append(Placement(card, _slot(pile), y, depth >= hidden, pile + 1))
                y += _FACE_UP_STEP if depth >= hidden or self._peek else _FACE_DOWN_STEP
        return placements

    def _hand(self, position: Viewable) -> list[Placement]:
        placements = []
        for i, card in enumerate((*position.waste, *reversed(position.stock))):
            row, place = divmod(i, self._hand_per_row)
            x, y = _GAP + place * _small(_WIDTH), _GAP + row * _small(_HEIGHT)
            placements.append(Placement(card, x, y, True, HAND, _HAND_SCALE))
        return placements

    def _stock_and_waste(self, position: Viewable) -> list[Placement]:
        covered = max(0, len(position.waste) - min(3, (position.rules or DEFAULT_RULES).draw))
        return [Placement(card, _slot(0), self._top, False, STOCK) for card in position.stock] + [
            Placement(card, _slot(1) + max(0, i - covered) * _WASTE_STEP, self._top, True, WASTE)
            for i, card in enumerate(position.waste)
        ]

    def height(self, placements: Iterable[Placement]) -> int:
        return max([self._tableau, *(placement.y for placement in placements)]) + _HEIGHT + _GAP

    def picture(self, placements: Iterable[Placement], cards: str, description: str) -> str:
        """The table, tall enough for `placements`, with the markup `cards` on it."""
        height = self.height(placements)
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {self.width} {height}" '
            f'width="{self.width}" height="{height}" font-family="{FONT}" role="img" '
            f'aria-label="{escape(description)}" style="max-width:100%;height:auto">\n'
            f'<rect width="{self.width}" height="{height}" rx="10" fill="{_FELT}"/>\n'
            f"{self.markings()}\n{cards}\n</svg>"
        )

    def markings(self) -> str:
        """What is printed on the felt."""
        marks = []
        for place, x, y, suit in self.slots:
            marks.append(_outline(x, y))
            if suit is not None:
                name = _text(self._labels.suits[suit], x + _WIDTH // 2, y + 54, 28, _PALE)
                marks.append(f'<g opacity=".5">{name}</g>')
            elif isinstance(place, int):
                marks.append(_text(str(place), x + _WIDTH // 2, y - 6, 13, _PALE))
        return "\n".join(marks)

    def face(self, card: Card | None, peeked: bool = False) -> str:
        paper = "#c9d3e6" if peeked else "#fffefa"
        if card is None:
            return _blank(paper) + _text("?", _WIDTH // 2, 58, 36, "#777")
        ink, rank, suit = _INKS[card.suit % 2], self._labels.ranks[card.rank], self._labels.suits[card.suit]
        # Only the top edge shows in a column, and only its left part in the waste.
        if width_of(rank + suit) <= 4:
            corner = _text(rank + suit, 4, 19, 19, ink, _WASTE_STEP - 6, corner=True)
        elif width_of(rank) <= 2:  # A long suit name must not shrink the rank with it.
            corner = _text(rank, 3, 19, 18, ink, 19, corner=True) + _text(suit, 42, 17, 12, ink, 38)
        else:
            corner = _text(rank + suit, 3, 18, 15, ink, corner=True)
        panel = f'<rect x="5" y="26" width="54" height="57" rx="4" fill="{ink}" opacity=".09"/>'
        is_court = 10 < card.rank <= 13
        return _blank(paper) + corner + panel * is_court + _text(suit, _WIDTH // 2, 70, 44, ink, _WIDTH - 12)

    def card(self, placement: Placement) -> str:
        if placement.face_up:
            body = self.face(placement.card)
        else:
            body = self.face(placement.card, peeked=True) if self._peek and placement.card else BACK
        scale = "" if placement.scale == 1 else f" scale({placement.scale})"
        return f'<g transform="translate({placement.x} {placement.y}){scale}">{body}</g>'


def _slot(number: int) -> int:
    return _GAP + number * _PITCH


def _small(length: int) -> int:
    return round(length * _HAND_SCALE) + _HAND_GAP


def _blank(fill: str) -> str:
    return f'<rect width="{_WIDTH}" height="{_HEIGHT}" rx="6" fill="{fill}" stroke="#56605b"/>'


BACK = (
    _blank("#fff")
    + f'<rect x="2.5" y="2.5" width="{_WIDTH - 5}" height="{_HEIGHT - 5}" rx="4" fill="#2f55a4"/>'
    + '<path d="M8 10h48v68H8zM32 14l21 30-21 30-21-30z" fill="none" stroke="#7f9ddb"/>'
)


def _outline(x: int, y: int) -> str:
    return f'<rect x="{x}" y="{y}" width="{_WIDTH}" height="{_HEIGHT}" rx="6" fill="#000" opacity=".16"/>'


def _text(
    text: str, x: int, y: int, size: float, ink: str, room: int = _WIDTH - 6, corner: bool = False
) -> str:
    """Text, centred unless it is in a `corner`. To fit in `room` it is made narrower, and then smaller."""
    fitting = room / ((0.74 if corner else 0.62) * max(1, width_of(text)))
    for symbol in "♣♦♠♥":
        text = text.replace(symbol, symbol + _TEXT_STYLE)
    style = 'font-weight="bold"' if corner else 'text-anchor="middle"'
    if size > fitting:
        size = min(size, round(_MOST_SQUEEZE * fitting, 1))
        style += f' textLength="{room}" lengthAdjust="spacingAndGlyphs"'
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
        cards.append(_text(count, _slot(0) + _WIDTH // 2, _GAP + _HEIGHT // 2 + 7, 20, "#fff"))
    summary = f"{sum(position.foundations)} cards home, {sum(position.face_down)} face down"
    return drawing.picture(on_top, "\n".join(cards), f"A Klondike position: {summary}")
