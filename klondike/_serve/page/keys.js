// The keyboard.

import { modal } from "./dialogs.js";
import { button, html } from "./dom.js";

const PLACE_KEYS = { 0: 10, w: "waste", f: "foundation" };
const TYPED_IN = "dialog, input:not([type=checkbox])";
const KEYS = [
  ["Click, then click; or drag", "move a card"],
  ["Double-click", "send it home, or else wherever it can go"],
  ["Space", "draw"],
  ["1 to 9, 0, W, F", "a column, the waste, the foundations: first from, then to"],
  ["Tab, Enter, Escape", "go round the cards or places; choose; put down"],
  ["← →, Home, End", "undo and redo; to the start and the end"],
  ["↓", "play the move of the green arrow"],
  ["H, L, P, A", "hint; lead me to a win; peek; analysis on or off"],
  ["N, S", "new game; save"],
  ["7H, 10S, QC", "name a card when the palette asks"],
];

function showKeys(parent) {
  const rows = KEYS.map(([keys, effect]) => [html("dt", {}, keys), html("dd", {}, effect)]);
  const dialog = modal(
    parent,
    html("h2", {}, "How to play"),
    html("dl", {}, rows),
    button("Close", () => dialog.close()),
  );
}

/** Do what a key stands for. Says whether it stands for anything. */
export function command(board, key) {
  const { view, guide, hands } = board;
  const place = /^[1-9]$/.test(key) ? Number(key) : PLACE_KEYS[key];
  const commands = {
    " ": () => board.draw(),
    ArrowLeft: () => board.goTo((history) => history.slice(0, -1)),
    ArrowRight: () => board.goTo((history) => board.line.slice(0, history.length + 1)),
    ArrowDown: () => {
      const [arrow] = board.arrows();
      if (arrow) board.play(arrow[0]);
      else if (guide.hasMoves) guide.step(view);
    },
    Home: () => board.goTo([]),
    End: () => board.goTo(board.line),
    Escape: () => hands.hold(null),
    a: () => board.toggle("analysis"),
    h: () => board.askForHint(),
    l: () => board.toggleGuide(),
    n: () => board.choices && board.askForGame("shuffle"),
    p: () => board.toggle("peek"),
    s: () => board.save(),
    "?": () => showKeys(board.element),
  };
  if (place) hands.choose(place === "waste" && view.rules.deck_in_hand ? "hand" : place);
  else commands[key]?.();
  return Boolean(place || commands[key]);
}

function take(board, { key, ctrlKey, metaKey, shiftKey }) {
  const { setup, question } = board, plain = key.length === 1 ? key.toLowerCase() : key;
  if (ctrlKey || metaKey) {
    const arrow = { z: shiftKey ? "ArrowRight" : "ArrowLeft", y: "ArrowRight" }[plain];
    return !setup && arrow && command(board, arrow);
  }
  if (setup) return setup.key(key);
  return !question.element.hidden && question.palette.type(key) || command(board, plain);
}

/** Give the board the keys that are pressed within `scope`. */
export function listen(board, scope) {
  scope.addEventListener("keydown", (event) => {
    const { target, key } = event;
    const isTheirs = target.closest(TYPED_IN) ||
      (key === "Enter" || key === " ") && target.matches("button, input");
    if (board.view && !isTheirs && !event.altKey && take(board, event)) event.preventDefault();
  });
  // A button that kept the focus after a click would take the space bar, which draws.
  board.element.addEventListener("click", ({ target, detail }) => {
    if (detail && !target.closest(TYPED_IN) && !board.element.querySelector("dialog")) {
      board.element.focus({ preventScroll: true });
    }
  });
}
