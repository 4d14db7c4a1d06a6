// Moves and cards in words, and the numbered list of a line.

import { button, html } from "./dom.js";

export function cardLabel(art, card) {
  const { name, suit } = art.cards[card];
  return html("b", { class: suit % 2 ? "red" : "black" }, name);
}

/** A sentence of the library's, with each card in it under the name that it has on the table. */
export function withCards(art, sentence) {
  return sentence.split(/\b/).map((word) => Object.hasOwn(art.cards, word) ? cardLabel(art, word) : word);
}

export function moveLabel(art, move) {
  if (!move.card) return move.kind === "draw" ? "draw" : "turn the waste";
  const [source, target] = [move.source, move.target].map((place) => place === "foundation" ? "home" : place);
  return [cardLabel(art, move.card), ` ${source} → ${target}`];
}

/** How many moves a line counts as. A turn of the waste is free. */
export function lengthOf(moves) {
  return moves.filter((move) => move.kind !== "recycle").length;
}

/** How many moves two lines begin with in common. */
export function shared(one, other) {
  const parting = one.findIndex((move, index) => move.compact !== other[index]?.compact);
  return parting < 0 ? one.length : parting;
}

export function startsWith(line, opening) {
  return shared(opening, line) === opening.length;
}

export class MoveList {
  #shown = [];

  /** `onPick` is given the line up to and including the move that was clicked. */
  constructor(label, onPick) {
    this.onPick = onPick;
    this.element = html("div", { class: "moves", role: "group", "aria-label": label });
  }

  /** List `line` from index `first`, of which `played` moves have been made. */
  show(art, line, played, { first = 0, losing = -1 } = {}) {
    const kept = first === this.first && art.felt === this.felt ? shared(this.#shown, line) : 0;
    const rows = [...this.element.children];
    for (const row of rows.splice(Math.max(0, kept - first))) row.remove();
    Object.assign(this, { first, felt: art.felt });
    this.#shown = line;
    let number = lengthOf(line.slice(0, first + rows.length));
    for (let index = first + rows.length; index < line.length; index++) {
      const move = line[index], label = move.kind === "recycle" ? "" : String(++number);
      const pick = () => this.onPick(this.#shown.slice(0, index + 1));
      rows.push(
        button([html("small", {}, label), html("span", {}, moveLabel(art, move))], pick, { tabindex: -1 }),
      );
    }
    this.element.append(...rows.filter((row) => !row.parentNode));
    rows.forEach((row, offset) => {
      const index = first + offset;
      const kinds = [
        index < played ? "played" : "ahead",
        index === played - 1 && "last",
        index === losing && "losing",
      ];
      const className = kinds.filter(Boolean).join(" ");
      if (row.className === className) return;
      row.className = className;
      row.title = index === losing ? "This move threw the win away" : "";
      row.ariaCurrent = index === played - 1 ? "step" : null;
    });
    const row = rows[Math.max(0, played - 1 - first)];
    if (row) this.element.scrollTop = row.offsetTop - this.element.clientHeight / 3;
  }
}
