"""Cards, their names, and the shapes that a pack and a tableau may have."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from klondike._model.errors import CardError, OptionError
from klondike._model.values import shown, whole_number
from klondike._public import public

MAX_PILES = 12
MAX_RANKS = 20
MAX_SUITS = 8
MAX_CARDS = 128
STANDARD_SHAPE = (7, 13, 4)  # piles, ranks, suits

# Indexed by rank; 0 is an empty foundation. Ranks above the king are written as numbers.
RANK_NAMES = (*"0A23456789TJQK", *map(str, range(14, MAX_RANKS + 1)))
RANK_WORDS = "ace two three four five six seven eight nine ten jack queen king".split()  # noqa: SIM905
# Black and red alternate. The last four are letters that no rank and no move notation uses.
SUIT_LETTERS = "CDSHUVXY"
UNKNOWN = "??"

RANK_BY_NAME = {name: rank for rank in range(1, MAX_RANKS + 1) for name in (RANK_NAMES[rank], str(rank))}
SUIT_BY_NAME = {name: suit for names in (SUIT_LETTERS, "♣♦♠♥", "♧♢♤♡") for suit, name in enumerate(names)}
_EMOJI_SELECTORS = {0xFE0E: None, 0xFE0F: None}  # Phones put one after each suit symbol.


@public
class Card(str):
    """A card, which is also its name: `Card("10h") == "TH"`.

    `rank` counts from 1, the ace. `suit` counts from 0 in the order C, D, S, H, U, V, X, Y; odd ones are red.
    Cards sort by suit in that order, and then by rank.
    """

    __slots__ = ("rank", "suit")
    rank: int
    suit: int

    def __new__(cls, name: str) -> Card:
        if not isinstance(name, str):
            raise CardError(f"{shown(name)} is not a card; write one as text, such as '7H'")
        return _BY_NAME.get(name) or _read_loosely(name)

    @property
    def is_red(self) -> bool:
        """Whether the suit is a red one, as diamonds and hearts are."""
        return self.suit % 2 == 1

    # Each of the four is needed, since `str` has its own.
    def __lt__(self, other: str) -> bool:
        return (
            (self.suit, self.rank) < (other.suit, other.rank) if isinstance(other, Card) else NotImplemented
        )

    def __gt__(self, other: str) -> bool:
        return other < self if isinstance(other, Card) else NotImplemented

    def __le__(self, other: str) -> bool:
        return not other < self if isinstance(other, Card) else NotImplemented

    def __ge__(self, other: str) -> bool:
        return not self < other if isinstance(other, Card) else NotImplemented

    def __reduce__(self) -> tuple[type[Card], tuple[str]]:
        return Card, (str(self),)

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError("a Card cannot be changed")

    def __delattr__(self, name: str) -> None:
        raise AttributeError("a Card cannot be changed")


def _mint(rank: int, suit: int) -> Card:
    card = str.__new__(Card, RANK_NAMES[rank] + SUIT_LETTERS[suit])
    object.__setattr__(card, "rank", rank)
    object.__setattr__(card, "suit", suit)
    return card


_BY_SUIT = tuple(tuple(_mint(rank, suit) for rank in range(1, MAX_RANKS + 1)) for suit in range(MAX_SUITS))
_BY_NAME: dict[str, Card] = {card: card for cards in _BY_SUIT for card in cards}
PLAIN_NAMES: dict[Card | None, str] = {card: str(card) for card in _BY_NAME.values()}
_PACKS: dict[tuple[int, int], tuple[Card, ...]] = {}


def _read_loosely(name: str) -> Card:
    """Either case, suit first or last, `10` or `T`, a letter or a symbol."""
    text = name.strip().upper().translate(_EMOJI_SELECTORS)
    splits = ((text[:-1], text[-1:]), (text[1:], text[:1]))
    for rank, suit in splits:
        if rank in RANK_BY_NAME and suit in SUIT_BY_NAME:
            return card_of(RANK_BY_NAME[rank], SUIT_BY_NAME[suit])
    rank, suit = splits[0]
    if rank in RANK_BY_NAME and not suit.isdigit():
        raise CardError(f"{shown(name)} has an unknown suit; the suits are C, D, H and S")
    if 0 < len(rank) <= 2 and suit in SUIT_BY_NAME:
        raise CardError(f"{shown(name)} has an unknown rank; the ranks are A, 2 to 9, T or 10, J, Q and K")
    raise CardError(f"{shown(name)} is not a card; write a rank and a suit, such as 7H")


def card_of(rank: int, suit: int) -> Card:
    return _BY_SUIT[suit][rank - 1]


def pack(ranks: int, suits: int) -> tuple[Card, ...]:
    """Every card of a pack, indexed by its code: suit * ranks + rank - 1."""
    cards = _PACKS.get((ranks, suits))
    if cards is None:
        cards = _PACKS[ranks, suits] = tuple(card for suit in _BY_SUIT[:suits] for card in suit[:ranks])
    return cards


def card_code(card: Card, ranks: int) -> int:
    return card.suit * ranks + card.rank - 1


def card_names(cards: Sequence[Card | None]) -> list[str]:
    return [card or UNKNOWN for card in cards]


def tableau_size(piles: int) -> int:
    return piles * (piles + 1) // 2


def check_pack_size(ranks: int, suits: int) -> tuple[int, int]:
    ranks = whole_number("ranks", ranks, 1, MAX_RANKS)
    suits = whole_number("suits", suits, 1, MAX_SUITS)
    if ranks * suits > MAX_CARDS:
        raise OptionError(
            f"{ranks} ranks in {suits} suits make {ranks * suits} cards; the most is {MAX_CARDS}"
        )
    return ranks, suits


def check_shape(piles: int, ranks: int, suits: int) -> tuple[int, int, int]:
    """The shape as plain ints, if it can be dealt."""
    piles = whole_number("piles", piles, 1, MAX_PILES)
    ranks, suits = check_pack_size(ranks, suits)
    if ranks * suits < tableau_size(piles):
        raise OptionError(f"{piles} piles need {tableau_size(piles)} cards, but the pack has {ranks * suits}")
    return piles, ranks, suits


def _few(cards: Sequence[Card]) -> str:
    return ", ".join(cards[:8]) + (f" and {len(cards) - 8} more" if len(cards) > 8 else "")


def check_pack(cards: Sequence[Card | None], ranks: int, suits: int, place: Callable[[int], str]) -> None:
    """Refuse `cards` unless they are one whole pack. `place(i)` says where card i lies, for the message."""
    whole = pack(ranks, suits)
    first_seen: dict[Card, int] = {}
    faults = []
    for i, card in enumerate(cards):
        if card is None:
            continue
        if card.suit >= suits:
            faults.append(f"{card} ({place(i)}) has an unknown suit for a pack of {suits} suits")
        elif card.rank > ranks:
            faults.append(f"{card} ({place(i)}) has too high a rank for a pack of {ranks} ranks")
        elif first_seen.setdefault(card, i) != i:
            faults.append(f"{card} appears twice ({place(first_seen[card])} and {place(i)})")
    del faults[3:]
    if len(cards) != len(whole):
        faults.insert(0, f"expected {len(whole)} cards, found {len(cards)}")
    if not faults:
        return
    missing = [card for card in whole if card not in first_seen]
    if missing and None not in cards:
        faults.append(f"{_few(missing)} {'is' if len(missing) == 1 else 'are'} missing")
    raise CardError("; ".join(faults))


def stacks_on(card: Card, below: Card, build: str = "alternate") -> bool:
    """Whether `card` may lie on `below` in a column: one rank lower, and of a suit that `build` allows."""
    if card.rank + 1 != below.rank:
        return False
    if build == "alternate":
        return card.is_red != below.is_red
    return build == "any_suit" or (card.suit == below.suit) == (build == "same_suit")
