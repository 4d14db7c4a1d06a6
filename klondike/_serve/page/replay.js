// The board, read-only, for a line whose every frame is in the page.

import { button, fill, html } from "./dom.js";
import { MoveList } from "./moves.js";
import { Table } from "./table.js";

const { art, frames, line } = JSON.parse(document.getElementById("game").textContent);
const table = new Table(), list = new MoveList("The moves", (moves) => jump(moves.length));
const back = button("Back", () => jump(current - 1), { title: "←" });
const next = button("Next", () => jump(current + 1), { title: "→" });
const play = button("Play", playOrPause, { class: "main" });
const slider = html("input", {
  type: "range",
  max: line.length,
  "aria-label": "Step",
  oninput: () => jump(Number(slider.value)),
});
let current = 0, timer = null;

function showFrame(wanted) {
  const index = Math.max(0, Math.min(line.length, wanted));
  table.show(art, frames[index], Math.abs(index - current) === 1);
  if (index < line.length && timer === null) table.point([line[index], "good"]);
  list.show(art, line, index);
  slider.value = current = index;
  back.disabled = index === 0;
  next.disabled = index === line.length;
  if (index === line.length) pause();
}

function pause() {
  clearInterval(timer);
  timer = null;
  fill(play, "Play");
}

function jump(index) {
  pause();
  showFrame(index);
}

function playOrPause() {
  if (timer !== null) return jump(current);
  fill(play, "Pause");
  timer = setInterval(() => showFrame(current + 1), 600);
  showFrame(current === line.length ? 0 : current + 1);
}

document.addEventListener("keydown", (event) => {
  const index = { ArrowLeft: current - 1, ArrowRight: current + 1, Home: 0, End: line.length }[event.key];
  if (index === undefined || event.altKey || event.metaKey) return;
  event.preventDefault();
  jump(index);
});
fill(
  document.querySelector("main"),
  html("div", { class: "felt" }, html("nav", { class: "row" }, back, play, next, slider), table.element),
  html("aside", {}, html("section", { class: "history" }, html("h2", {}, "Moves"), list.element)),
);
showFrame(0);
