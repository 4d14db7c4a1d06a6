"""Deals that are proved winnable, each with a solution and a grade."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from itertools import count as count_up
from typing import Any

from klondike._batch.odds import MAX_COUNT, chosen_seed
from klondike._batch.searches import Shape, search_packs, shuffled_packs, unless_crowded
from klondike._batch.spread import spread
from klondike._batch.workers import Seat, check_workers
from klondike._model.cards import check_shape
from klondike._model.deal import Deal
from klondike._model.errors import OptionError
from klondike._model.moves import Move, compact_line, line_length
from klondike._model.public import public
from klondike._model.rules import Rules
from klondike._model.values import shown, whole_number
from klondike._players.grade import GRADES, plain_grade
from klondike._solve.encoding import encode_deal
from klondike._solve.line import decode_line

_MAX_STATES = 1_000_000  # There is always another deal, so one that resists is passed over.
_MOST_MISSES = 100_000


@public
@dataclass(frozen=True)
class WinnableDeal:
    """`deal` is `Deal.shuffled(seed, index=index)`. `plain_wins` is the share of games plain play wins."""

    deal: Deal
    moves: tuple[Move, ...]
    grade: str
    plain_wins: float
    rules: Rules
    seed: int
    index: int

    @property
    def length(self) -> int:
        return line_length(self.moves)

    def compact(self) -> str:
        return compact_line(self.moves)

    def __repr__(self) -> str:
        return f"<WinnableDeal {self.index} of seed {self.seed}: {self.grade}, {self.length} moves>"


def winnable_deals(
    count: int,
    *,
    seed: int | None = 0,
    grade: str | None = None,
    workers: int | None = None,
    executor: Any = None,
    piles: int = 7,
    ranks: int = 13,
    suits: int = 4,
    draw: int = 1,
    passes: int | None = None,
    worry_back: bool = True,
    deck_in_hand: bool = False,
) -> Iterator[WinnableDeal]:
    """Yield the first `count` deals of `seed` that are proved winnable, of one `grade` if it is given.

    The grades are "easy", "medium" and "hard", by how often plain play wins the deal.
    """
    if not (grade is None or (isinstance(grade, str) and grade in GRADES)):
        raise OptionError(f"grade must be one of {', '.join(GRADES)}, not {shown(grade)}")
    rules = Rules(draw, passes, worry_back, deck_in_hand)
    sieve = _Sieve(chosen_seed(seed), check_shape(piles, ranks, suits), rules, grade)
    return _first(
        whole_number("count", count, 0, MAX_COUNT), sieve, check_workers(workers, executor), executor
    )


@dataclass(frozen=True)
class _Sieve:
    """The job that workers run: from deal indices to a record for each deal that passes, or to none."""

    seed: int
    shape: Shape
    rules: Rules
    grade: str | None

    def __call__(self, indices: list[int], seat: Seat) -> list[list[WinnableDeal] | None]:
        return [self._sift(index, seat) for index in indices if not seat.stopped]

    def _sift(self, index: int, seat: Seat) -> list[WinnableDeal] | None:
        packs = shuffled_packs(self.seed, [index], self.shape)
        deal = Deal._from_codes(packs.tobytes(), self.shape, self.rules)
        grade, plain_wins = plain_grade(encode_deal(deal, self.rules))
        if self.grade not in (None, grade):
            return []
        for found in search_packs(packs, self.shape, self.rules, seat, "fast", _MAX_STATES, with_lines=True):
            if unless_crowded(found, seat, index) is None:
                return None
            if found.length >= 0:
                moves = decode_line(deal, self.rules, found.line, found.length)
                return [WinnableDeal(deal, moves, grade, plain_wins, self.rules, self.seed, index)]
        return []


def _first(count: int, sieve: _Sieve, workers: int | None, executor: Any) -> Iterator[WinnableDeal]:
    if count == 0:
        return
    misses = 0
    with closing(spread(sieve, count_up(), workers=workers, executor=executor)) as batches:
        for passed in (answer for answers in batches for answer in answers):
            yield from passed
            count -= len(passed)
            misses = 0 if passed else misses + 1
            if count == 0:
                return
            if misses == _MOST_MISSES:
                kind = f"winnable and {sieve.grade}" if sieve.grade else "winnable"
                raise OptionError(f"none of {misses:,} deals in a row was {kind} with this shape and rules")
