"""The players' win rates and thinking times, as the tables of docs/players.md.

python benchmarks/players.py [PART ...] [--games N] [--samples N] [--seed N]

`fair` and `limited` also hold the hints' chances against the games' ends, and print the `edge` and `slope`
that would fit them best. To refit those in klondike/_players/styles.py, use another seed than the default.
"""

import argparse
from collections.abc import Sequence
from statistics import mean, stdev
from time import process_time
from typing import Any

import numpy as np

import klondike
from klondike import Deal, FairPlayer, Game, Move, Odds, Position, Rules, TreePlayer
from klondike._model.moves import line_length
from klondike._players.advisor import DEFAULT_SAMPLES, Advisor
from klondike._players.sketch import sketch_of
from klondike._players.styles import STYLES, kind_of

SEED = 2009  # Nothing was tuned on this seed's deals.
DEPTHS = range(1, 6)
IN_HAND: dict[str, Any] = {"deck_in_hand": True}
DRAW_3: dict[str, Any] = {"draw": 3}
VEGAS = Rules(3, 3), Rules(1, 1)


class NaiveTreePlayer(TreePlayer):
    _naive = True


class Forecaster:
    """Plays as `player`, and at every tenth move notes the chance that a hint would give."""

    def __init__(self, player: FairPlayer) -> None:
        self._player, self._moves = player, 0
        self.chances: list[float] = []

    def choose(self, position: Position, moves: Sequence[Move]) -> Move | None:
        move, player = self._player.choose(position, moves), self._player
        self._moves += 1
        if self._moves % 10 == 1 and len(position.unknown_cards) > 4:
            advisor = Advisor(position, DEFAULT_SAMPLES, player.seed, player._worths)
            self.chances.append(advisor.chance(sketch_of(position), False))
        return move


def print_odds(name: str, odds: Odds, started: float) -> None:
    low, high = odds.interval
    each = 1000 * (process_time() - started) / odds.games
    print(f"{name:<48} {odds.wins / odds.games:7.2%}  ({low:.1%} to {high:.1%})  {each:7.1f} ms", flush=True)


def report(name: str, args: argparse.Namespace, **options: Any) -> None:
    started = process_time()
    print_odds(name, klondike.odds(args.games, seed=args.seed, workers=1, **options), started)


def deals(args: argparse.Namespace) -> list[Deal]:
    return [Deal.shuffled(args.seed, index=index) for index in range(args.games)]


def report_with_chances(args: argparse.Namespace, rules: Rules) -> None:
    started, player, wins = process_time(), FairPlayer(args.samples), 0
    forecasts: list[tuple[float, bool]] = []
    for deal in deals(args):
        forecaster = Forecaster(player)
        won = klondike.play(deal, forecaster, **rules.to_dict()).won
        forecasts += [(chance, won) for chance in forecaster.chances]
        wins += won
    odds = Odds(wins, args.games - wins, 0, rules, 7, 13, 4, args.seed, repr(player), False, None)
    print_odds(f"{player}, {rules}", odds, started)

    chances, ends = np.array(forecasts).T
    for fifth in range(5):
        if (chosen := np.minimum(chances * 5, 4).astype(int) == fifth).any():
            print(f"  said {chances[chosen].mean():4.0%}, won {ends[chosen].mean():4.0%} of {chosen.sum()}")
    chances = chances.clip(1e-3, 1 - 1e-3)
    terms, fit = np.column_stack([np.ones_like(chances), np.log(chances / (1 - chances))]), np.zeros(2)
    for _ in range(25):  # Logistic regression, by Newton's method.
        fitted = 1 / (1 + np.exp(-terms @ fit))
        fit += np.linalg.solve(terms.T * (fitted * (1 - fitted)) @ terms, terms.T @ (ends - fitted))
    style = STYLES[kind_of(rules)]
    print(f"  best fit: edge {np.exp(fit[0]) * style.edge ** fit[1]:.2f}, slope {style.slope * fit[1]:.2f}")


def tree(args: argparse.Namespace) -> None:
    for peek in (False, True):
        for depth in DEPTHS:
            name = f"tree, in hand, depth {depth}, {peek=}"
            report(name, args, player=TreePlayer(depth), peek=peek, **IN_HAND)
    report("tree, draw 3, depth 5", args, player=TreePlayer(5), **DRAW_3)


def naive(args: argparse.Namespace) -> None:
    for depth in DEPTHS:
        report(f"naive tree, in hand, depth {depth}", args, player=NaiveTreePlayer(depth), **IN_HAND)


def fair(args: argparse.Namespace) -> None:
    for draw in args.draw:
        report_with_chances(args, Rules(draw))


def limited(args: argparse.Namespace) -> None:
    for rules in VEGAS:
        if rules.draw in args.draw:
            report_with_chances(args, rules)


def vegas(args: argparse.Namespace) -> None:
    player = FairPlayer(args.samples, goal="score")
    for rules in VEGAS:
        if rules.draw in args.draw:
            started = process_time()
            records = (klondike.play(deal, player, **rules.to_dict()) for deal in deals(args))
            dollars = [5 * sum(record.position.foundations) - 52 for record in records]
            margin, each = 1.96 * stdev(dollars) / args.games**0.5, (process_time() - started) / args.games
            print(
                f"{player}, {rules}: ${mean(dollars):+.2f} ± {margin:.2f}, {1000 * each:.0f} ms", flush=True
            )


def hints(args: argparse.Namespace) -> None:
    """The length of a win by peeking hints, over that of the shortest."""
    for draw in args.draw:
        ratios = []
        for deal in deals(args):
            game = Game(deal, draw=draw)
            if shortest := klondike.solve(game).length:
                while not game.is_won:
                    game.push(klondike.hint(game, peek=True)[0].move)
                ratios.append(line_length(game.history) / shortest)
        print(
            f"peeking hints, draw {draw}, {len(ratios)} wins: {mean(ratios):.3f}, {max(ratios):.3f} at most"
        )


def ceiling(args: argparse.Namespace) -> None:
    report("solver, in hand", args, **IN_HAND)
    report("solver, draw 3", args, **DRAW_3)


def main() -> None:
    parts = {part.__name__: part for part in (tree, naive, fair, limited, vegas, hints, ceiling)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(parts)} (default all)")
    parser.add_argument("--games", type=int, default=2000)
    parser.add_argument("--samples", type=int, default=DEFAULT_SAMPLES, help="the fair player's")
    parser.add_argument("--draw", type=int, nargs="+", default=[3, 1], help="for the fair player and hints")
    parser.add_argument("--seed", type=int, default=SEED)
    args = parser.parse_args()
    if unknown := set(args.parts) - set(parts):
        parser.error(f"there is no part {unknown.pop()!r}")
    for name in args.parts or parts:
        parts[name](args)


if __name__ == "__main__":
    main()
