"""Choose among plans by playing out guesses of the unseen cards."""

from array import array
from collections.abc import Callable, Sequence
from math import dist, sqrt

from klondike._core.players.lookahead import Lookahead
from klondike._model.position import Position
from klondike._model.rules import DEFAULT_RULES
from klondike._players.sketch import Plan, Step, core_for
from klondike._players.styles import STYLES, kind_of

DEFAULT_SAMPLES = 256

_GUESSES_A_SAMPLE = 8  # The most for one plan. Few choices are so close.
_MOST_PLANS = 32
_FIRST_ROUND = 32
_ROUND = 12  # The most guesses for all the plans in the race together, as a multiple of the samples.
# A plan stays in the race while this many standard errors would put it ahead by more than a trifle. Dropping
# plans early costs more wins than anything else, and telling near ties apart costs most of the time.
_SURE = 2.5
_DOUBT = 0.2  # Added to the squared differences, since a few guesses may not show that two plans can differ.
_ROUGH = 16  # Samples for the choice behind a chance, where a near tie does not matter.
_MOST_WORTHS = 2_000_000
_GLANCE = 2  # Guesses for a move when time has run out.
_BATCH = 1 << 17  # Guesses between two looks at the clock, times the square of the pack: a few milliseconds.

Worths = dict[tuple[Lookahead, bytes], Sequence[float]]


def nearest_progress(core: Lookahead, sketch: bytes) -> Step | None:
    """A step towards the nearest that is for good; failing that, a card home. Neither leads in circles."""
    plans = core.plans(sketch, True, 1)
    return plans[0][0][0] if plans else core.tree_step(sketch, 1, False)


class Advisor:
    """Advice on games like that of `position`. It depends only on the sketch, `samples`, `seed` and `goal`,
    unless `hurry` cuts it short.

    `worths` only saves work, and may be kept from one move to the next by advisors with the same settings.
    """

    def __init__(
        self,
        position: Position,
        samples: int,
        seed: int,
        worths: Worths,
        goal: str = "win",
        hurry: Callable[[], bool] = lambda: False,
    ) -> None:
        self._core, self._style = core_for(position, goal), STYLES[kind_of(position.rules or DEFAULT_RULES)]
        self._samples, self._seed, self._worths, self._hurry = samples, seed, worths, hurry
        self._for_score = goal == "score"
        self._batch = _BATCH // (position.ranks * position.suits) ** 2
        if len(worths) * samples * _GUESSES_A_SAMPLE > _MOST_WORTHS:
            worths.clear()

    def step(self, sketch: bytes, all_seen: bool) -> Step | None:
        """The step to take, or None if no progress can be made.

        Each position is judged afresh, so two might each recommend the way to the other. Following the advice
        ahead finds that out, and the nearest step that is for good then ends it.
        """
        first = step = self._favourite(sketch, all_seen)
        met = {sketch}
        while step is not None and (following := step[2]) is not None:
            if following in met:
                return nearest_progress(self._core, sketch)
            met.add(following)
            step = self._favourite(following, all_seen)
        return first

    def chance(self, sketch: bytes, showing_a_card: bool) -> float:
        """An estimate of the fair player's chance to win."""
        best = None if showing_a_card or self._hurry() else self.best_plan(sketch, _ROUGH)
        score = best[1] if best else self._mean(sketch)
        odds = self._style.edge * score**self._style.slope
        return float(odds / (odds + (1 - score) ** self._style.slope))

    def best_plan(self, sketch: bytes, samples: int) -> tuple[Plan, float] | None:
        """The best of the lines that show a card, with its mean worth."""
        plans = self._core.plans(sketch, False, _MOST_PLANS)
        plan = self._race(plans, samples) if plans else None
        return plan and (plan, self._mean(plan[1]))

    def _favourite(self, sketch: bytes, all_seen: bool) -> Step | None:
        if all_seen:
            for line, end in self._core.plans(sketch, True, _MOST_PLANS):
                if 1 in self._played_out(end, 1):
                    return line[0]
        if plans := self._core.plans(sketch, False, _MOST_PLANS):
            return self._race(plans, self._samples)[0][0]
        return None if self._for_score else nearest_progress(self._core, sketch)

    def _race(self, plans: list[Plan], samples: int) -> Plan:
        """Add guesses until the plans that are still in the running agree on the first step.

        All are played out on the same guesses, so their difference is surer than either one's worth.
        """
        guesses, most = min(samples, _FIRST_ROUND), samples * _GUESSES_A_SAMPLE
        while len({line[0] for line, _ in plans}) > 1:
            rated = []
            for plan in plans:
                worths = self._played_out(plan[1], guesses)
                if len(worths) < guesses:
                    return plans[0]
                rated.append(
                    (sum(worths) / guesses * self._style.step_discount ** len(plan[0]), worths, plan)
                )
            rated.sort(key=lambda each: -each[0])
            best, its_worths, leader = rated[0]
            if guesses == most:
                return leader
            plans = [leader]
            for mean, worths, plan in rated[1 : max(2, _ROUND * samples // guesses)]:
                spread = dist(worths, its_worths) ** 2 - (sum(worths) - sum(its_worths)) ** 2 / guesses
                if mean + _SURE * sqrt(spread + _DOUBT) / guesses > best + self._style.trifle:
                    plans.append(plan)
            guesses = min(guesses + (guesses + 1) // 2, most)
        return plans[0]

    def _mean(self, sketch: bytes) -> float:
        """In a hurry, a rough one."""
        worths = self._played_out(sketch, max(self._samples, _FIRST_ROUND))
        worths = worths or self._core.scores(sketch, self._seed, 0, _GLANCE)
        return sum(worths) / len(worths)

    def _played_out(self, sketch: bytes, guesses: int) -> Sequence[float]:
        """The worth of a playout for each of the first guesses; fewer if time ran out."""
        worths = self._worths.get((self._core, sketch), ())
        if len(worths) < guesses:
            worths = array("f", worths)  # A copy, since another thread may be reading them.
            while len(worths) < guesses and not self._hurry():
                last = min(len(worths) + self._batch, guesses)
                worths.extend(self._core.scores(sketch, self._seed, len(worths), last))
            self._worths[self._core, sketch] = worths
        return worths[:guesses]
