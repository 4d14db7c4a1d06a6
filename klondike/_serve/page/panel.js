// The status beside the table, and the solver's line. What would name a hidden card waits for a peek.

import { button, counted, fill, html } from "./dom.js";
import { cardLabel, lengthOf, moveLabel, MoveList, startsWith, withCards } from "./moves.js";

function scoreText({ cards_home, upper_bound, proved, vegas }, { art, rules }) {
  const home = `${cards_home} of ${Object.keys(art.cards).length} cards`;
  const pay = rules.passes === null ? "" : ` (${vegas < 0 ? "−" : "+"}$${Math.abs(vegas)} in Vegas)`;
  return proved
    ? `At best, ${home} get home${pay}.`
    : `${home} can get home${pay}, and no more than ${upper_bound}.`;
}

export class Panel {
  status = html("section", { class: "status" });
  solution = html("section", { class: "solution" });
  talon = html("section", { class: "talon" });
  #words = html("div", { role: "status" });

  constructor(board) {
    this.board = board;
    this.list = new MoveList("The solver's line", (line) => board.goTo(line));
    this.title = html("h2");
    const playOrPause = () =>
      board.isPlayingOut ? board.pause() : board.playOut(board.analysis.solution.line);
    this.play = button("", playOrPause, { class: "main" });
    fill(this.solution, html("div", { class: "row" }, this.title, this.play), this.list.element);
    this.switch = html("input", {
      type: "checkbox",
      checked: true,
      onchange: () => board.toggle("analysis"),
    });
    fill(this.status, html("label", { class: "switch", title: "A" }, "Analysis", this.switch), this.#words);
  }

  /** On a peek, the cards that the table cannot show. */
  #renderTalon({ art }, blamed) {
    const label = (
      { card },
    ) => [card ? html(blamed.includes(card) ? "mark" : "span", {}, cardLabel(art, card)) : "?", " "];
    const piles = [["Stock", "stock"], ["Waste", "waste"]].map((
      [title, place],
    ) => [title, this.board.table.pile(place)])
      .filter(([, pile]) => pile.length > 1);
    this.talon.hidden = !this.board.settings.peek || !piles.length;
    const lines = piles.map(([title, pile]) =>
      html("p", {}, `${title}, from the top: `, pile.toReversed().map(label))
    );
    fill(this.talon, !this.talon.hidden && lines);
  }

  render(view, { status, solution, mistake, isBusy }, { isOn, isOpen }) {
    const { board } = this, { art, history } = view;
    const { verdict, headline, note, reason } = isOn || view.won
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
      verdict === "lost" && solution?.score && html("p", { class: "score" }, scoreText(solution.score, view)),
      reason &&
        html(
          "p",
          { class: "reason" },
          isOpen || !reason.cards.length ? withCards(art, reason.text) : peek("Peek to see why"),
        ),
      isOn && view.unknown.length > 1 && !view.awaiting.length && view.remembers && !board.guide.isOn &&
        html("p", {}, button("Can you undo? Be led to a win", () => board.toggleGuide(), { class: "link" })),
      verdict === "winnable" && solution && !isOpen && html("p", {}, peek("Peek to see how")),
    );

    this.#renderTalon(view, reason?.cards ?? []);
    this.solution.hidden = !(isOn && isOpen && solution && solution.line.length > history.length) ||
      board.guide.isOn;
    if (this.solution.hidden) return;
    const left = counted(lengthOf(solution.line.slice(history.length)), "move");
    fill(this.title, solution.wins ? "The solver's line" : `The best score, in ${left}`);
    const label = board.isPlayingOut ? "Pause" : "Play it out";
    if (this.play.textContent !== label) fill(this.play, label);
    this.list.show(art, solution.line, history.length, { first: solution.first });
  }
}
