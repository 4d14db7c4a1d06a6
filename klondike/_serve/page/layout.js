// The board's buttons, and where its parts go.

import { button, html } from "./dom.js";
import { command } from "./keys.js";

export function layOut(board) {
  const press = (label, key, title = key.toUpperCase()) =>
    button(label, () => command(board, key), { title });
  const buttons = {
    undo: press("Undo", "ArrowLeft", "←"),
    redo: press("Redo", "ArrowRight", "→"),
    hint: press("Hint", "h"),
    lead: press("Lead me to a win", "l"),
    peek: press("Peek", "p"),
    correct: button("Correct a card", () => {
      board.question.isCorrecting = !board.question.isCorrecting;
      board.render();
    }),
  };
  const starts = board.choices &&
    [press("New game", "n"), button("Enter my board", () => board.askForGame("hand"))];
  const menu = html("nav", { class: "row" }, starts, press("Save", "s"), press("Keys", "?"));
  const caption = html("p", { class: "caption" });
  const tools = html("nav", { class: "row" }, Object.values(buttons));
  const message = html("p", { class: "message", role: "alert" });
  const history = html("section", { class: "history" }, html("h2", {}, "Moves"), board.list.element);
  const side = html("aside");
  const element = html(
    "div",
    { class: "klondike", tabindex: -1 },
    html("header", {}, html("h1", {}, "Klondike"), caption, menu),
    html("main", {}, html("div", { class: "felt" }, tools, board.table.element, message), side),
  );
  return { buttons, caption, tools, message, history, side, element };
}
