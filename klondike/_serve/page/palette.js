// The pack, a suit to a row, from which a card is picked by a click or by typing its name.

import { button, fill, html } from "./dom.js";
import { cardLabel } from "./moves.js";

export class Palette {
  #typed = "";
  #offered = [];
  element = html("div", { class: "palette", role: "group", "aria-label": "Cards" });

  show(art, offered, onPick) {
    this.#offered = offered;
    this.onPick = onPick;
    const names = Object.keys(art.cards);
    const key = (card) =>
      button(cardLabel(art, card), () => onPick(card), {
        "data-pick": card,
        disabled: !offered.includes(card),
      });
    const suits = [...new Set(names.map((card) => art.cards[card].suit))];
    const row = (suit) => html("div", {}, names.filter((card) => art.cards[card].suit === suit).map(key));
    this.element.classList.toggle("wide", names.some((card) => art.cards[card].name.length > 4));
    fill(this.element, suits.map(row));
  }

  /** Take one letter of a name such as 7h or 10s. Says whether the key was one. */
  type(key) {
    if (!/^[0-9atjqkcdshuvxy]$/i.test(key)) return false;
    this.#typed = (this.#typed + key.toUpperCase()).replace("10", "T").slice(-3);
    const card = [this.#typed, this.#typed.slice(-2)].find((name) => this.#offered.includes(name));
    if (/[CDSHUVXY]$/.test(this.#typed)) this.#typed = "";
    if (card) this.onPick(card);
    return true;
  }
}
