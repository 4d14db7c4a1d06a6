// The board. It knows no rule of the game: each action is a request, and its answer is the next `view`.

import { Analysis } from "./analysis.js";
import { askForGame } from "./dialogs.js";
import { fill, html } from "./dom.js";
import { Guide } from "./guide.js";
import { Hands } from "./hands.js";
import { layOut } from "./layout.js";
import { moveLabel, MoveList, shared, startsWith, withCards } from "./moves.js";
import { Panel } from "./panel.js";
import { Question } from "./question.js";
import { Setup } from "./setup.js";
import { Table } from "./table.js";

const HINT_SECONDS = 5;
const PLAY_OUT_PAUSE = 190;

export class Board {
  view = null;
  /** The moves played, and after them those that were taken back. */
  line = [];
  title = "";
  settings = { peek: false, analysis: true };
  #hint = null;
  #hinting = new AbortController();
  #playing = null;
  setup = null;
  #lastSetup = null;
  #queue = Promise.resolve();

  /**
   * `call(method, params, signal)` makes a request. With `choices`, other games may be started.
   * `keep` is given what `open` needs to bring the game back.
   */
  constructor(call, { choices, keep } = {}) {
    Object.assign(this, { call, choices, keep, table: new Table() });
    this.hands = new Hands(this.table, (move) => this.play(move), () => this.draw());
    this.analysis = new Analysis(call, () => this.#renderAnalysis());
    this.guide = new Guide(this);
    this.question = new Question(this);
    this.panel = new Panel(this);
    this.list = new MoveList("The moves played", (line) => this.goTo(line));
    this.table.element.addEventListener(
      "click",
      (event) => this.setup?.click(this.table.at(this.table.locate(event))),
    );
    Object.assign(this, layOut(this));
  }

  report = (error) => fill(this.message, this.view ? withCards(this.view.art, error.message) : error.message);

  /** Send actions one at a time. `paramsFor` sees the view that the action before it left, and may decline. */
  #act(paramsFor, onAnswer = () => {}) {
    const turn = this.#queue = this.#queue.then(async () => {
      const params = paramsFor(this.view);
      if (!params) return;
      const view = await this.call("board.play", {
        game: this.view?.game ?? null,
        peek: this.settings.peek,
        ...params,
      });
      onAnswer();
      this.#show(view);
    }).catch((error) => {
      if (this.view) this.#show(this.view); // Puts a dragged card back.
      this.report(error);
    }).finally(() => turn === this.#queue && this.element.removeAttribute("aria-busy"));
    this.element.ariaBusy = true;
    return turn;
  }

  #show(view) {
    const isNewWin = view.won && this.view && !this.view.won;
    this.view = view;
    if (!startsWith(this.line, view.history)) this.line = view.history;
    this.#hint = null;
    this.#hinting.abort();
    this.question.isCorrecting = false;
    fill(this.message);
    if (this.setup) return;
    this.table.show(view.art, view.frame);
    this.hands.offer(view.legal);
    if (isNewWin) this.table.celebrate();
    if (this.settings.analysis || view.won) this.analysis.follow(view);
    else this.analysis.cancel();
    this.guide.follow(view);
    this.render();
    const { title, line, settings: { analysis }, guide: { isOn: isLed } } = this;
    this.keep?.({ game: view.game, title, line, analysis, isLed });
  }

  open({ game, title = "", line = [], analysis = this.settings.analysis, isLed = false }) {
    this.pause();
    return this.#act(() => ({ game }), () => {
      Object.assign(this, { title, line, view: null });
      this.settings.analysis = analysis;
      this.guide.isOn = isLed;
      this.#forget();
    });
  }

  #forget() {
    this.analysis.forget();
    this.guide.forget();
  }

  /** Play a move that was offered in the view now shown. If that has changed since, it may mean another. */
  play(move) {
    const offered = this.view;
    this.pause();
    this.#act((view) => view === offered && { moves: [move.compact] });
  }

  reveal(card) {
    this.#act(({ awaiting }) => awaiting.length && { reveal: card });
  }

  correct(card) {
    this.#act(() => ({ forget: card }), () => this.#forget());
  }

  draw() {
    this.pause();
    this.#act(({ legal }) =>
      legal.some((move) => !move.card) && { moves: [legal.find((move) => !move.card).compact] }
    );
  }

  /** Take back and play moves until the game is `line`, or the line that a function makes of the history. */
  goTo(line, keepsPlaying = false) {
    if (!keepsPlaying) this.pause();
    return this.#act(({ history }) => {
      const wanted = Array.isArray(line) ? line : line(history), kept = shared(history, wanted);
      return { undo: history.length - kept, moves: wanted.slice(kept).map((move) => move.compact) };
    });
  }

  get isPlayingOut() {
    return this.#playing !== null;
  }

  async playOut(line) {
    const run = this.#playing = {};
    for (
      let played = this.view.history.length + 1;
      played <= line.length && run === this.#playing;
      played++
    ) {
      await this.goTo(line.slice(0, played), true);
      await new Promise((resolve) => setTimeout(resolve, PLAY_OUT_PAUSE));
    }
    if (run === this.#playing) this.pause();
  }

  pause() {
    if (!this.#playing) return;
    this.#playing = null;
    this.render();
  }

  toggle(setting) {
    this.settings[setting] = !this.settings[setting];
    this.#act(() => ({}));
  }

  toggleGuide() {
    this.guide.isOn = !this.guide.isOn && this.view.remembers;
    this.#act(() => ({}));
  }

  async askForHint() {
    const { view } = this;
    if (this.buttons.hint.disabled) return;
    this.#hinting.abort();
    const { signal } = this.#hinting = new AbortController(),
      peek = this.settings.peek && view.unknown.length <= 1;
    fill(this.message, "Thinking…");
    try {
      const [best] = await this.call("hint", { what: view.game, peek, time_limit: HINT_SECONDS }, signal);
      this.#hint = best?.steps[0];
      fill(this.message, best ? ["Hint: ", moveLabel(view.art, this.#hint)] : "No meaningful move is left.");
      this.render();
    } catch (error) {
      if (!signal.aborted) this.report(error);
    }
  }

  askForGame(source) {
    const begin = async (choice, signal, title) => {
      const found = await this.call("board.open", choice, signal);
      this.setup = null;
      this.settings.peek = false;
      await this.open({ ...found, title: title ?? found.title });
    };
    askForGame(this.element, this.view, this.choices, source, async (source, choice, signal) => {
      if (source !== "hand") return begin(choice, signal);
      const setup = new Setup(this, choice, this.#lastSetup, (position) => {
        if (position) return begin({ position }, null, "Your board").catch(this.report);
        this.setup = null;
        this.#show(this.view);
      });
      await setup.refresh();
      this.setup = this.#lastSetup = setup;
      this.pause();
      this.analysis.cancel();
      this.hands.offer(null);
      this.table.mark("blamed", []);
      this.render();
    });
  }

  save() {
    const file = new Blob([JSON.stringify(this.view.game) + "\n"], { type: "application/json" });
    const link = html("a", { href: URL.createObjectURL(file), download: "klondike-game.json" });
    link.click();
    URL.revokeObjectURL(link.href);
  }

  /** Whether the solver's knowledge may be shown. */
  get #isOpen() {
    return this.settings.peek || !this.view.hides;
  }

  /** The arrows to show, as [move, kind]. The first is the move to play. */
  arrows() {
    const { history, awaiting } = this.view,
      { solution, mistake } = this.settings.analysis ? this.analysis : {};
    if (awaiting.length || this.#playing) return [];
    if (this.#hint) return [[this.#hint, "good"]];
    if (this.guide.isOn) return this.guide.next(this.view) ? [[this.guide.next(this.view), "good"]] : [];
    if (mistake?.line.length === history.length + 1 && startsWith(mistake.line, history)) {
      return [[mistake.better, "good"], [mistake.line.at(-1), "bad"]];
    }
    const next = this.settings.peek && solution?.line[history.length];
    return next ? [[next, "good"]] : [];
  }

  render() {
    const { view, buttons, settings } = this, { history, awaiting } = view;
    const hadFocus = this.element.contains(document.activeElement);
    const parts = this.setup ? [this.setup.element] : [
      this.question.element,
      this.panel.status,
      this.guide.element,
      this.panel.talon,
      this.panel.solution,
      this.history,
    ];
    if (this.side.firstChild !== parts[0]) fill(this.side, parts);
    this.tools.inert = Boolean(this.setup);
    fill(
      this.caption,
      this.setup ? "Entering a board" : [this.title, view.caption].filter(Boolean).join(" · "),
    );
    if (this.setup) return;

    buttons.undo.disabled = !history.length;
    buttons.redo.disabled = history.length === this.line.length || awaiting.length > 0;
    buttons.hint.disabled = view.won || awaiting.length > 0;
    buttons.peek.ariaPressed = settings.peek;
    buttons.lead.ariaPressed = this.guide.isOn;
    buttons.lead.hidden = !view.remembers;
    buttons.correct.ariaPressed = this.question.isCorrecting;
    buttons.correct.hidden = !view.typed.length;

    this.question.render(view);
    this.guide.render(view);
    this.#renderAnalysis();
    if (hadFocus && document.activeElement === document.body) this.element.focus({ preventScroll: true });
  }

  #renderAnalysis() {
    const { view, settings, analysis } = this, { art, history } = view;
    this.panel.render(view, analysis, { isOn: settings.analysis, isOpen: this.#isOpen });
    const { mistake, status } = settings.analysis ? analysis : {};
    const losing = mistake && startsWith(this.line, mistake.line) ? mistake.line.length - 1 : -1;
    this.list.show(art, this.line, history.length, { losing });
    this.table.mark("blamed", this.#isOpen && status?.reason?.cards || []);
    this.table.point(...this.arrows());
  }
}
