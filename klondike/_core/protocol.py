"""The Python face that the tuned and the general engine share."""

from dataclasses import dataclass
from typing import NamedTuple, Protocol


@dataclass(frozen=True)
class Goal:
    """A set of cards, as their codes, and how many of them must be home at one time: at least one."""

    cards: bytes
    count: int
    is_best_score: bool = False  # The cards are the whole pack, and it is proved that no line gets more home.


class Best(NamedTuple):
    """What a search has found so far."""

    status: int
    length: int  # Of a line that meets the goal; -1 without one, and in the score mode.
    lower_bound: int  # No line that meets the goal is shorter.
    cards: int  # In the score mode, how many of the goal's cards the line gets home; otherwise 0.
    upper_bound: int  # In the score mode, no line gets more; otherwise 0.
    stop: int
    states: int
    line: bytes


class Search(Protocol):
    """One reusable search context. It owns all of its memory and shares nothing with another."""

    def begin(
        self,
        start: bytes,
        goal: Goal | None,
        mode: int,
        max_states: int,
        memory_limit: int,
        threads: int,
        off: int,
    ) -> None:
        """Forget the last search and set up a new one.

        `start` is an encoded board, and a `goal` of None is the whole pack. The score mode asks for the most
        of the goal's cards, up to its count, and the other modes for the goal. A limit of 0 is none. `off`
        has a bit for each pruning to leave out.
        """

    def advance(self, seconds: float) -> bool:
        """Search without the GIL for about this long, and say whether the search has ended."""

    def memory_used(self) -> int:
        """The bytes that count against the budget."""

    def set_memory_limit(self, memory_limit: int) -> None:
        """Change the byte budget between two slices."""

    def best(self) -> Best:
        """The best so far, which is true at any moment."""

    def refuting_cards(self) -> list[int]:
        """After "impossible", the codes of a few strict cards whose relaxation is lost; or none.

        That game has the stock in hand and lets cards come back, so the loss holds under every rule. The
        tuned engine first makes the set smaller, by a bounded amount of further search.
        """

    def release(self) -> None:
        """Free all but a small fixed amount of memory."""

    def solve_batch(
        self,
        header: bytes,
        packs: bytes,
        goal: Goal | None,
        mode: int,
        max_states: int,
        memory_limit: int,
        answers: bytearray,
        lines: list[bytes] | None,
        first: int,
        seconds: float,
    ) -> int:
        """Solve the packs from row `first` on, for about `seconds`, and return the first row not done.

        Row i of `answers` receives the numbers of `Best`, in 64 bits each, and `lines`, if given, grows by
        the line. A row that is under way when the time is up goes on in the next call, if that starts from
        it; `release` abandons it.
        """
