"""How soon the board shows a move: from the key to the next frame drawn, over a whole game, with analysis on.

PYTHONPATH=tests python benchmarks/board.py
"""

from statistics import median

from playwright.sync_api import sync_playwright
from serving import CHROMIUM, OFFLINE, served

from klondike import Deal, solve

REDO_ALL = """async (moves) => {
  const board = document.querySelector(".klondike"), times = [];
  const press = (key) => new Promise((resolve) => {
    const watch = new MutationObserver(() => {
      if (board.ariaBusy) return;
      watch.disconnect();
      requestAnimationFrame(() => setTimeout(resolve));
    });
    watch.observe(board, { attributeFilter: ["aria-busy"] });
    board.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
  });
  await press("Home");
  while (times.length < moves) {
    await new Promise((resolve) => setTimeout(resolve, 200));
    const began = performance.now();
    await press("ArrowRight");
    times.push(performance.now() - began);
  }
  return times;
}"""

if __name__ == "__main__":
    win = solve(Deal.numbered(37547), draw=3, mode="any")
    with (
        served("--game=37547", "--draw=3", f"--after={win.compact()}") as (_, address),
        sync_playwright() as driver,
    ):
        page = driver.chromium.launch(executable_path=CHROMIUM, args=OFFLINE).new_page()
        page.goto(address)
        page.wait_for_selector(".card:not(.buried)")
        times = sorted(page.evaluate(REDO_ALL, len(win.moves)))
    print(
        f"{len(times)} moves: median {median(times):.0f} ms, 95% within {times[len(times) * 19 // 20]:.0f} ms"
    )
