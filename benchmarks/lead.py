"""How often `lead` wins, how many moves it takes back, and how long a call takes.

python benchmarks/lead.py [--deals N] [--draw 3 1] [--passes N] [--seed N]
"""

import argparse
from collections import Counter
from statistics import mean, median, quantiles, stdev
from time import process_time

from klondike import Deal, Game, Odds, lead, solve


def follow(game: Game, seconds: list[float]) -> tuple[bool | None, int]:
    """The last verdict, and the moves taken back."""
    taken_back = 0
    while not game.is_won:
        started = process_time()
        stretch = lead(game)
        seconds.append(process_time() - started)
        if not stretch.moves:
            return stretch.winnable, taken_back
        for _ in range(stretch.undo):
            game.pop()
        game.push(stretch.moves)
        taken_back += stretch.undo
    return True, taken_back


def report(deals: int, seed: int, draw: int, passes: int | None) -> None:
    endings: Counter[tuple[bool | None, bool | None]] = Counter()
    undone: dict[bool | None, list[int]] = {True: [], False: [], None: []}
    seconds: list[float] = []
    for index in range(deals):
        game = Game(Deal.shuffled(seed, index=index), remember=True, draw=draw, passes=passes)
        truth = solve(game, mode="any", max_states=20_000_000).winnable
        verdict, taken_back = follow(game, seconds)
        endings[truth, verdict] += 1
        undone[verdict].append(taken_back)
    if endings[True, False]:
        raise SystemExit("a deal that can be won was called lost")
    won, winnable = endings[True, True], endings[True, True] + endings[True, None]
    margin = 1.96 * stdev(undone[True]) / len(undone[True]) ** 0.5
    print(f"{game.rules}, {deals} deals, {sum(seconds):.0f} s")
    low, high = Odds(won, winnable - won, 0, game.rules, 7, 13, 4, seed, "lead", False, None).interval
    print(f"  won {won} of {winnable} winnable ({low:.1%} to {high:.1%})")
    print(f"  taken back a win: mean {mean(undone[True]):.1f} ± {margin:.1f}, median {median(undone[True])}")
    proved, lost = endings[False, False], endings[False, False] + endings[False, None]
    print(f"  proved {proved} of {lost} lost deals lost, taking back {mean(undone[False] or [0]):.0f} a deal")
    middle, slow = 1000 * median(seconds), 1000 * quantiles(seconds, n=100)[-1]
    print(f"  a call: median {middle:.1f} ms, 99th percentile {slow:.0f} ms, longest {max(seconds):.1f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deals", type=int, default=1000)
    parser.add_argument("--draw", type=int, nargs="+", default=[3, 1])
    parser.add_argument("--passes", type=int)
    parser.add_argument("--seed", type=int, default=2009, help="nothing was tuned on the default")
    args = parser.parse_args()
    for draw in args.draw:
        report(args.deals, args.seed, draw, args.passes)


if __name__ == "__main__":
    main()
