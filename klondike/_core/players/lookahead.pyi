UNSEEN_CARD: int
MAX_DEPTH: int

# The card to play (UNSEEN_CARD: draw), whether it goes home, and the next sketch unless the step is for good.
_Step = tuple[int, bool, bytes | None]

class Lookahead:
    def __init__(
        self, piles: int, ranks: int, suits: int, draw: int, worry_back: bool, deck_in_hand: bool
    ) -> None: ...
    def sketch(
        self,
        runs: list[bytes],
        face_down: tuple[int, ...],
        home: tuple[int, ...],
        talon: bytes,
        waste: int,
        recycles: int,
    ) -> bytes:
        """The sketch of a position. It is given each pile's face-up cards, and only a count of the others."""

    def plans(self, sketch: bytes, any_progress: bool, most: int) -> list[tuple[tuple[_Step, ...], bytes]]:
        """The steps and end of each line that shows a card, or makes any progress; shortest first."""

    def score(self, sketch: bytes, seed: int, first: int, last: int) -> float:
        """The total worth of playouts `first` to `last` - 1: up to 1 for a win, and near 0 for a loss."""

    def tree_step(self, sketch: bytes, hidden: bytes, depth: int, naive: bool) -> _Step | None:
        """The tree player's choice. `hidden` has the face-down cards, pile by pile from the bottom."""
