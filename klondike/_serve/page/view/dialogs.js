// The dialogs for a new game, and for sharing this one.

/** @import { Store } from "../store/store.js" */
import { blankDraft } from "../store/draft.js";
import { messageOf } from "../store/rpc.js";
import { button, download, faint, fill, html, modal, row } from "./dom.js";
import { control, field, menu, RuleFields } from "./rules.js";

const SOURCES = { shuffle: "Shuffle", number: "By number", text: "Paste or open", earlier: "Earlier games" };
const ANY_DEAL = "any deal";

/** @typedef {(begin: (signal: AbortSignal) => Promise<unknown>) => Promise<void>} Attempt */

/**
 * A dialog that closes once `attempt` succeeds. If that fails, its reason is shown and nothing typed is lost.
 * @param {HTMLElement} parent @param {(attempt: Attempt, form: HTMLFormElement, cancel: Child) => Child} partsOf
 */
function formDialog(parent, partsOf) {
  const closed = new AbortController(), problem = html("p", { class: "problem", role: "alert" });
  const form = html("form");
  /** @type {Attempt} */
  async function attempt(begin) {
    if (form.ariaBusy) return;
    form.ariaBusy = "true";
    fill(problem);
    try {
      await begin(closed.signal);
      dialog.close();
    } catch (error) {
      fill(problem, messageOf(error)).scrollIntoView({ block: "center" });
    }
    form.ariaBusy = null;
  }
  const cancel = button("Cancel", () => dialog.close());
  const dialog = modal(parent, fill(form, partsOf(attempt, form, cancel)));
  form.lastElementChild?.before(problem);
  dialog.addEventListener("close", () => closed.abort());
}

/** @param {HTMLElement} parent @param {Store} store @param {Choices} choices */
export function askForBoard(parent, store, choices) {
  const fields = new RuleFields(choices, store.view), last = store.draft?.state;
  formDialog(parent, (attempt, form, cancel) => {
    /** @param {boolean} isFresh */
    const begin = (isFresh) =>
      form.reportValidity() && attempt(() => store.enter(blankDraft(fields.shape, fields.rules, isFresh)));
    form.onsubmit = () => false;
    return [
      html("h2", {}, "Enter my board"),
      fields.element,
      html("h2", {}, choices.can_restart),
      faint(choices.why_restart),
      row(
        button("Yes, it is at its opening", () => begin(true), { class: "main", autofocus: true }),
        button("No, enter it as it stands", () => begin(false)),
      ),
      row(
        last &&
          button("Change the last board", () => attempt(() => store.enter({ ...last, rules: fields.rules }))),
        cancel,
      ),
    ];
  });
}

/** @param {Store} store @param {Attempt} attempt */
function earlierGames(store, attempt) {
  const { shelf } = store, others = shelf?.entries().filter(({ key }) => key !== shelf.current?.key) ?? [];
  if (!others.length) return faint("The browser keeps each game that you leave. There is none yet.");
  return others.map((entry) => {
    const { kept, time, text } = entry;
    const details = [kept?.summary, time && new Date(time).toLocaleString()].filter(Boolean).join(" · ");
    const title = kept ? String(kept.title || "A game") : "A game that this release cannot read";
    /** @type {HTMLElement} */
    const line = row(
      html("p", {}, title, html("small", {}, details)),
      kept && button("Open", () => attempt(() => store.open(kept, entry))),
      button("Save", () => download(kept ? JSON.stringify(kept.game) : text)),
      button("Delete", () => confirm(`Delete “${title}” for good?`) && (shelf?.remove(entry), line.remove())),
    );
    return line;
  });
}

/** @param {HTMLElement} parent @param {Store} store @param {Choices} choices */
export function askForGame(parent, store, choices) {
  const fields = new RuleFields(choices, store.view);
  formDialog(parent, (attempt, form, cancel) => {
    const start = html("button", { class: "main", autofocus: true }, "Start");
    /** @param {string} name */
    const typed = (name) => control(form, name).value.trim();
    /** @param {string} source @param {Child[]} children */
    const part = (source, ...children) =>
      html("fieldset", {
        class: source,
        "data-for": source,
        hidden: source !== "shuffle",
        disabled: source !== "shuffle",
      }, children);
    let source = "shuffle";
    /** @param {string} chosen */
    function arrange(chosen) {
      source = chosen;
      for (const each of form.querySelectorAll("fieldset")) {
        each.hidden = each.disabled = !each.dataset.for?.includes(source);
      }
      start.hidden = source === "earlier";
    }
    form.onsubmit = () => {
      const grade = typed("grade") === ANY_DEAL ? null : typed("grade");
      const choice = {
        // Numbers go as text, since a seed may be larger than JavaScript can hold.
        shuffle: { ...fields.shape, grade, seed: typed("seed") || null },
        number: { number: typed("number"), family: typed("family") },
        text: { text: control(form, "text").value },
      }[source];
      attempt((signal) => store.start({ rules: fields.rules, ...choice }, {}, signal));
      return false;
    };
    /** Whoever types a seed wants that very deal, and not the first of its deals that can be won. */
    const takeAnyDeal = () =>
      typed("grade") === choices.grades[0] && (control(form, "grade").value = ANY_DEAL);
    const load = async () =>
      control(form, "text").value = await control(form, "file").files?.[0]?.text() ?? "";
    const tabs = Object.entries(SOURCES).map(([value, label]) =>
      field(label, "source", { type: "radio", checked: value === source, onchange: () => arrange(value) })
    );
    const text = html("textarea", {
      name: "text",
      rows: 8,
      required: true,
      spellcheck: "false",
      "aria-label": "Text",
      placeholder: "A board, a deck string or a saved game. Rules that it states are kept.",
    });
    return [
      html("h2", {}, "New game"),
      html("div", { class: "tabs" }, tabs),
      part(
        "shuffle",
        row(
          menu("Deal", "grade", [...choices.grades, ANY_DEAL]),
          field("Seed", "seed", { placeholder: "random", oninput: takeAnyDeal }),
        ),
      ),
      part(
        "number",
        row(
          field("Number", "number", { required: true }),
          menu("As numbered by", "family", choices.families),
        ),
      ),
      part("text", text, field("Or a file", "file", { type: "file", onchange: load })),
      part("earlier", earlierGames(store, attempt)),
      fields.element,
      html("div", { class: "row ending" }, start, cancel),
    ];
  });
}

/** @param {HTMLElement} parent @param {View} view */
export function share(parent, view) {
  const { href } = new URL(`#${view.address}`, location.href);
  const address = html("input", { readonly: true, value: href, "aria-label": "Address" });
  const said = html("p", { role: "status" });
  const copy = () => navigator.clipboard.writeText(address.value).then(() => "Copied.", messageOf);
  formDialog(parent, (_, __, cancel) => [
    html("h2", {}, "The address of this position"),
    address,
    faint("It holds the cards, the rules and the moves, and opens for anyone who runs “klondike serve”."),
    row(button("Copy", async () => fill(said, await copy()), { class: "main" }), cancel, said),
  ]);
  address.select();
}
