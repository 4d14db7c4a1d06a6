"""How many losses get a set of cards, how large and how soon; and whether the checker refuses false sets."""

import argparse
import random
import time
from statistics import median, quantiles

from klondike import Deal, Reason, explain, solve


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deals", type=int, default=5000)
    parser.add_argument("--seed", type=int, default=12)
    parser.add_argument("--draw", type=int, default=1)
    parser.add_argument("--false-sets", type=int, default=1000, help="on deals that can be won at draw 1")
    args = parser.parse_args()
    sizes, milliseconds, winnable = [], [], []
    for index in range(args.deals):
        deal = Deal.shuffled(args.seed, index=index)
        if solve(deal, draw=args.draw, mode="any").winnable:
            winnable.append(deal.position)
            continue
        began = time.process_time()
        reason = explain(deal, draw=args.draw)
        milliseconds.append(1000 * (time.process_time() - began))
        assert reason is not None
        if reason.cards:
            sizes.append(len(reason.cards))
    print(f"{len(sizes)} of {len(milliseconds)} losses have a set ({len(sizes) / len(milliseconds):.1%})")
    for name, values in ("cards", sizes), ("milliseconds", milliseconds):
        print(f"{name}: median {median(values):.1f}, nine in ten within {quantiles(values, n=10)[-1]:.1f}")

    rng, accepted = random.Random(args.seed), 0
    for _ in range(args.false_sets):
        position = rng.choice(winnable)
        cards = [card for pile in (*position.tableau, position.stock) for card in pile if card]
        accepted += Reason(tuple(rng.sample(cards, rng.randint(1, 26))), "", position).holds()
    print(f"{accepted} of {args.false_sets} sets accepted on deals that can be won")
    raise SystemExit(accepted > 0)


if __name__ == "__main__":
    main()
