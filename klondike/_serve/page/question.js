// Asking which card has turned up, or which was named by mistake.

import { fill, html } from "./dom.js";
import { Palette } from "./palette.js";
import { placeName } from "./table.js";

export class Question {
  isCorrecting = false;
  palette = new Palette();
  element = html("section", { class: "ask" });

  constructor(board) {
    this.board = board;
  }

  #ask(question, art, cards, onPick) {
    this.palette.show(art, cards, onPick);
    fill(this.element, html("h2", {}, question), this.palette.element);
  }

  render({ art, awaiting, typed, unknown }) {
    const { board } = this, { table } = board, [place] = awaiting;
    this.element.hidden = !awaiting.length && !this.isCorrecting;
    if (this.isCorrecting) {
      this.#ask("Which card did you name by mistake?", art, typed, (card) => board.correct(card));
    } else if (awaiting.length) {
      const count = awaiting.filter((other) => other === place).length;
      const question = count > 1 && place === "waste"
        ? "Which cards were drawn? The playable one goes last."
        : `Which card turned up in ${placeName(place)}?`;
      this.#ask(question, art, unknown, (card) => board.reveal(card));
      const blanks = table.pile(place).filter(({ card, up }) => up && !card);
      table.outline(table.box(blanks.at(-count), "target"));
    }
  }
}
