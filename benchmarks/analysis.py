"""How long a review takes, and how well `difficulty` orders the hard deals.

python benchmarks/analysis.py review --games 200 --draw 3
python benchmarks/analysis.py difficulty --games 300 --draw 3
"""

import argparse
from itertools import count
from random import Random
from statistics import median, quantiles
from time import process_time

from klondike import Deal, FairPlayer, Game, grade, play, review

SEED = 20_261


def careless_game(deal: Deal, draw: int, random: Random) -> Game:
    """Up to 100 moves at random, with no card taken back from a foundation."""
    game = Game(deal, draw=draw)
    while len(game.history) < 100 and (moves := [m for m in game.legal_moves() if m.source != "foundation"]):
        game.push(random.choice(moves))
    return game


def time_reviews(games: int, draw: int) -> None:
    random = Random(SEED)
    every, thrown = [], []
    for index in range(games):
        game = careless_game(Deal.shuffled(SEED, index=index), draw, random)
        began = process_time()
        found = review(game, time_limit=10)
        every.append(1000 * (process_time() - began))
        if found.losing_move is not None:
            thrown.append(every[-1])
    for name, times in (("all", every), ("with a losing move", thrown)):
        slow = quantiles(times, n=10)[-1]
        print(f"{len(times)} games, {name}: median {median(times):.1f} ms, 90% within {slow:.0f} ms")


def order_hard_deals(games: int, draw: int) -> None:
    played = []
    for index in count():
        deal = Deal.shuffled(SEED, index=index)
        found = grade(deal, draw=draw, max_states=1_000_000)
        if found.grade == "hard":
            played.append((found.difficulty, play(deal, FairPlayer(seed=7), draw=draw).won))
        if len(played) == games:
            break
    wins = [won for _, won in sorted(played, key=lambda pair: pair[0])]
    third = games // 3
    easiest, hardest = sum(wins[:third]), sum(wins[-third:])
    print(f"The fair player wins {easiest} of the easiest {third}, and {hardest} of the hardest {third}.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("figure", choices=("review", "difficulty"))
    parser.add_argument("--games", type=int, default=300)
    parser.add_argument("--draw", type=int, default=3)
    args = parser.parse_args()
    (time_reviews if args.figure == "review" else order_hard_deals)(args.games, args.draw)
