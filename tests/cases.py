"""Small random cases under every shape and rule, and their answers from a search that prunes nothing."""

import random
from dataclasses import replace
from itertools import product
from typing import NamedTuple

from lines import replay_line

from klondike import Challenge, Deal, Game, Position, Rules
from klondike._core import TunedSearch, tuned_engine
from klondike._core.general import face as general
from klondike._core.protocol import Goal
from klondike._core.shared.constants import MODE_SCORE, MODES, STATUS_NAMES
from klondike._model.cards import MAX_PILES, MAX_RANKS, MAX_SUITS, pack, tableau_size
from klondike._model.mechanics import is_won
from klondike._model.moves import line_length
from klondike._model.rules import BUILDS, SPACES
from klondike._solve.encoding import encode_deal, encode_position, goal_of


class Method(NamedTuple):
    engine: type
    mode: str
    off: int


def off(*names, engine=tuned_engine):
    return sum(engine.SWITCHES[name] for name in names)


# A beam finds the best win of most small packs by itself, which would hide a proof that loses wins.
METHODS = {
    "defaults": Method(TunedSearch, "minimal", 0),
    "sweep alone": Method(TunedSearch, "minimal", off("beam", "size_thresholds")),
    "sweep, unreduced": Method(TunedSearch, "minimal", off("beam", "size_thresholds", "partial_order")),
    "best-first alone": Method(TunedSearch, "minimal", off("beam", "sweep")),
    "narrow beams": Method(TunedSearch, "minimal", off("size_thresholds")),
    "fast": Method(TunedSearch, "fast", 0),
    "plain verdict": Method(TunedSearch, "any", off("relaxations", "restarts", "cores")),
    "eager restarts": Method(TunedSearch, "any", off("relaxations", "size_thresholds", "cores")),
    "hierarchy": Method(TunedSearch, "any", off("size_thresholds", "restarts", "cores")),
    "hierarchy and restarts": Method(TunedSearch, "any", off("size_thresholds", "cores")),
    "cores": Method(TunedSearch, "any", off("size_thresholds")),
    "cores alone": Method(TunedSearch, "any", off("size_thresholds", "relaxations", "dead_ends")),
    "general": Method(general.Search, "any", 0),
    "general cores": Method(general.Search, "any", off("head_start", "hierarchy", engine=general)),
    "general hierarchy": Method(general.Search, "any", off("head_start", "cores", engine=general)),
}


SCORE_METHODS = {
    "score": Method(TunedSearch, "score", 0),
    "score by branch and bound": Method(TunedSearch, "score", off("relaxations", "cores", "restarts")),
    "score by the hierarchy": Method(TunedSearch, "score", off("size_thresholds", "cores")),
    "score by cores": Method(TunedSearch, "score", off("size_thresholds", "dead_ends")),
    "general score": Method(general.Search, "score", 0),
    "general score after a loss": Method(general.Search, "score", off("head_start", engine=general)),
}
HOUSE_RULES = [{"spaces": spaces, "build": build} for spaces, build in product(SPACES, BUILDS)]
HOUSE_METHODS = {
    **{name: method for name, method in METHODS.items() if method.engine is general.Search},
    "general best-first alone": Method(general.Search, "minimal", off("stages", engine=general)),
}
ALL_MODES = {**MODES, "score": MODE_SCORE}


class Case(NamedTuple):
    start: Deal | Position
    rules: Rules

    def encoded(self):
        return (encode_deal if isinstance(self.start, Deal) else encode_position)(self.start, self.rules)

    def game(self):
        return Game(self.start, **self.rules.to_dict())


class Answer(NamedTuple):
    status: str
    length: int | None
    lower_bound: int
    cards: int
    upper_bound: int
    stop: int
    states: int
    line: bytes


def random_shape(rng, max_cards, max_suits):
    while True:
        ranks, suits = rng.randint(1, MAX_RANKS), rng.randint(1, max_suits)
        # The smallest packs and the single suits are many, and find little.
        dull = ranks * suits <= max_cards // 2 or suits == 1 or ranks <= 2
        if ranks * suits <= max_cards and (not dull or rng.random() < 0.1):
            most = max(piles for piles in range(1, MAX_PILES + 1) if tableau_size(piles) <= ranks * suits)
            return rng.randint(1, most), ranks, suits


def random_rules(rng):
    worry_back = rng.random() < 0.7
    if rng.random() < 0.15:
        return Rules(worry_back=worry_back, deck_in_hand=True)
    draw = rng.choice([1, 1, 1, 2, 2, 3, 3, 3, 4, 5, 7, 24])
    return Rules(draw, rng.choice([None, None, None, 1, 1, 2, 3, 4]), worry_back)


def random_case(seed, max_cards=16, max_suits=MAX_SUITS, **house_rules):
    """An opening or, two times in five, a position that random play reached from one."""
    rng = random.Random(seed)
    piles, ranks, suits = random_shape(rng, max_cards, max_suits)
    rules = replace(random_rules(rng), **house_rules)
    case = Case(Deal.shuffled(seed, piles=piles, ranks=ranks, suits=suits), rules)
    if rng.random() < 0.6:
        return case
    game = case.game()
    for _ in range(rng.randint(1, 2 * ranks * suits)):
        if moves := game.legal_moves():
            game.push(rng.choice(moves))
    return Case(game.position, case.rules)


def random_cases(count, first=0, **sizes):
    return (random_case(seed, **sizes) for seed in range(first, first + count))


def tuned_cases(count, **sizes):
    cases = random_cases(count, max_suits=4, **sizes)
    return (case for case in cases if case.start.piles <= 9 and case.start.ranks <= 13)


def lopsided_case(seed, **house_rules):
    """An ending with uneven foundations, where cards often must come back. Openings seldom get there."""
    rng = random.Random(seed)
    ranks, piles = rng.randint(5, 7), rng.randint(2, 4)
    heights = [rng.randint(0, 1), rng.randint(1, ranks), rng.randint(3, ranks), rng.randint(3, ranks)]
    rng.shuffle(heights)
    cards = [card for card in pack(ranks, 4) if card.rank > heights[card.suit]]
    rng.shuffle(cards)
    talon = [cards.pop() for _ in range(rng.randint(0, len(cards) // 2))]
    tableau = [[] for _ in range(piles)]
    for card in cards:
        rng.choice(tableau).append(card)
    face_down = [max(0, len(pile) - 1) for pile in tableau]
    rules = Rules(rng.choice([1, 2, 3, 5]), rng.choice([None, 1, 1, 2]), **house_rules)
    return Case(Position(tableau, face_down, talon, [], heights), rules)


def with_challenge(case, seed):
    """A named card, some of a rank, some of a few cards, or so many of any."""
    rng, cards = random.Random(seed), pack(case.start.ranks, case.start.suits)
    rank = rng.choice(cards).rank
    some = rng.sample(cards, rng.randint(1, min(6, len(cards))))
    cards = rng.choice([some[:1], [card for card in cards if card.rank == rank], some, cards])
    return Case(case.start, replace(case.rules, challenge=Challenge(cards, rng.randint(1, len(cards)))))


def run(search, case, mode="minimal", *, goal=None, off=0, max_states=0, memory_limit=0, threads=1):
    """Run either engine's `Search` to its end."""
    goal = goal or goal_of(case.rules, case.start.ranks, case.start.suits)
    search.begin(case.encoded(), goal, ALL_MODES[mode], max_states, memory_limit, threads, off)
    while not search.advance(0.05):
        pass
    return answer_of(search)


def answer_of(search):
    status, length, *rest = search.best()
    return Answer(STATUS_NAMES[status], None if length < 0 else length, *rest)


def unpruned(case):
    """The length of the shortest win, or None if there is no win."""
    answer = run(general.Search(), case, off=-1)
    assert answer.status in ("minimal", "impossible"), answer
    return answer.length


def check_line(case, answer):
    """The line is legal, and it wins in the stated length exactly when the answer says so."""
    moves, end = replay_line(case.start, case.rules, answer.line)
    won = is_won(end, case.rules)
    assert (line_length(moves) if won else None) == answer.length, (case, answer)
    assert won == (answer.status in ("solved", "minimal")), (case, answer)


def check_answer(case, mode, answer, shortest, replay=True):
    """The answer of a search with no limits agrees with `shortest`, from `unpruned`."""
    if replay:
        check_line(case, answer)
    context = case, mode, answer, shortest
    if shortest is None:
        assert (answer.status, answer.lower_bound) == ("impossible", 0), context
    elif mode == "minimal" or answer.status == "minimal":
        assert (answer.status, answer.length, answer.lower_bound) == ("minimal", shortest, shortest), context
    else:
        assert answer.status == "solved" and answer.lower_bound <= shortest <= answer.length, context


class Best(NamedTuple):
    home: int
    length: int


def replayed_score(case, line):
    moves, end = replay_line(case.start, case.rules, line)
    return Best(sum(end.foundations), line_length(moves))


def unpruned_score(case, max_states=0):
    """The most cards home and the fewest moves to them, as that search goes in order of cost."""
    answer = run(general.Search(), case, off=-1, max_states=max_states)
    return None if answer.stop else replayed_score(case, answer.line)


def check_score(case, answer, home, replay=True):
    assert (answer.cards, answer.upper_bound) == (home, home), (case, answer, home)
    assert not replay or replayed_score(case, answer.line).home == home, (case, answer, home)


def best_score_goal(case, home):
    return Goal(bytes(range(case.start.ranks * case.start.suits)), home, is_best_score=True)


def fewest_moves(case, home, off=0, engine=general.Search):
    """To a best score of so many cards. A goal has at least one."""
    goal = best_score_goal(case, home)
    return run(engine(), case, goal=goal, off=off) if home else Answer("minimal", 0, 0, 0, 0, 0, 0, b"")


def _trap(cards, piles, draw, passes, length):
    return Case(Deal.from_cards(cards, piles), Rules(draw, passes)), length


# Each pack exposes one tempting mistake.
TRAPS = {
    "forcing a safe talon card that is not on top of the waste": _trap("2C 3C 4C AC", 1, 1, None, 8),
    "never drawing past a safe card at draw 3": _trap("3C 3D 2D AD AC 2C", 1, 3, None, 10),
    "rounding up the draws between two wastes": _trap("AC 3C 5C 4C 2C", 1, 2, None, 10),
    "no king from a foundation into a new space": _trap(
        "2D 3C AS AC 4H AD 4S 2S 3S 4C 2C 2H 3H 3D 4D AH", 2, 5, 3, 27
    ),
    "never returning to lower progress": _trap("2D 3D 4D AC 3C 2C 4C AD", 2, 4, None, 16),
    "dominance that ignores arrangements": _trap(
        "AD 2C 2S 3C 5D 3S 3D 2D AC 5S 4C 5C 4S AS 4D", 4, 2, None, 21
    ),
    "dominance that ignores passes": _trap(
        "7C 2C 5S 5C 7D AD 3C 6C AC AS 7S 4D 6D 3D 2D 4C 2S 6S 8S 4S 3S 8C 5D 8D", 2, 3, 3, 52
    ),
    "a safe rule without the twin's suit": _trap(
        "AH 3C 4D 2H 2S 2C 4S AS 4H 3S 3D 2D 3H AD 4C AC", 3, 5, 1, 22
    ),
    "taking a full waste and an empty one for one state": (
        Case(
            Position(
                [["5C"], ["6D", "5D", "4D"], []],
                [0, 2, 0],
                ["7C"],
                ["2D", "7D", "6C", "7S", "3D"],
                [4, 1, 6, 7],
            ),
            Rules(3),
        ),
        14,
    ),
    "recovering a sweep's line with fewer moves to spare than it had": (
        Case(
            Position(
                [["6H"], ["6S", "6D", "6C", "3D", "4D", "AD", "3H", "4C"]],
                [0, 7],
                ["5H", "4H", "5C", "5D", "2D"],
                [],
                [3, 0, 5, 2],
            ),
            Rules(deck_in_hand=True),
        ),
        16,
    ),
    "lost at draw 1 in one pass, so lost at draw 3 in three": _trap("AC 6C 4C 3C 5C 7C 2C", 1, 3, 3, 12),
}
