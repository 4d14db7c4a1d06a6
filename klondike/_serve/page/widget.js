// The board as an anywidget. Requests travel as the widget's messages, and the game itself stays in Python.

import { Board } from "./board.js";
import { listen } from "./keys.js";

function render({ model, el }) {
  const waiting = new Map(), view = Math.random();
  let requests = 0;
  const receive = (text) => {
    const response = JSON.parse(text);
    waiting.get(response.id)?.(response);
    waiting.delete(response.id);
  };
  const send = (message) => model.send(JSON.stringify({ jsonrpc: "2.0", ...message }));

  async function call(method, params, signal) {
    signal?.throwIfAborted();
    const id = `${view} ${++requests}`, cancel = () => send({ method: "cancel", params: { id } });
    signal?.addEventListener("abort", cancel);
    const { result, error } = await new Promise((resolve) => {
      waiting.set(id, resolve);
      send({ id, method, params });
    });
    signal?.removeEventListener("abort", cancel);
    signal?.throwIfAborted();
    if (error) throw new Error(error.message);
    return result;
  }

  model.on("msg:custom", receive);
  const board = new Board(call);
  board.settings.peek = model.get("peek");
  board.element.dataset.lmSuppressShortcuts = true; // Or Jupyter would take the keys as its own commands.
  listen(board, board.element);
  el.append(board.element);
  board.open({ game: null });
  return () => {
    board.pause();
    board.analysis.cancel();
    board.guide.forget();
    model.off("msg:custom", receive);
  };
}

export default { render };
