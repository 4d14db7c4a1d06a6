"""The search that prunes nothing against the plain game, and the general engine against that search."""

import struct
from collections import deque

import pytest
from cases import (
    MODES,
    TRAPS,
    Case,
    answer_of,
    check_answer,
    check_line,
    random_cases,
    run,
    unpruned,
)

from klondike import Deal, Rules
from klondike._core.general import face as general
from klondike._model.mechanics import after, legal_moves
from klondike._solve.encoding import opening_header

SWITCHES = list(general.SWITCHES.values())
RELAXED_GAMES_FIRST = general.SWITCHES["head_start"]
HARD = Case(Deal.shuffled(1, piles=12, ranks=16, suits=8), Rules(3))


def leaves(position, rules, depth):
    moves = legal_moves(position, rules)
    return len(moves) if depth == 1 else sum(leaves(after(position, m), rules, depth - 1) for m in moves)


def shortest_by_the_plain_game(case):
    queue, seen = deque([(case.game().position, 0)]), set()
    while queue:
        position, length = queue.popleft()
        if case.rules.passes is None:
            position = position._replace(passes_used=0)
        if min(position.foundations) == position.ranks:
            return length
        if position not in seen:
            seen.add(position)
            for move in legal_moves(position, case.rules):
                if move.kind == "recycle":
                    queue.appendleft((after(position, move), length))
                else:
                    queue.append((after(position, move), length + 1))
    return None


def test_the_plain_board_has_the_moves_of_the_plain_game():
    for case in [*random_cases(150), *random_cases(60, max_cards=128)]:
        position = case.game().position
        # The core counts passes that can never run out as unlimited, which shows only after several turns.
        depth = 3 if case.rules.passes is None or len(position.stock + position.waste) > 3 else 1
        assert general.count_leaves(case.encoded(), depth) == leaves(position, case.rules, depth), case


def test_the_unpruned_search_agrees_with_the_plain_game():
    for case in random_cases(150, max_cards=8):
        assert unpruned(case) == shortest_by_the_plain_game(case), case


@pytest.mark.parametrize("off", [0, -1, *SWITCHES])
def test_traps(off):
    for case, length in TRAPS.values():
        for mode in MODES:
            check_answer(case, mode, run(general.Search(), case, mode, off=off), length)


def test_every_mode_and_switch_agrees_with_the_unpruned_search():
    search = general.Search()
    lengths = []
    for number, case in enumerate(random_cases(500, max_cards=15)):
        lengths.append(unpruned(case))
        for mode in MODES:
            for off in (0, RELAXED_GAMES_FIRST, SWITCHES[number % len(SWITCHES)]):
                check_answer(case, mode, run(search, case, mode, off=off), lengths[-1])
    assert 50 < lengths.count(None) < 450


def test_limits_leave_a_true_answer_on_every_shape():
    search = general.Search()
    for case in random_cases(40, max_cards=128):
        answer = run(search, case, max_states=3000)
        check_line(case, answer)
        assert answer.states <= 3000
        assert (answer.stop == 1) == (answer.status in ("unknown", "solved"))


def test_the_byte_budget_stops_the_search():
    for limit in (1, 300_000):
        answer = run(general.Search(), HARD, memory_limit=limit)
        check_line(HARD, answer)
        assert answer.stop == 2 and answer.status in ("unknown", "solved")
        assert answer.states * 64 <= limit


def test_the_longest_lines_do_not_overflow():
    wide = Case(Deal.shuffled(0, piles=1, ranks=16, suits=8), Rules())
    answer = run(general.Search(), wide, "any")
    check_line(wide, answer)
    assert answer.length > 1000


def test_slices_do_not_change_the_search():
    whole = run(general.Search(), HARD, max_states=20_000)
    search = general.Search()
    search.begin(HARD.encoded(), 0, 20_000, 0, 1, 0)
    while not search.advance(0):
        search.best()
    assert answer_of(search) == whole
    search.release()
    assert answer_of(search) == whole


def test_a_batch_resumes_and_gives_the_answers_of_single_searches():
    deals = [Deal.shuffled(3, index=i, piles=5, ranks=6, suits=5) for i in range(30)]
    packs = b"".join(deal._cards for deal in deals)
    answers, lines, row = bytearray(30 * 5 * 8), [], 0
    search, header = general.Search(), opening_header(5, 6, 5, Rules(3))
    while row < 30:
        row = search.solve_batch(header, packs, MODES["fast"], 2000, 0, answers, lines, row, 0)
    for deal, numbers, line in zip(deals, struct.iter_unpack("5q", answers), lines, strict=True):
        run(search, Case(deal, Rules(3)), "fast", max_states=2000)
        assert search.best() == (*numbers, line)
