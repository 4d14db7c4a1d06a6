// The board: a store, drawn again whenever it changes.

/** @import { Store } from "../store/store.js" */
import { askForBoard, share } from "./dialogs.js";
import { button, hasFocus, html, patch } from "./dom.js";
import { Hands } from "./hands.js";
import { command } from "./keys.js";
import { scrollLists, withCards } from "./moves.js";
import { isOpen, panels } from "./panel.js";
import { setupPanel } from "./setup.js";
import { Table } from "./table.js";

const PHONE = "(max-width: 47.19rem)"; // As in panels.css.

export class Board {
  table = new Table();
  #header = html("header");
  #tools = html("nav", { class: "row tools" });
  #message = html("p", { class: "message", role: "alert" });
  #side = html("aside");
  element = html(
    "div",
    { class: "klondike", tabindex: -1 },
    this.#header,
    html(
      "main",
      {},
      html("div", { class: "felt" }, this.#tools, this.table.element, this.#message),
      this.#side,
    ),
  );
  /** What the table shows. @type {{frame?: Frame, legal?: Step[] | null, won?: boolean}} */
  #shown = {};

  /** With `choices`, other games may be started. @param {Store} store @param {Choices} [choices] */
  constructor(store, choices) {
    this.store = store;
    this.choices = choices;
    this.hands = new Hands(this.table, store);
    this.table.element.addEventListener("click", (event) => {
      const spot = this.table.at(this.table.locate(event));
      if (spot && store.mode === "entering") {
        store.edit((draft) => draft.select(spot.place, this.table.suitAt(spot)));
      } else if (spot?.card && store.mode !== "playing" && store.offered.includes(spot.card)) {
        store.pick(spot.card);
      }
    });
    store.onChange = () => this.#render();
  }

  #render() {
    const { store, element } = this, { view, message } = store, hadFocus = hasFocus(element);
    element.ariaBusy = store.isBusy ? "true" : null;
    patch(this.#message, view ? withCards(view.art, message) : message);
    if (!view) return;
    const draft = store.mode === "entering" ? store.draft : null;
    const caption = draft ? "Entering a board" : [store.title, view.caption].filter(Boolean).join(" · ");
    element.dataset.mode = store.mode;
    patch(
      this.#header,
      html("h1", {}, "Klondike"),
      html("p", { class: "caption" }, caption),
      !draft && this.#menu(),
    );
    patch(this.#tools, !draft && this.#toolButtons());
    patch(this.#side, draft ? setupPanel(store, draft) : panels(store));
    this.#renderTable(draft);
    scrollLists(this.#side);
    const isLost = !hasFocus(element) || element.querySelector(":focus:disabled");
    if (hadFocus && isLost) element.focus({ preventScroll: true });
  }

  /** A button that does what a key does.
   * @param {string} label @param {string} key @param {import("./dom.js").Attributes} attributes */
  #press(label, key, attributes = {}) {
    return button(label, () => command(this, key)?.(), { title: key.toUpperCase(), ...attributes });
  }

  #menu() {
    const { store, choices, element } = this;
    return html(
      "nav",
      { class: "row" },
      choices && [
        this.#press("New game", "n"),
        button("Enter my board", () => askForBoard(element, store, choices)),
        button("Challenge", () => store.beginChallenge()),
        button("Share", () => share(element, store.view)),
      ],
      this.#press("Save", "s"),
      this.#press("Keys", "?", { class: "keys" }),
    );
  }

  #toolButtons() {
    const { store } = this, { mode, view: { history, awaiting, won, remembers, typed } } = store;
    const isCorrecting = mode === "correcting";
    const correct = () => store.set({ mode: isCorrecting ? "playing" : "correcting" });
    return [
      this.#press("Undo", "ArrowLeft", { title: "←", disabled: !history.length }),
      this.#press("Redo", "ArrowRight", {
        title: "→",
        disabled: history.length === store.line.length || awaiting.length > 0,
      }),
      this.#press("Hint", "h", { disabled: won || awaiting.length > 0 }),
      remembers && this.#press("Lead me to a win", "l", { "aria-pressed": String(store.guide.isOn) }),
      this.#press("Peek", "p", { "aria-pressed": String(store.peek) }),
      typed.length > 0 && button("Correct a card", correct, { "aria-pressed": String(isCorrecting) }),
    ];
  }

  /** @param {Store["draft"]} draft */
  #renderTable(draft) {
    const { store, table } = this, { view, mode } = store, { art, frame } = draft?.view ?? view;
    const legal = mode === "playing" ? view.legal : null, shown = this.#shown;
    if (frame !== shown.frame || legal !== shown.legal) {
      const needsRoom = !legal || view.awaiting.length > 0 || store.guide.isOn;
      table.show(art, frame, !draft, needsRoom && !view.won && matchMedia(PHONE).matches);
      this.hands.offer(legal);
      if (view.won && shown.won === false) table.celebrate();
    }
    this.#shown = { frame, legal, won: view.won };
    const reason = !draft && store.isAnalysed && isOpen(store) ? store.analysis.status.reason : null;
    const wanted = mode === "challenging" ? store.picked.cards : !draft && view.challenge?.cards || [];
    table.mark("blamed", reason?.cards ?? []);
    table.mark("wanted", wanted);
    table.point(...store.arrows);
    const asked = draft ? this.#cursorSpot(draft.cursor) : legal && this.#awaitedSpot(view.awaiting);
    if (asked) table.outline(table.box(asked, "target"));
  }

  /** @param {NonNullable<Store["draft"]>["cursor"]} cursor */
  #cursorSpot({ place, depth = -1, suit }) {
    const { table } = this;
    return place === "foundation"
      ? table.slot(place, suit)
      : table.pile(place).at(depth) ?? table.slot(place);
  }

  /** @param {Place[]} awaiting */
  #awaitedSpot(awaiting) {
    const blanks = this.table.pile(awaiting[0]).filter(({ card, up }) => up && !card);
    return blanks.at(-awaiting.filter((place) => place === awaiting[0]).length);
  }
}
