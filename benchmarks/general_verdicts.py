"""How many deals of large shapes the general engine leaves unknown, within a limit on states."""

import argparse
import time

from klondike import Deal, solve

SHAPES = [{"ranks": 14}, {"ranks": 20}, {"piles": 10, "suits": 6}]
RULES = {
    "hand": {"deck_in_hand": True},
    "draw3": {"draw": 3},
    "vegas1": {"draw": 1, "passes": 1},
    "vegas3": {"draw": 3, "passes": 3},
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deals", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=11)
    parser.add_argument("--max-states", type=int, default=300_000)
    parser.add_argument("--rules", nargs="+", choices=RULES, default=["hand", "draw3"])
    args = parser.parse_args()
    for name in args.rules:
        for shape in SHAPES:
            began = time.process_time()
            deals = (Deal.shuffled(args.seed, index=index, **shape) for index in range(args.deals))
            results = [solve(deal, mode="any", max_states=args.max_states, **RULES[name]) for deal in deals]
            won, lost, unknown = (
                sum(r.winnable is verdict for r in results) for verdict in (True, False, None)
            )
            print(
                f"{name}, {shape}: {won} won, {lost} lost, {unknown} unknown ({unknown / args.deals:.2%}), "
                f"{1000 * (time.process_time() - began) / args.deals:.1f} ms a deal",
                flush=True,
            )


if __name__ == "__main__":
    main()
