// Entering a board by hand. The library lays the draft out, counts its stock, and says what is wrong with it.

import { button, fill, html } from "./dom.js";
import { withCards } from "./moves.js";
import { Palette } from "./palette.js";
import { placeName } from "./table.js";

const PROMPTS = {
  stock: "The stock, first drawn first. The rest of it stays unknown.",
  waste: "The waste, from its bottom card to the playable one.",
  foundation: "The top card of each foundation.",
};

export class Setup {
  #palette = new Palette();
  #latest = 0;
  element = html("section", { class: "ask" });

  /** `choice` has the shape and the rules. `onDone` is given the position, or null. */
  constructor({ table, call, report }, choice, last, onDone) {
    Object.assign(this, { table, call, report, choice, onDone });
    this.#clear();
    // The last draft comes back, so that one slip does not cost the whole board.
    if (["piles", "ranks", "suits"].every((name) => last?.choice[name] === choice[name])) {
      this.draft = { ...last.draft, passes_used: choice.rules.passes > 1 ? last.draft.passes_used : 0 };
      this.cursor = { place: 1 };
    }
  }

  #clear() {
    const { piles, suits } = this.choice;
    this.draft = {
      down: Array.from({ length: piles }, (_, column) => Array(column).fill(null)),
      up: Array.from({ length: piles }, () => []),
      stock: [],
      waste: [],
      foundations: Array(suits).fill(0),
      passes_used: 0,
    };
    // Until a pile is chosen by hand, each card picked moves on to the next column.
    this.cursor = { place: 1, movesOn: true };
  }

  async refresh() {
    const request = ++this.#latest, { ranks, rules } = this.choice;
    const answer = await this.call("board.draft", { ...this.draft, ranks, rules });
    if (request !== this.#latest) return;
    this.answer = answer;
    this.table.show(answer.art, answer.frame, false);
    this.#render();
  }

  #change(edit) {
    edit();
    this.refresh().catch(this.report);
  }

  #finish(position) {
    this.#latest++;
    this.onDone(position);
  }

  /** Move the cursor to a pile, or to one of a column's face-down cards. */
  click(spot) {
    if (!spot) return;
    const depth = typeof spot.place === "number" && spot.up === false
      ? this.table.pile(spot.place).indexOf(spot)
      : null;
    this.cursor = { place: spot.place, depth, x: spot.x };
    this.#render();
  }

  #pile() {
    const { place } = this.cursor;
    return typeof place === "number" ? this.draft.up[place - 1] : this.draft[place];
  }

  #put(card) {
    const { cursor, draft } = this;
    if (cursor.depth != null) {
      draft.down[cursor.place - 1][cursor.depth] = card;
      cursor.depth = cursor.depth + 1 < draft.down[cursor.place - 1].length ? cursor.depth + 1 : null;
    } else if (cursor.place === "foundation") {
      const { suit, rank } = this.answer.art.cards[card];
      draft.foundations[suit] = rank;
      cursor.x = this.table.slot("foundation", suit).x;
    } else this.#pile().push(card);
    if (cursor.movesOn && cursor.place < draft.up.length) cursor.place++;
  }

  #remove() {
    const { cursor, draft } = this;
    if (cursor.depth != null) draft.down[cursor.place - 1][cursor.depth] = null;
    else if (cursor.place === "foundation") draft.foundations[this.#spot().suit] = 0;
    else {
      if (cursor.movesOn && cursor.place > 1 && !this.#pile().length) cursor.place--;
      this.#pile().pop();
    }
  }

  #bury(more) {
    const down = this.draft.down[this.cursor.place - 1];
    if (more) down.push(null);
    else down.pop();
    this.cursor = { place: this.cursor.place };
  }

  #spot() {
    const { place, depth, x } = this.cursor, { table } = this, pile = table.pile(place);
    const slots = table.art.slots.filter((slot) => slot.place === place);
    if (place === "foundation") return slots.find((slot) => slot.x === x);
    return pile[depth] ?? pile.at(-1) ?? slots[0];
  }

  key(key) {
    const { slots } = this.table.art, { place, depth } = this.cursor, isColumn = typeof place === "number";
    const here = slots.findIndex((slot) =>
      slot.place === place && (slot.suit === null || slot === this.#spot())
    );
    const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -1, ArrowDown: 1 }[key];
    if (key === "ArrowLeft" || key === "ArrowRight") this.click(slots.at((here + step) % slots.length));
    else if (step && isColumn) {
      this.click(this.table.pile(place)[(depth ?? this.draft.down[place - 1].length) + step]);
    } else if (key === "Backspace" || key === "Delete") this.#change(() => this.#remove());
    else if ((key === "+" || key === "-") && isColumn) this.#change(() => this.#bury(key === "+"));
    else if (key === "?" && (place === "stock" || place === "waste")) this.#change(() => this.#put(null));
    else if (key === "Enter") {
      this.refresh().then(() => this.answer.position && this.#finish(this.answer.position), this.report);
    } else if (key === "Escape") this.#finish(null);
    else return this.#palette.type(key);
    return true;
  }

  #render() {
    const { art, unplaced, problem } = this.answer, { place, depth } = this.cursor, { draft, table } = this;
    const press = (label, key, attributes) => button(label, () => this.key(key), attributes);
    const isColumn = typeof place === "number", down = isColumn && draft.down[place - 1];
    const prompt = !isColumn
      ? PROMPTS[place]
      : depth == null
      ? `Column ${place}: its face-up cards, highest first.`
      : `Column ${place}: face-down card ${depth + 1}, if you know it.`;
    const passes = html("input", {
      type: "number",
      min: 0,
      value: draft.passes_used,
      onchange: ({ target }) => this.#change(() => draft.passes_used = Number(target.value)),
    });
    const isTalon = place === "stock" || place === "waste";
    this.#palette.show(art, unplaced, (card) => this.#change(() => this.#put(card)));
    table.outline(this.#spot() && table.box(this.#spot(), "target", { "aria-label": placeName(place) }));
    fill(
      this.element,
      html("h2", {}, prompt),
      this.#palette.element,
      isTalon && html("p", {}, withCards(art, draft[place].map((card) => card ?? "?").join(" "))),
      html(
        "div",
        { class: "row" },
        press("Remove", "Backspace"),
        isTalon && press("Unknown card", "?"),
        isColumn && [
          press("−", "-", { "aria-label": "Fewer face down", disabled: !down.length }),
          `${down.length} face down`,
          press("+", "+", { "aria-label": "More face down" }),
        ],
      ),
      this.choice.rules.passes > 1 && html("label", {}, "Times that the waste has been turned over", passes),
      problem ? html("p", { class: "problem", role: "alert" }, withCards(art, problem)) : html(
        "p",
        { class: "faint" },
        "Click a pile to change it. Any card that you leave out is asked for when it turns up.",
      ),
      html(
        "div",
        { class: "row" },
        press("Play this board", "Enter", { class: "main", disabled: Boolean(problem) }),
        button("Clear", () => this.#change(() => this.#clear())),
        press("Cancel", "Escape"),
      ),
    );
  }
}
