// Clicks, drags and keys, turned into one of the legal moves that the library listed.

import { placeName, shifted } from "./table.js";

const DOUBLE_CLICK = 450; // Milliseconds. Timed here, since phones send no double click.
const DRAG = 6; // How far a pointer must move, in the table's units, before a click becomes a drag.
const REACH = 80; // How near to its place a card must be dropped.

export class Hands {
  #legal = [];
  #held = null; // The card that has been picked up.
  #press = null;
  #lastClick = {};

  /** `play` takes a move. `draw` turns the stock, however it stands by then, so quick clicks all count. */
  constructor(table, play, draw) {
    Object.assign(this, { table, play, draw });
    table.element.addEventListener("pointerdown", (event) => this.#down(event));
    table.element.addEventListener("pointermove", (event) => this.#drag(event));
    table.element.addEventListener("pointerup", (event) => this.#up(event));
    table.element.addEventListener("pointercancel", () => this.#putBack());
  }

  /** Start again with these legal moves; or, with null, leave the table alone. */
  offer(legal) {
    this.#legal = legal;
    this.#press = null;
    for (const { card, place, up, element } of this.table.cards) {
      element.classList.toggle("free", Boolean(legal) && (place === "stock" || Boolean(card && up)));
    }
    if (legal) this.hold(null);
    else this.table.mark("held", []);
  }

  #movesOf(card) {
    return this.#legal.filter((move) => card && move.card === card);
  }

  /** A card with those that lie on it. */
  #run(card) {
    const spot = this.table.find(card), pile = this.table.pile(spot.place);
    return typeof spot.place === "number" ? pile.slice(pile.indexOf(spot)) : [spot];
  }

  /** Pick a card up, or put it down. Tab goes round the cards that can move, or the places for the one held. */
  hold(card) {
    const { table } = this, hadFocus = table.element.contains(document.activeElement);
    this.#held = card;
    const control = (spot, kind, label, action) =>
      table.box(spot, kind, {
        tabindex: 0,
        role: "button",
        "aria-label": label,
        onkeydown: (event) => event.key === "Enter" && (event.stopPropagation(), action()),
      });
    const boxes = card
      ? this.#movesOf(card).map((move) =>
        control(table.landing(move), "target", `To ${placeName(move.target)}`, () => this.play(move))
      )
      : [...new Set(this.#legal.map((move) => move.card))].map((name) =>
        name
          ? control(table.find(name), "handle", `Pick up ${table.name(name)}`, () => this.hold(name))
          : control(table.slot("stock"), "handle", "Draw", this.draw)
      );
    if (this.#legal.some((move) => move.kind === "recycle")) table.labelStock("↻");
    table.outline(boxes);
    table.mark("held", card ? this.#run(card).map((each) => each.card) : []);
    if (hadFocus) boxes[0]?.focus({ preventScroll: true });
  }

  /** A key has named a place: where to take a card from, or where to put the one held. */
  choose(place) {
    const source = this.#held && this.table.find(this.#held).place;
    const choices = this.#legal.filter((move) =>
      move.card && move.source === source && move.target === place
    );
    const move = choices.find(({ card }) => card === this.#held) ?? choices[0];
    if (move) return this.play(move);
    const next = place !== source && this.#legal.find((move) => move.card && move.source === place);
    this.hold(next ? next.card : null);
  }

  #down(event) {
    if (event.button !== 0 || !this.#legal) return;
    const point = this.table.locate(event), spot = this.table.at(point);
    const pile = spot?.up && spot.place === "waste" ? this.table.pile("waste") : [spot];
    this.#press = {
      point,
      spot,
      run: spot?.up && spot.card && spot === pile.at(-1) ? this.#run(spot.card) : [],
    };
    this.table.element.setPointerCapture(event.pointerId);
  }

  #drag(event) {
    const press = this.#press;
    if (!press?.run.length) return;
    const point = this.table.locate(event), dx = point.x - press.point.x, dy = point.y - press.point.y;
    if (!press.offset) {
      if (Math.hypot(dx, dy) < DRAG) return;
      this.hold(press.spot.card);
      for (const { element } of press.run) element.parentNode.append(element);
    }
    press.offset = { dx, dy };
    for (const card of press.run) card.element.style.transform = shifted(card, dx, dy);
  }

  #up(event) {
    const press = this.#press;
    if (!press) return;
    const move = press.offset && this.#dropped(press);
    if (move) {
      this.#press = null;
      return this.play(move);
    }
    this.#putBack();
    if (!press.offset) this.#click(press, event.timeStamp);
  }

  /** The move whose place is nearest to a dragged card. Any foundation stands for the right one. */
  #dropped({ spot, offset }) {
    const { table } = this,
      centre = table.centre(spot),
      point = { x: centre.x + offset.dx, y: centre.y + offset.dy };
    const distance = (other) => Math.hypot(table.centre(other).x - point.x, table.centre(other).y - point.y);
    const moves = this.#movesOf(spot.card);
    const [nearest] = moves.toSorted((one, other) =>
      distance(table.landing(one)) - distance(table.landing(other))
    );
    const under = table.at(point)?.place;
    return moves.find((move) => move.target === under) ??
      (nearest && distance(table.landing(nearest)) < Math.min(REACH, distance(spot)) ? nearest : null);
  }

  #putBack() {
    const press = this.#press;
    this.#press = null;
    if (!press?.offset) return;
    for (const card of press.run) card.element.style.transform = shifted(card);

    this.hold(null);
  }

  #click({ spot, run }, time) {
    const card = run[0]?.card, moves = this.#movesOf(card);
    const isDouble = card && card === this.#lastClick.card && time - this.#lastClick.time < DOUBLE_CLICK;
    const move = this.#movesOf(this.#held).find((move) => move.target === spot?.place);
    this.#lastClick = move || isDouble ? {} : { card, time };
    if (spot?.place === "stock") this.draw();
    else if (move) this.play(move);
    else if (isDouble && moves.length) {
      this.play(moves.find((move) => move.target === "foundation") ?? moves[0]);
    } else this.hold(moves.length && card !== this.#held ? card : null);
    if (card && !moves.length && !move) {
      for (const { element } of run) element.animate({ translate: ["0", "-3px", "3px", "0"] }, 180);
    }
  }
}
