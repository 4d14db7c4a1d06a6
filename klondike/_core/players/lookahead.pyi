UNSEEN_CARD: int
MAX_DEPTH: int

# The card to play (UNSEEN_CARD: draw), whether it goes home, and the next sketch unless the step is for good.
_Step = tuple[int, bool, bytes | None]

class Lookahead:
    def __init__(
        self,
        piles: int,
        ranks: int,
        suits: int,
        draw: int,
        worry_back: bool,
        deck_in_hand: bool,
        weights: dict[str, int],
        style: dict[str, float],
    ) -> None: ...
    def sketch(
        self,
        runs: list[bytes],
        face_down: tuple[int, ...],
        hidden: bytes,
        home: tuple[int, ...],
        talon: bytes,
        waste: int,
        recycles: int,
    ) -> bytes:
        """The sketch of a position. `runs` are face up, and `hidden` face down, pile by pile."""

    def plans(self, sketch: bytes, any_progress: bool, most: int) -> list[tuple[tuple[_Step, ...], bytes]]:
        """The steps and end of each line that shows a card, or makes any progress; shortest first.

        For score, those that show a card are followed by the one that gets most cards home without.
        """

    def way_to_unseen(self, sketch: bytes, room: int) -> tuple[bool | None, tuple[_Step, ...]]:
        """Whether any line shows an unseen card, or None if `room` sketches do not tell; and the shortest."""

    def scores(self, sketch: bytes, seed: int, first: int, last: int) -> list[float]:
        """The worth of each of playouts `first` to `last` - 1, from 0 to 1."""

    def tree_step(self, sketch: bytes, depth: int, naive: bool) -> _Step | None:
        """The tree player's choice."""
