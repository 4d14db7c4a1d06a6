// "Lead me to a win": the next stretch to play, from what has been seen alone.

import { button, counted, fill, html } from "./dom.js";
import { MoveList, shared, startsWith } from "./moves.js";

const SECONDS = 20;

export class Guide {
  isOn = false;
  /** The `line` to reach from the start of the game, which parts at index `first` from the game as it was. */
  #plan = null;
  #stop = new AbortController();
  element = html("section", { class: "guide" });

  constructor(board) {
    this.board = board;
    this.list = new MoveList("The moves to play", (line) => board.goTo(line));
  }

  forget() {
    this.#plan = null;
    this.#stop.abort();
  }

  async follow({ game, history, awaiting, won }) {
    const plan = this.#plan;
    const isKept = plan && history.length >= plan.first &&
      (startsWith(plan.from, history) || startsWith(plan.line, history)) && !startsWith(history, plan.line);
    if (this.isOn && isKept) return;
    this.forget();
    if (!this.isOn || won || awaiting.length) return;
    const { signal } = this.#stop = new AbortController();
    try {
      const { undo, steps, winnable } = await this.board.call("lead", { game, time_limit: SECONDS }, signal);
      const first = history.length - undo;
      this.#plan = { line: [...history.slice(0, first), ...steps], first, from: history, winnable };
      this.board.render();
    } catch (error) {
      if (!signal.aborted) this.board.report(error);
    }
  }

  /** The move to play now, unless some must be taken back first. */
  next({ history }) {
    return this.#plan && startsWith(this.#plan.line, history) ? this.#plan.line[history.length] : null;
  }

  /** Take back what the plan takes back, or else play its next move. */
  step({ history }) {
    const kept = shared(history, this.#plan.line);
    this.board.goTo(this.#plan.line.slice(0, kept < history.length ? kept : kept + 1));
  }

  get hasMoves() {
    return Boolean(this.#plan) && this.#plan.line.length > this.#plan.first;
  }

  render(view) {
    const plan = this.#plan, say = (text, ...more) => fill(this.element, html("h2", {}, text), more);
    this.element.hidden = !this.isOn || view.won || view.awaiting.length > 0;
    if (!plan) return say("Looking for the way…");
    if (plan.winnable === false) {
      return say("There is no win", html("p", {}, "Not even from the start, however the unseen cards lie."));
    }
    if (!this.hasMoves) return say("No way on was found in time");
    const kept = shared(view.history, plan.line), undo = view.history.length - kept;
    say(
      undo ? `Take back ${counted(undo, "move")}, then play` : "Play these",
      html(
        "p",
        { class: "faint" },
        plan.winnable ? "There is a sure win." : "They lead to a card that you have not seen.",
      ),
      this.list.element,
      html(
        "div",
        { class: "row" },
        button("Play them all", () => this.board.goTo(plan.line), { class: "main" }),
        button(undo ? "Take them back" : "One move", () => this.step(this.board.view), { title: "↓" }),
      ),
    );
    this.list.show(view.art, plan.line, kept, { first: plan.first });
  }
}
