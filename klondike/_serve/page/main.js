// The board as the page of `klondike serve`.

import { Board } from "./board.js";
import { listen } from "./keys.js";

const STORE = "klondike";

/** Aborting closes the connection, which the server takes as a cancel. */
async function post(method, params, signal) {
  const body = JSON.stringify({ jsonrpc: "2.0", id: crypto.randomUUID(), method, params });
  const response = await fetch("rpc", {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body,
    signal,
  })
    .catch(() => Promise.reject(new Error("There is no answer. Is “klondike serve” still running?")));
  const { result, error } = await response.json();
  signal?.throwIfAborted();
  if (error) throw new Error(error.message);
  return result;
}

// A browser may refuse storage, or hold something else under our name. The game is then just not kept.
function stored() {
  try {
    return JSON.parse(localStorage.getItem(STORE));
  } catch {
    return null;
  }
}

function store(state) {
  try {
    localStorage.setItem(STORE, JSON.stringify(state));
  } catch { /* As above. */ }
}

const start = await post("board.start", {});
const board = new Board(post, { choices: start, keep: (state) => store({ ...state, launch: start.launch }) });
document.body.append(board.element);
listen(board, document);
// A deal on the command line replaces the stored game once, and not at each reload.
const last = stored();
if (last?.game && (!start.is_chosen || last.launch === start.launch)) await board.open(last);
if (!board.view) await board.open(start);
