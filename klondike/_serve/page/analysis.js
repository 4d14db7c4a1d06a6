// What the library can say about the game as it stands. Each new position cancels the searches of the last.

import { counted } from "./dom.js";
import { lengthOf, startsWith } from "./moves.js";

const VERDICT_SECONDS = 30;
const DETAIL_SECONDS = 4;
const SETTLE = 120; // Milliseconds without a move before searching, so that quick play starts no search.
const STALE = 600; // Milliseconds for which the last verdict may stand in for the next, to spare a flicker.

export class Analysis {
  /** `verdict` is "won", "winnable", "lost" or "open". A lost game may gain a `reason`. */
  status = { verdict: "open", headline: "" };
  /** The solver's `line` from the start of the game, taken up at `first`. It `wins`, or gets a `score`. */
  solution = null;
  /** The game up to and including the move that lost it, and a `better` move. */
  mistake = null;
  isBusy = false;
  #stop = new AbortController();
  #staleTimer = null;

  constructor(call, onChange) {
    Object.assign(this, { call, onChange });
  }

  cancel() {
    this.#stop.abort();
    clearTimeout(this.#staleTimer);
    this.isBusy = false;
  }

  /** Drop what is known, as the cards are not the same any more. */
  forget() {
    this.solution = this.mistake = null;
    this.status = { verdict: "open", headline: "Thinking…" };
  }

  async follow(view) {
    this.cancel();
    const { signal } = this.#stop = new AbortController(), { solution } = this, { history } = view;
    const ask = (method, params) => this.call(method, { time_limit: DETAIL_SECONDS, ...params }, signal);
    if (solution && !(startsWith(solution.line, history) && history.length >= solution.first)) {
      this.solution = null;
    }
    if (view.won) return this.#say("won", `You won, in ${counted(lengthOf(history), "move")}!`);
    if (view.awaiting.length) return this.#say("open", "Waiting for a card");
    if (this.solution?.wins) return this.#sayLength(history);
    this.isBusy = true;
    this.#staleTimer = setTimeout(() => this.#say("open", "Thinking…"), STALE);
    try {
      await new Promise((resolve) => setTimeout(resolve, SETTLE));
      await (view.unknown.length > 1 ? this.#estimate(view, ask) : this.#prove(view, ask));
    } catch (error) {
      if (!signal.aborted) this.#say("open", error.message);
    }
    if (signal.aborted) return;
    this.isBusy = false;
    this.onChange();
  }

  #say(verdict, headline, note) {
    this.status = {};
    this.#add({ verdict, headline, note });
  }

  #add(details) {
    clearTimeout(this.#staleTimer);
    Object.assign(this.status, details);
    this.onChange();
  }

  #sayLength(history) {
    const { line, isShortest } = this.solution, left = counted(lengthOf(line.slice(history.length)), "move");
    this.#say(
      "winnable",
      `Can be won in ${left}`,
      isShortest ? "The fewest possible." : "There may be a shorter way.",
    );
  }

  async #estimate({ game, unknown }, ask) {
    const [best] = await ask("hint", { what: game });
    if (!best) this.#say("lost", "No meaningful move is left", "The game is lost, unless you undo.");
    else if (best.winnable === false) {
      this.#say("lost", "Cannot be won from here", "However the unknown cards lie.");
    } else if (best.winnable) this.#say("winnable", "Can be won", "However the unknown cards lie.");
    else if (best.chance === null) this.#say("open", "Too hard to tell");
    else {
      const note = `Without undo. ${unknown.length} cards are unknown.`;
      this.#say("open", `About ${Math.round(100 * best.chance)}% to win`, note);
    }
  }

  async #prove({ game, history }, ask) {
    const keep = (steps, more) =>
      this.solution = { line: [...history, ...steps], first: history.length, ...more };
    const first = await ask("solve", { what: game, mode: "any", time_limit: VERDICT_SECONDS });
    if (first.winnable === null) {
      return this.#say("open", "Too hard to tell", "The search reached its limit.");
    }
    if (first.winnable) {
      this.#say("winnable", "Can be won", "Looking for the shortest way…");
      const best = await ask("solve", { what: game });
      keep((best.winnable ? best : first).steps, { wins: true, isShortest: best.status === "minimal" });
      return this.#sayLength(history);
    }
    if (this.status.verdict !== "lost") this.status = {};
    this.#add({ verdict: "lost", headline: "Cannot be won" });
    const { winnable, losing_move, steps } = await ask("review", { game });
    this.mistake = losing_move === null
      ? null
      : { line: history.slice(0, losing_move + 1), better: steps[0] };
    this.#add({ note: winnable[0] === false && "It was lost from the start." });
    this.#add({ reason: await ask("explain", { what: game }) });
    if (this.solution) return;
    const score = await ask("best_score", { what: game });
    keep(score.steps, { score });
    this.onChange();
    const short = score.proved && await ask("best_score", { what: game, shortest: true });
    if (short.cards_home === score.cards_home && short.length < score.length) keep(short.steps, { score });
  }
}
