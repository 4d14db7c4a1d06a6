// The dialog for a new game.

import { button, fill, html } from "./dom.js";

const SOURCES = { shuffle: "Shuffle", number: "By number", hand: "Enter my board", text: "Paste or open" };

export function modal(parent, ...children) {
  parent.focus({ preventScroll: true }); // It comes back here, and not to a button that would take the keys.
  const dialog = html("dialog", { onclose: () => dialog.remove() }, children);
  parent.append(dialog);
  dialog.showModal();
  return dialog;
}

function field(label, name, attributes) {
  return html("label", {}, label, html("input", { name, ...attributes }));
}

function menu(label, name, options) {
  return html("label", {}, label, html("select", { name }, options.map((text) => html("option", {}, text))));
}

function choiceOf({ elements }) {
  const number = (name) => elements[name].value === "" ? null : Number(elements[name].value);
  const inHand = elements.deck_in_hand.checked;
  const rules = {
    draw: inHand ? 1 : number("draw"),
    passes: inHand ? null : number("passes"),
    worry_back: elements.worry_back.checked,
    deck_in_hand: inHand,
  };
  const source = elements.source.value,
    shape = { piles: number("piles"), ranks: number("ranks"), suits: number("suits") };
  const grade = elements.grade.value === "any deal" ? null : elements.grade.value;
  const details = {
    // Numbers go as text, since a seed may be larger than JavaScript can hold.
    shuffle: { ...shape, grade, seed: elements.seed.value.trim() || null },
    number: { number: elements.number.value.trim(), family: elements.family.value },
    hand: shape,
    text: { text: elements.text.value },
  };
  return [source, { rules, ...details[source] }];
}

/** `begin(source, choice, signal)` starts the game. If it fails, its reason is shown and nothing typed is lost. */
export function askForGame(parent, { rules, shape }, { families, grades }, source, begin) {
  const closed = new AbortController();
  const problem = html("p", { class: "problem", role: "alert" });
  const whole = (value, max, more = { required: true }) => ({ type: "number", min: 1, max, value, ...more });
  const part = (sources, ...children) => html("fieldset", { class: "row", "data-for": sources }, children);
  const start = html("button", { class: "main" }, "Start");
  const load = async ({ target }) => form.elements.text.value = await new Response(target.files[0]).text();
  const form = html(
    "form",
    { onchange: () => arrange(), onsubmit: (event) => submit(event) },
    html("h2", {}, "New game"),
    html(
      "div",
      { class: "tabs" },
      Object.entries(SOURCES).map(([value, label]) =>
        field(label, "source", { type: "radio", value, checked: value === source })
      ),
    ),
    part(
      "shuffle",
      menu("Grade", "grade", ["any deal", ...grades]),
      field("Seed", "seed", { placeholder: "random" }),
    ),
    part("number", field("Number", "number", { required: true }), menu("As numbered by", "family", families)),
    part(
      "text",
      html("textarea", {
        name: "text",
        rows: 8,
        required: true,
        spellcheck: "false",
        "aria-label": "Text",
        placeholder: "A board, a deck string or a saved game. Rules that it states are kept.",
      }),
      field("Or a file", "file", { type: "file", onchange: load }),
    ),
    part(
      "shuffle hand",
      field("Piles", "piles", whole(shape.piles, 12)),
      field("Ranks", "ranks", whole(shape.ranks, 20)),
      field("Suits", "suits", whole(shape.suits, 8)),
    ),
    html(
      "div",
      { class: "row" },
      field("Draw", "draw", whole(rules.draw, 24)),
      field("Passes", "passes", whole(rules.passes, null, { placeholder: "any" })),
    ),
    field("Cards may come back from the foundations", "worry_back", {
      type: "checkbox",
      checked: rules.worry_back,
    }),
    field("The whole stock is in hand", "deck_in_hand", { type: "checkbox", checked: rules.deck_in_hand }),
    problem,
    html("div", { class: "row" }, start, button("Cancel", () => dialog.close())),
  );

  function arrange() {
    const { source, draw, passes, deck_in_hand } = form.elements;
    for (const each of form.querySelectorAll("fieldset")) {
      each.hidden = each.disabled = !each.dataset.for.includes(source.value);
    }
    draw.disabled = passes.disabled = deck_in_hand.checked;
  }

  async function submit(event) {
    event.preventDefault();
    start.disabled = true;
    fill(problem);
    try {
      await begin(...choiceOf(form), closed.signal);
      dialog.close();
    } catch (error) {
      fill(problem, error.message);
      start.disabled = false;
    }
  }

  arrange();
  const dialog = modal(parent, form);
  dialog.addEventListener("close", () => closed.abort());
  start.focus();
}
