"""The most cards home, and the fewest moves to them, against the search that prunes nothing."""

import json
import os
import pickle
import random
import threading
from functools import cache

import pytest
from cases import (
    SCORE_METHODS,
    check_score,
    fewest_moves,
    lopsided_case,
    random_cases,
    replayed_score,
    run,
    unpruned_score,
)
from fuzz.breeding import PROOFS, ScoreBreeder

from klondike import Deal, FairPlayer, Game, OptionError, best_score, odds, play, solve
from klondike._cli import main
from klondike._core import TunedSearch, engine_for, tuned_engine
from klondike._core.general import face as general

PACKS = int(os.environ.get("KLONDIKE_PACKS", "1200"))
VEGAS = {"draw": 3, "passes": 3}
LOST = Deal.shuffled(5, index=22)  # Under those rules.


@cache
def known():
    """Small cases with their best scores. Most can be won, and few of those are kept."""
    cases = [*random_cases(PACKS, max_cards=18), *map(lopsided_case, range(PACKS // 2))]
    lost = [c for i, c in enumerate(cases) if i % 20 == 0 or run(general.Search(), c, "any").length is None]
    return [(case, best) for case in lost if (best := unpruned_score(case, 20_000))]


def served_by(engine):
    for case, best in known():
        if engine in (general.Search, engine_for(case.start.piles, case.start.ranks, case.start.suits)):
            yield case, best


@pytest.mark.long
def test_the_cases_are_of_every_kind():
    short = [case for case, best in known() if 0 < best.home < case.start.ranks * case.start.suits]
    kinds = {(type(start), r.deck_in_hand, r.draw > 1, r.passes is None, r.worry_back) for start, r in short}
    assert len(short) > 200 and len(kinds) >= 18


@pytest.mark.parametrize("method", SCORE_METHODS)
def test_each_method_finds_the_unpruned_score(method):
    engine, mode, off = SCORE_METHODS[method]
    search = engine()
    for case, best in served_by(engine):
        check_score(case, run(search, case, mode, off=off), best.home)


@pytest.mark.parametrize("module", [tuned_engine, general], ids=["tuned", "general"])
def test_any_switches_find_the_unpruned_score(module):
    rng, search = random.Random(0), module.Search()
    for case, best in served_by(module.Search):
        off = sum(switch for switch in module.SWITCHES.values() if rng.random() < 0.3)
        check_score(case, run(search, case, "score", off=off), best.home)


@pytest.mark.parametrize(("off", "engine"), PROOFS, ids=["general", "tuned"])
def test_the_proof_alone_finds_the_fewest_moves(off, engine):
    for case, best in served_by(engine):
        answer = fewest_moves(case, best.home, off, engine)
        assert (answer.status, answer.length) == ("minimal", best.length), case
        assert replayed_score(case, answer.line) == best, case


def test_best_score_agrees_with_the_unpruned_search():
    for case, best in known():
        score = best_score(case.start, shortest=True, **case.rules.to_dict())
        assert (score.cards_home, score.length) == best, case
        assert score.proved and score.is_shortest and score.stopped_by is None, case


@pytest.mark.parametrize("engine", [TunedSearch, general.Search], ids=["tuned", "general"])
def test_a_search_that_stops_has_a_true_line_and_bound(engine):
    rng, search = random.Random(0), engine()
    for case, best in served_by(engine):
        limit = rng.choice([{"max_states": rng.randint(1, 12)}, {"memory_limit": rng.randint(1, 4000)}])
        answer = run(search, case, "score", **limit)
        assert replayed_score(case, answer.line).home == answer.cards <= best.home <= answer.upper_bound, case


def test_bred_positions():
    breeder = ScoreBreeder(0)
    for _ in range(PACKS):
        breeder.check(breeder.next_case())
    assert len(breeder.traits) > 100


def test_the_engines_agree_on_larger_packs():
    for index in range(60):
        deal = Deal.shuffled(1, index=index, piles=5, ranks=8)
        case = next(random_cases(1, first=index))._replace(start=deal)
        check_score(case, run(TunedSearch(), case, "score"), run(general.Search(), case, "score").cards)


def test_a_vegas_deal():
    score = best_score(LOST, **VEGAS)
    assert (score.cards_home, score.upper_bound, score.proved, score.vegas) == (12, 12, True, 8)
    game = Game(LOST, **VEGAS)
    for move in score.moves:
        game.push(move)
    assert sum(game.position.foundations) == 12
    rest = best_score(game)
    assert (rest.cards_home, rest.moves, rest.is_shortest) == (12, (), True)
    assert str(rest) == "12 cards home, the most possible, with no move."


@pytest.mark.long
def test_hundreds_of_targets_are_ruled_out_together():
    """No probe of a single card ends soon here, and to sweep each target would take 40 million states."""
    score = best_score(Deal.shuffled(5, index=137), shortest=True, max_states=3_000_000)
    assert (score.cards_home, score.length, score.is_shortest) == (17, 91, True)


def test_the_fewest_moves_on_a_full_deal():
    score = best_score(Deal.numbered(2095819838, "greenfelt"), shortest=True)
    assert (score.cards_home, score.length, score.is_shortest) == (10, 47, True)


def test_a_win_has_the_length_that_solve_finds():
    deal = Deal.shuffled(1, piles=5, ranks=8)
    score = best_score(deal, shortest=True)
    assert (score.cards_home, score.length, score.vegas) == (32, solve(deal).length, 128)


def test_a_score_is_a_record():
    score = best_score(LOST, shortest=True, **VEGAS)
    assert str(score) == f"12 cards home, the most possible, in {score.length} moves, the fewest possible."
    assert pickle.loads(pickle.dumps(score)) == score != best_score(LOST, **VEGAS)
    assert json.loads(json.dumps(score.to_dict()))["moves"] == score.compact()
    with pytest.raises(AttributeError):
        score.cards_home = 52


def test_each_limit_is_named():
    cancel = threading.Event()
    cancel.set()
    limits = {"states": {"max_states": 3}, "time": {"time_limit": 0}, "memory": {"memory_limit": 1}}
    for name, limit in {**limits, "cancel": {"cancel": cancel}}.items():
        score = best_score(LOST, shortest=True, **VEGAS, **limit)
        assert score.stopped_by == name and score.cards_home < 12 <= score.upper_bound
        assert f"no line gets more than {score.upper_bound}. Stopped by" in str(score)


def test_the_limit_on_states_covers_the_shortening_too():
    needed = best_score(LOST, **VEGAS).states
    for limit in (needed + 1, needed + 50, best_score(LOST, shortest=True, **VEGAS).states - 50):
        score = best_score(LOST, shortest=True, max_states=limit, **VEGAS)
        assert (score.proved, score.is_shortest, score.stopped_by) == (True, False, "states")
        assert score.states <= limit


@pytest.mark.parametrize("option", [{"shortest": "no"}, {"max_states": 0}, {"time_limit": -1}, {"cancel": 1}])
def test_a_bad_option_is_named(option):
    with pytest.raises(OptionError, match=next(iter(option))):
        best_score(LOST, **option)


@pytest.mark.parametrize("shape", [{"piles": 5, "ranks": 6}, {"piles": 4, "ranks": 4, "suits": 5}])
def test_odds_average_the_best_scores(shape):
    study = odds(60, score=True, keep=True, workers=1, passes=1, draw=2, **shape)
    scores = [best_score(Deal.shuffled(0, index=i, **shape), passes=1, draw=2) for i in range(60)]
    homes, pack = [score.cards_home for score in scores], study.ranks * study.suits
    assert list(study.columns["cards_home"]) == list(study.columns["upper_bound"]) == homes
    assert list(study.columns["length"]) == [s.length if s.cards_home == pack else -1 for s in scores]
    assert study.home_interval[0] < study.mean_home == sum(homes) / 60 < study.home_interval[1]
    plain = odds(60, workers=1, passes=1, draw=2, **shape)
    assert 0 < study.wins == plain.wins < 60 and study.losses == plain.losses
    assert plain.mean_home is plain.home_interval is None and "mean_home" not in plain.to_dict()
    assert (
        odds(60, score=True, workers=2, passes=1, draw=2, **shape)
        == study
        == pickle.loads(pickle.dumps(study))
    )


def test_the_interval_covers_the_mean_of_a_far_larger_study():
    game = {"piles": 4, "ranks": 5, "passes": 1, "draw": 3, "score": True, "workers": 1}
    truth = odds(3000, **game).mean_home
    intervals = [odds(40, seed=seed, **game).home_interval for seed in range(1, 101)]
    assert 88 <= sum(low <= truth <= high for low, high in intervals) < 100
    capped = odds(3000, max_states=3, **game)
    assert capped.unproved and capped.mean_home < truth < capped.home_interval[1]


def test_odds_count_where_a_players_games_ended():
    player, shape = FairPlayer(2, goal="score"), {"piles": 4, "ranks": 5}
    ends = [play(Deal.shuffled(0, index=i, **shape), player, passes=1).position for i in range(8)]
    study = odds(8, score=True, player=player, workers=1, passes=1, **shape)
    assert (study.mean_home, study.unproved) == (sum(sum(end.foundations) for end in ends) / 8, 0)


@pytest.fixture
def command(capsys):
    def command(line, *words):
        status = main([*line.split(), *map(str, words)])
        return status, *capsys.readouterr()

    return command


def test_the_command_prints_the_score_and_its_moves(command):
    status, out, _ = command("score --seed 5 --index 22 --draw 3 --passes 3 --shortest")
    assert status == 0 and "1. Draw" in out
    assert out.startswith(
        "12 cards home, the most possible, in 35 moves, the fewest possible. Vegas score: +8."
    )
    assert command("score --seed 5 --index 22 --draw 3 --passes 3 --max-states 5")[0] == 3
    assert command("score --seed 5 --max-states 0")[0] == 2


def test_the_command_answers_a_file_in_order_on_two_workers(command, tmp_path):
    deals = [Deal.shuffled(5, index=index) for index in range(20, 26)]
    (tmp_path / "deals").write_text("".join(f"{deal.deck_string()}\n" for deal in deals))
    status, out, _ = command("score --draw 3 --passes 3 --workers 2 --format json", tmp_path / "deals")
    homes = [json.loads(line)["cards_home"] for line in out.splitlines()]
    assert (status, homes) == (0, [best_score(deal, **VEGAS).cards_home for deal in deals])


def test_the_odds_command(command):
    small = "odds --score --games 5 --piles 4 --ranks 5 --passes 1 --workers 1"
    study = odds(5, score=True, piles=4, ranks=5, passes=1)
    assert f"{study.mean_home:.2f} cards home on average" in command(small)[1]
    assert command(small, "--draw", "1,3")[1].splitlines()[2].split()[-4] == f"{study.mean_home:.2f}"
    assert command(small, "--max-states", 1)[0] == 3
    assert (
        "goal='score'"
        in json.loads(command(small, "--player=fair", "--goal=score", "--format=json")[1])["player"]
    )
    assert "--goal goes with --player fair" in command(small, "--goal=score")[2]
