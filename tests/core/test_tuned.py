"""The tuned engine against searches that share none of its rules.

KLONDIKE_PACKS=100000 makes this a soak test.
"""

import os
import random
from dataclasses import replace
from functools import cache
from importlib import import_module

import pytest
from cases import (
    METHODS,
    MODES,
    TRAPS,
    Case,
    best_score_goal,
    check_answer,
    lopsided_case,
    off,
    run,
    tuned_cases,
    unpruned,
    with_challenge,
)
from fuzz.breeding import Breeder, ChallengeBreeder

from klondike import Deal, Position, Rules
from klondike._core import TunedSearch, tuned_engine
from klondike._core.general import face as general
from klondike._core.shared.constants import TUNED_BUILDS
from klondike._core.tuned import portable

PACKS = int(os.environ.get("KLONDIKE_PACKS", "1500"))
SWITCHES = tuned_engine.SWITCHES


@cache
def small_packs():
    return [(case, unpruned(case)) for case in tuned_cases(PACKS)]


# Seeds of endings that are among the few, in thousands, to need one part of a rule.
RARE_ENDINGS = {
    "a card comes back to uncover the next": (71, 110),
    "a card that comes back wakes the talon step that lands on it": (196, 248),
    "a card that comes back wakes the one beneath": (5814, 7100),
    "a base borrows a space and gives it back": (292, 6604),
    "a card that comes back and goes home in one step still wakes others": (2048, 3738),
    "two ways to one state wake different cards of one step": (114389,),
    "two kings come back, one to an open space and one in place of a base": (61101, 153563),
    "a step needs a king only after the base has taken its room": (530477, 1087878),
    "a twin comes back to take a child": (5181, 7397, 8163, 20377),
}


@cache
def endings():
    seeds = sorted(set(range(PACKS // 10)).union(*RARE_ENDINGS.values()))
    return [(case, unpruned(case)) for case in map(lopsided_case, seeds)]


def general_length(case):
    return run(general.Search(), case).length


@cache
def middling_packs():
    """Four suits and several piles, where twins compete. Too large to search unpruned, so the general
    engine gives the answers: it is tested against the unpruned search, and knows nothing of arrangements."""
    rng = random.Random(1)
    cases = [
        Case(
            Deal.shuffled(seed, piles=rng.randint(4, 6), ranks=rng.randint(6, 7)),
            Rules(rng.choice([1, 2, 3]), rng.choice([None, None, 1, 2]), rng.random() < 0.8),
        )
        for seed in range(PACKS // 6)
    ]
    return [(case, general_length(case)) for case in cases]


@cache
def challenges():
    """Packs of each of those kinds, with a challenge drawn at random."""
    small = [with_challenge(case, seed) for seed, (case, _) in enumerate(small_packs()[::3] + endings())]
    larger = [with_challenge(case, seed) for seed, (case, _) in enumerate(middling_packs()[::2])]
    return [(c, unpruned(c)) for c in small] + [(c, general_length(c)) for c in larger]


@cache
def best_scores():
    """Lost packs, with the challenge of as many cards as can get home. Few of its targets are reached."""
    found = []
    for packs, truth in (small_packs() + endings(), unpruned), (middling_packs(), general_length):
        for case in (case for case, shortest in packs if shortest is None):
            if home := run(general.Search(), case, "score").cards:
                scored = Case(case.start, replace(case.rules, challenge=f"{home} cards"))
                found.append((scored, truth(scored)))
    return found


@pytest.mark.parametrize("packs", [small_packs, endings, middling_packs, challenges, best_scores])
@pytest.mark.parametrize("method", METHODS)
def test_each_method_gives_the_true_answer(method, packs):
    engine, mode, switches = METHODS[method]
    search = engine()
    for case, shortest in packs():
        check_answer(case, mode, run(search, case, mode, off=switches), shortest)


@pytest.mark.parametrize(("kind", "count"), [(Breeder, 2 * PACKS), (ChallengeBreeder, PACKS)])
def test_bred_positions_get_true_answers(kind, count):
    breeder = kind(seed=1)
    for _ in range(count):
        breeder.check(breeder.next_case())
    assert len(breeder.traits) > 400


def test_the_fewest_moves_to_a_score_that_is_known_to_be_the_best():
    search, rng = TunedSearch(), random.Random(3)
    for case, shortest in best_scores():
        goal = best_score_goal(case, case.rules.challenge.count)
        for switches in 0, METHODS["sweep alone"].off, METHODS["best-first alone"].off, rng.getrandbits(32):
            check_answer(case, "minimal", run(search, case, goal=goal, off=switches), shortest)


def test_the_packs_hold_wins_and_losses():
    for packs in (small_packs(), endings(), middling_packs()):
        losses = sum(shortest is None for _, shortest in packs)
        assert len(packs) / 20 < losses < len(packs) * 0.8


def test_any_choice_of_switches_gives_the_true_answer():
    search, rng = TunedSearch(), random.Random(2)
    for case, shortest in small_packs() + endings() + challenges() + best_scores():
        for mode in MODES:
            check_answer(case, mode, run(search, case, mode, off=rng.getrandbits(32)), shortest)


@pytest.mark.parametrize("name", SWITCHES)
def test_each_switch_changes_the_search(name):
    search = TunedSearch()
    goals = {"probes": "3 fives", "implied_cards": "3 fives", "exact_targets": "8 cards"}
    goals["supports"] = "16 cards"
    rules = Rules(3, challenge=goals.get(name))
    rules = Rules(deck_in_hand=True) if name == "waiting_hand" else rules
    cases = [Case(Deal.numbered(number), rules) for number in range(1, 30)]

    def answer(case, switches):
        home = name == "best_score" and run(search, case, "score").cards
        return run(search, case, goal=home and best_score_goal(case, home), max_states=100_000, off=switches)

    assert any(answer(case, 0) != answer(case, off(name)) for case in cases)


@pytest.mark.parametrize("trap", TRAPS)
def test_traps(trap):
    case, shortest = TRAPS[trap]
    for engine, mode, switches in METHODS.values():
        check_answer(case, mode, run(engine(), case, mode, off=switches), shortest)


@pytest.mark.parametrize("seed", [187, 613])
def test_a_child_whose_arrangement_is_open_can_leave_either_parent_bare(seed):
    case = Case(Deal.shuffled(seed, piles=4, ranks=6), Rules(3, 1))
    assert run(TunedSearch(), case, off=METHODS["sweep alone"].off).length == general_length(case)


def test_optional_cards_go_home_unpaid_only_at_a_best_score():
    """More than 13 cards can get home here, so an unpaid move would give a win that cannot be recovered."""
    tableau = [["4C"], ["AD", "5D"], ["5S", "AS", "3H"], ["3D", "4D", "4H", "4S"]]
    stock = ["5H", "2C", "3S", "2D", "3C", "AH", "AC", "5C", "2H", "2S"]
    case = Case(Position(tableau, [0, 1, 2, 3], stock, [], [0] * 4), Rules(4, 2, challenge="13 cards"))
    check_answer(case, "minimal", run(TunedSearch(), case, off=METHODS["sweep alone"].off), unpruned(case))


@pytest.mark.parametrize(("seed", "draw", "count"), [(84, 2, 11), (107, 3, 7), (195, 3, 9)])
def test_a_support_above_a_lower_card_of_its_suit_lands_only_once(seed, draw, count):
    case = Case(Deal.shuffled(seed, piles=3, ranks=4), Rules(draw, challenge=f"{count} cards"))
    check_answer(case, "minimal", run(TunedSearch(), case, off=METHODS["sweep alone"].off), unpruned(case))


@pytest.mark.parametrize("build", TUNED_BUILDS[1:])
@pytest.mark.parametrize("method", ["defaults", "sweep alone", "best-first alone"])
def test_every_build_searches_alike(build, method):
    plain, vectors = portable.Search(), import_module(f"klondike._core.tuned.{build}").Search()
    deals = [Case(Deal.numbered(7), rules) for rules in (Rules(1), Rules(3, 3), Rules(deck_in_hand=True))]
    options = {"off": METHODS[method].off, "max_states": 50_000}
    for case in deals + [case for case, _ in middling_packs()[:100] + endings() + challenges()[-100:]]:
        assert run(plain, case, **options) == run(vectors, case, **options)


@pytest.mark.parametrize("switches", [0, off("beam", "size_thresholds"), off("beam", "sweep")])
def test_a_limit_at_any_point_leaves_a_true_answer(switches):
    search, rng = TunedSearch(), random.Random(3)
    stopped = 0
    for case, shortest in middling_packs() + challenges()[-100:]:
        cap = rng.randint(1, run(search, case, off=switches).states)
        limit = rng.choice([{"max_states": cap}, {"memory_limit": int(2 ** rng.uniform(8, 19))}])
        answer = run(search, case, off=switches, **limit)
        assert answer.states <= limit.get("max_states", answer.states)
        if not answer.stop:
            check_answer(case, "minimal", answer, shortest)
            continue
        stopped += 1
        if answer.status == "unknown":
            assert shortest is None or answer.lower_bound <= shortest
        else:
            assert answer.status == "solved"
            check_answer(case, "fast", answer, shortest)
    assert stopped > len(middling_packs()) * 0.7


def test_slicing_does_not_change_the_search():
    case, search = Case(Deal.numbered(37547), Rules(3)), TunedSearch()
    whole = run(search, case)
    search.begin(case.encoded(), None, 0, 0, 0, 1, 0)
    while not search.advance(0):
        pass
    assert search.best()[-2:] == (whole.states, whole.line)
