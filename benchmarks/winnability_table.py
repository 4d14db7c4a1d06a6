"""Measure the tables and the chart of docs/winnability.md.

    python benchmarks/winnability_table.py STUDIES [--games N] [--main-games N] [--workers N] [--write]

Each cell is a study file in the folder STUDIES, so the same command resumes or extends the work.
"""

import argparse
import re
import sys
import time
from pathlib import Path

import klondike
from klondike._batch import comparison

DOCS = Path(__file__).parent.parent / "docs"
DRAWS = range(1, 8)

# Per cent won, by worry_back and then by draw. From Charlie Blake and Ian P. Gent, "The Winnability of
# Klondike Solitaire and Many Other Patience Games".
PUBLISHED = {
    True: (90.480, 88.620, 81.945, 69.337, 53.434, 35.854, 23.779),
    False: (90.204, 88.289, 81.524, 68.723, 52.638, 34.982, 22.952),
}
MOST_STATES = 200_000_000
MAIN_GAMES = [{"draw": 1, "worry_back": True}, {"draw": 3, "worry_back": True}]
OTHER_GAMES = {
    "6 piles, stock in hand": {"piles": 6, "deck_in_hand": True},
    "8 piles, stock in hand": {"piles": 8, "deck_in_hand": True},
    "9 piles, stock in hand": {"piles": 9, "deck_in_hand": True},
    "Vegas: draw 3, 3 passes": {"draw": 3, "passes": 3},
    "Vegas: draw 1, 1 pass": {"draw": 1, "passes": 1},
}


def measure(args, **rules):
    name = "-".join(f"{key}={value}" for key, value in rules.items())
    started = time.perf_counter()
    games = args.main_games if rules in MAIN_GAMES else args.games
    path = args.studies / f"{name}.jsonl"
    games = max(games, klondike.load_study(path).games if path.exists() else 0)
    study = klondike.odds(games, workers=args.workers, max_states=MOST_STATES, out=path, **rules)
    print(f"{name}: {study} ({time.perf_counter() - started:.0f} s)", file=sys.stderr)
    return study


def markdown(headings, rows):
    return "\n".join(f"| {' | '.join(row)} |" for row in [headings, ["---"] * len(headings), *rows])


def figures(study):
    low, high = study.interval
    interval = f"{100 * low:.2f} to {100 * high:.2f}"
    return [f"{100 * study.estimate:.2f}", interval, f"{study.games:,}", str(study.unknown)]


def published_for(study):
    return PUBLISHED[study.rules.worry_back][study.rules.draw - 1]


def tables(compared, others):
    ours = ["% won", "95% interval", "Deals", "Unknown"]
    rows = [
        [str(s.rules.draw), "yes" if s.rules.worry_back else "no", f"{published_for(s):.3f}", *figures(s)]
        for s in compared
    ]
    inside = sum(s.interval[0] <= published_for(s) / 100 <= s.interval[1] for s in compared)
    return "\n\n".join(
        [
            "## Beside the published figures",
            "![The share of winnable deals falls with the number of cards drawn](winnability.svg)",
            markdown(["Draw", "Worrying back", "Blake and Gent", *ours], rows),
            f"The published figure lies inside our interval in {inside} of the {len(compared)} rows.",
            "## Other games",
            markdown(["Game", *ours], [[name, *figures(study)] for name, study in others.items()]),
        ]
    )


def draw_chart(compared, path):
    figure = comparison.new_figure()
    axes = comparison.draw(figure, compared)
    for line, worry_back in zip(axes.containers, PUBLISHED, strict=True):
        label = "Blake and Gent" if worry_back else None
        axes.plot(line[0].get_xdata(), PUBLISHED[worry_back], "kx", markersize=5, zorder=3, label=label)
    axes.legend(frameon=False)
    figure.savefig(path, metadata={"Date": None, "Creator": None})


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("studies", type=Path, help="a folder for the study files, outside the checkout")
    parser.add_argument("--games", type=int, default=100_000)
    parser.add_argument("--main-games", type=int, default=1_000_000, help="at draws 1 and 3, worrying back")
    parser.add_argument("--workers", type=int)
    parser.add_argument("--write", action="store_true", help="put the tables and the chart into docs/")
    args = parser.parse_args()
    args.studies.mkdir(parents=True, exist_ok=True)

    compared = [measure(args, draw=draw, worry_back=worry_back) for worry_back in PUBLISHED for draw in DRAWS]
    text = tables(compared, {name: measure(args, **rules) for name, rules in OTHER_GAMES.items()})
    print(text)
    draw_chart(compared, (DOCS if args.write else args.studies) / "winnability.svg")
    if args.write:
        page = DOCS / "winnability.md"
        between_marks = re.compile(r"(?<=<!-- measured -->\n).*(?=<!-- end -->)", re.DOTALL)
        page.write_text(between_marks.sub(f"\n{text}\n\n", page.read_text()))


if __name__ == "__main__":
    main()
