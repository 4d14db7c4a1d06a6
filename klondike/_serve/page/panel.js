// The status beside the table, and the solver's line. What would name a hidden card waits for a peek.

import { button, counted, fill, html } from "./dom.js";
import { lengthOf, moveLabel, MoveList, startsWith, withCards } from "./moves.js";

export class Panel {
  status = html("section", { class: "status" });
  solution = html("section", { class: "solution" });
  #words = html("div", { role: "status" });

  constructor(board) {
    this.board = board;
    this.list = new MoveList("The solver's line", (line) => board.goTo(line));
    this.switch = html("input", {
      type: "checkbox",
      checked: true,
      onchange: () => board.toggle("analysis"),
    });
    fill(this.status, html("label", { class: "switch", title: "A" }, "Analysis", this.switch), this.#words);
  }

  render(view, { status, solution, mistake, isBusy }, { isOn, isOpen }) {
    const { board } = this, { art, history } = view;
    const { verdict, headline, note, reason, score } = isOn || view.won
      ? status
      : { verdict: "open", headline: "You are on your own" };
    const peek = (label) => button(label, () => board.toggle("peek"), { class: "link" });
    const isAfter = isOn && mistake && startsWith(history, mistake.line);
    this.switch.checked = isOn;
    this.status.dataset.verdict = verdict;
    this.status.ariaBusy = isBusy;
    fill(
      this.#words,
      html("h2", {}, headline),
      note && html("p", {}, note),
      isAfter && html(
        "p",
        {},
        [`Move ${lengthOf(mistake.line)}, `, moveLabel(art, mistake.line.at(-1)), ", threw the win away. "],
        ["Better was ", !mistake.better.card && "to ", moveLabel(art, mistake.better), ". "],
        button("Go back to it", () => board.goTo(mistake.line.slice(0, -1)), { class: "link" }),
      ),
      score && html("p", {}, score),
      reason &&
        html("p", { class: "reason" }, isOpen ? withCards(art, reason.text) : peek("Peek to see why")),
      isOn && view.unknown.length > 1 && !view.awaiting.length && view.remembers && !board.guide.isOn &&
        html("p", {}, button("Can you undo? Be led to a win", () => board.toggleGuide(), { class: "link" })),
      verdict === "winnable" && solution && !isOpen && html("p", {}, peek("Peek to see how")),
    );

    this.solution.hidden = !(isOn && isOpen && solution && solution.line.length > history.length) ||
      board.guide.isOn;
    if (this.solution.hidden) return;
    const left = counted(lengthOf(solution.line.slice(history.length)), "move");
    const play = board.isPlayingOut
      ? button("Pause", () => board.pause())
      : button("Play it out", () => board.playOut(solution.line), { class: "main" });
    const title = html("h2", {}, solution.wins ? "The solver's line" : `The best score, in ${left}`);
    fill(this.solution, html("div", { class: "row" }, title, play), this.list.element);
    this.list.show(art, solution.line, history.length, { first: solution.first });
  }
}
