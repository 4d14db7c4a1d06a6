"""Choose among plans by playing out guesses of the unseen cards."""

from collections.abc import Callable
from math import sqrt

from klondike._core.players.lookahead import Lookahead
from klondike._players.sketch import Plan, Step

DEFAULT_SAMPLES = 256

_MOST_PLANS = 24
_ROUNDS = 5  # Each doubles the samples, and keeps half as many plans.
# A playout has some hindsight, so it underrates keeping choices open. This tips close calls to short plans.
_STEP_DISCOUNT = 0.98
_EDGE = 1.5  # The player's odds of a win over its playouts' odds, as measured at draws 1 and 3.
_MOST_SCORES = 4096
_GLANCE = 8  # Samples for a move when time has run out.
_BATCH = 64  # Samples between two looks at the clock: a few milliseconds.

Scores = dict[tuple[Lookahead, bytes, int], float]


def nearest_progress(core: Lookahead, sketch: bytes) -> Step | None:
    """A step towards the nearest that is for good; failing that, a card home. Neither leads in circles."""
    plans = core.plans(sketch, True, 1)
    return plans[0][0][0] if plans else core.tree_step(sketch, 1, False)


class Advisor:
    """Advice that depends only on the sketch, `samples` and `seed`, unless `hurry` cuts it short.

    `scores` only saves work, and may be kept from one move to the next by advisors with the same settings.
    """

    def __init__(
        self,
        core: Lookahead,
        samples: int,
        seed: int,
        scores: Scores,
        hurry: Callable[[], bool] = lambda: False,
    ) -> None:
        self._core, self._seed, self._scores, self._hurry = core, seed, scores, hurry
        self._rounds = sorted({max(1, samples >> halvings) for halvings in range(_ROUNDS)})
        if len(scores) > _MOST_SCORES:
            scores.clear()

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
        score = self._best_score(sketch, showing_a_card)
        return _EDGE * score / (_EDGE * score + 1 - score)

    def best_plan(self, sketch: bytes) -> tuple[Plan, float] | None:
        """The best of the lines that show a card, with its mean score."""
        plans = self._core.plans(sketch, False, _MOST_PLANS)
        plan = self._race(plans) if plans else None
        return plan and (plan, self._mean(plan[1], len(self._rounds) - 1) or 0.0)

    def _best_score(self, sketch: bytes, showing_a_card: bool) -> float:
        """The mean score of the best plan. In a hurry, a rough one of the sketch as it is."""
        plans = [] if showing_a_card or self._hurry() else self._core.plans(sketch, False, _MOST_PLANS)
        end = self._race(plans)[1] if plans else sketch
        for number in reversed(range(len(self._rounds))):
            if (mean := self._mean(end, number)) is not None:
                return mean
        return self._core.score(end, self._seed, 0, _GLANCE) / _GLANCE

    def _favourite(self, sketch: bytes, all_seen: bool) -> Step | None:
        if all_seen:
            for line, end in self._core.plans(sketch, True, _MOST_PLANS):
                if self._core.score(end, 0, 0, 1) == 1:
                    return line[0]
        elif plans := self._core.plans(sketch, False, _MOST_PLANS):
            return self._race(plans)[0][0]
        return nearest_progress(self._core, sketch)

    def _race(self, plans: list[Plan]) -> Plan:
        """Sample until the plans that are still in the running agree on the first step."""
        for number, samples in enumerate(self._rounds):
            if len({line[0] for line, _ in plans}) == 1:
                break
            rated = []
            for plan in plans:
                mean = self._mean(plan[1], number)
                if mean is None:
                    return plans[0]
                rated.append((mean * _STEP_DISCOUNT ** len(plan[0]), plan))
            rated.sort(key=lambda pair: -pair[0])
            best = rated[0][0]
            standard_error = sqrt(max(best * (1 - best), 1 / samples) / samples)
            leaders = rated[: max(2, _MOST_PLANS >> (number + 1))]
            plans = [plan for mean, plan in leaders if mean >= best - standard_error]
        return plans[0]

    def _mean(self, sketch: bytes, number: int) -> float | None:
        """The mean score over the samples up to round `number`, or None if time ran out."""
        total, first = 0.0, 0
        for last in self._rounds[: number + 1]:
            score = self._scores.get((self._core, sketch, last))
            if score is None:
                score = 0.0
                for start in range(first, last, _BATCH):
                    if self._hurry():
                        return None
                    stop = min(start + _BATCH, last)
                    score += self._core.score(sketch, self._seed, start, stop)
                self._scores[self._core, sketch, last] = score
            total, first = total + score, last
        return total / first
