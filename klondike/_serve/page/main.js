// The board as the page of `klondike serve`.

import { Address } from "./address.js";
import { caller, messageOf } from "./store/rpc.js";
import { Shelf } from "./store/shelf.js";
import { Store } from "./store/store.js";
import { Board } from "./view/board.js";
import { button, fill, html, row } from "./view/dom.js";
import { listen } from "./view/keys.js";

// Aborting closes the connection, which the server takes as a cancel.
const call = caller((request, signal) =>
  fetch("rpc", {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(request),
    signal,
  })
    .then((response) => response.json())
    .catch(() => Promise.reject(new Error("There is no answer. Is “klondike serve” still running?")))
);

try {
  const choices = await call("board.start", {}), store = new Store(call, new Shelf(() => localStorage));
  const board = new Board(store, choices), render = store.onChange, address = new Address();
  store.onChange = () => {
    render();
    if (store.view) address.write(store.view.address);
  };
  document.body.append(board.element);
  listen(board, document.body);
  await store.resume(address.read(), choices.first);
} catch (error) {
  const others = location.hash && button("Leave this address", () => location.assign(location.pathname));
  const actions = row(button("Try again", () => location.reload(), { class: "main" }), others);
  const problem = html("p", { class: "problem", role: "alert" }, messageOf(error));
  const notice = html("section", {}, html("h2", {}, "The game did not open"), problem, actions);
  fill(document.body, html("div", { class: "klondike" }, notice));
}
