"""The tuned engine's search for won or lost. KLONDIKE_PACKS=100000 makes this a soak test."""

import os
import random
import statistics
from functools import cache

import pytest
from cases import METHODS, Case, check_line, lopsided_case, off, random_rules, run

from klondike import Deal, Rules, solve
from klondike._core import TunedSearch
from klondike._core.general import face as general
from klondike._model.cards import pack
from klondike._model.refutation import refutes

PACKS = int(os.environ.get("KLONDIKE_PACKS", "1500"))
PRUNINGS = (
    "safe_moves", "safe_talon", "size_thresholds", "eager_home", "late_spaces", "waste_cover", "relaxations",
    "restarts", "least_preparation", "cores", "dead_ends", "sleeping_steps", "landmarks", "kept_losses",
    "waiting_steps",
)  # fmt: skip
VERDICTS = {name: method.off for name, method in METHODS.items() if method[:2] == (TunedSearch, "any")}


def with_truth(cases):
    """The general engine shares no search code with this one, and is tested against the unpruned search."""
    search = general.Search()
    return [(case, run(search, case, "any").length is not None) for case in cases]


def ending(seed):
    start, rules = lopsided_case(seed)
    stock = seed % (len(start.stock) + 1)
    start = start._replace(stock=start.stock[:stock], waste=start.stock[stock:])
    return Case(start, rules if seed % 3 else random_rules(random.Random(seed)))


@cache
def endings():
    """Cards must often come back, and part of the talon is in the waste."""
    cases = map(ending, range(2 * PACKS))
    return with_truth(case for case in cases if not (case.rules.deck_in_hand and case.start.waste))


@cache
def openings():
    rng = random.Random(0)
    return with_truth(
        Case(Deal.shuffled(seed, piles=rng.randint(2, 6), ranks=rng.randint(6, 7)), random_rules(rng))
        for seed in range(PACKS)
    )


def is_won(search, case, switches=0):
    return run(search, case, "any", off=switches).length is not None


@pytest.mark.parametrize("cases", [endings, openings])
@pytest.mark.parametrize("method", VERDICTS)
def test_each_method_agrees_with_the_general_engine(method, cases):
    search = TunedSearch()
    assert len(cases()) / 10 < sum(won for _, won in cases()) < len(cases()) * 0.9
    for case, won in cases():
        assert is_won(search, case, VERDICTS[method]) == won, case


def test_any_choice_of_prunings_gives_the_verdict_and_a_legal_line():
    search, rng = TunedSearch(), random.Random(1)
    for case, won in endings()[::3] + openings()[::5]:
        switches = off(*(name for name in PRUNINGS if rng.random() < 0.25))
        answer = run(search, case, "any", off=switches)
        assert (answer.length is not None) == won, (case, switches)
        check_line(case, answer)


def test_a_base_that_borrows_a_space_does_not_wait():
    """One ending in thousands needs this."""
    assert is_won(TunedSearch(), lopsided_case(6604), VERDICTS["plain verdict"])


@pytest.mark.parametrize("seed", [9990, 12483, 22425, 34842])
def test_a_step_that_enables_a_drawn_card_in_a_rare_way_does_not_wait(seed):
    """It bares a card that goes home, frees a king's space, sends home a card that came back, or lets the
    card above one come back. Each is needed by one ending in thousands."""
    assert is_won(TunedSearch(), ending(seed), VERDICTS["hierarchy"])


@pytest.mark.parametrize("rules", [Rules(1), Rules(3), Rules(3, 3), Rules(1, 1), Rules(2, worry_back=False)])
def test_no_full_deal_is_called_lost_that_the_plain_dive_wins(rules):
    search, plain = TunedSearch(), off("relaxations", "restarts", "cores", "dead_ends", "waste_cover")
    cases = [Case(Deal.shuffled(3, index=i), rules) for i in range(PACKS // 10)]
    lost = [case for case in cases if run(search, case, "any", max_states=5000).status == "impossible"]
    assert lost
    for case in lost:
        assert run(search, case, "any", off=plain, max_states=5000).length is None, case


def refuting_cards(search, case):
    cards = pack(case.start.ranks, case.start.suits)
    return [cards[code] for code in search.refuting_cards()]


def test_the_plain_checker_accepts_the_refuting_cards():
    search = TunedSearch()
    for case, won in endings()[::4] + openings()[::4]:
        easiest = Case(case.start, Rules(1))
        run(search, case, "any", off=off("size_thresholds"))
        cards = refuting_cards(search, case)
        assert bool(cards) == (not won and not is_won(search, easiest)), case
        assert not cards or refutes(case.game().position, cards), (case, cards)


def test_a_few_cards_refute_most_losses_at_draw_1():
    search, sizes = TunedSearch(), []
    for case in (Case(Deal.shuffled(4, index=i), Rules(1)) for i in range(400)):
        if not is_won(search, case):
            sizes.append(len(refuting_cards(search, case)) or 52)
    assert len(sizes) > 20 and statistics.median(sizes) <= 8


def test_refuting_cards_belong_to_the_last_search():
    search, lost = TunedSearch(), Case(Deal.numbered(968921, "solvitaire"), Rules(1))
    assert search.refuting_cards() == []
    assert not is_won(search, lost) and search.refuting_cards()
    assert run(search, lost, "any", max_states=1).status == "unknown" and search.refuting_cards() == []


@pytest.mark.parametrize(("number", "draw"), [(968921, 1), (902647, 1), (746779, 3), (906124, 3)])
def test_losses_with_millions_of_positions_are_proved_in_few(number, draw):
    case = Case(Deal.numbered(number, "solvitaire"), Rules(draw))
    assert run(TunedSearch(), case, "any", max_states=200_000).status == "impossible"


def test_a_deal_that_is_lost_at_a_glance_still_shows_how_far_it_gets():
    results = [solve(Deal.shuffled(4, index=i), draw=1, mode="any") for i in range(200)]
    at_a_glance = [result for result in results if result.winnable is False and result.states == 1]
    assert statistics.median(len(result.moves) for result in at_a_glance) > 20


def test_a_card_that_an_earlier_visit_reached_only_by_a_turn_is_still_tried():
    """That visit had the same passes left, and so one fewer after taking the card. The win needs them all."""
    case = Case(Deal.shuffled(2275, piles=2, ranks=10, suits=2), Rules(2, 3))
    assert is_won(TunedSearch(), case, off("relaxations", "restarts", "cores", "dead_ends"))


def test_a_child_that_has_been_home_does_not_show_that_its_parent_has_landed():
    """The child leaves its pile for a foundation, and comes back onto the card that it uncovered."""
    for seed in 103557, 130316:
        case = Case(Deal.shuffled(seed, piles=5, ranks=7), Rules(1))
        assert is_won(TunedSearch(), case, VERDICTS["plain verdict"])


def test_a_card_behind_a_turn_is_not_on_the_way_to_a_card_of_this_pass():
    for seed in 933, 6052:
        case = Case(Deal.shuffled(seed, piles=2, ranks=9, suits=2), Rules(1, 2))
        assert is_won(TunedSearch(), case, VERDICTS["plain verdict"])
