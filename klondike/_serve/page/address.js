// The page's address, which holds the game.

import { uniqueName } from "./store/rpc.js";

// Milliseconds. Browsers refuse to change the address as fast as a key that is held down can undo moves.
const PAUSE = 150;

/** The address bar may be behind, so the tab keeps the latest address for each entry of its history. */
export class Address {
  /** It lasts through a reload, while an address that is typed or followed starts with none. @type {string} */
  #key = history.state ?? uniqueName();
  #latest = "";
  #isPaused = false;
  #isLeaving = false;

  constructor() {
    addEventListener("hashchange", () => {
      this.#isLeaving = true; // A late write would replace the address that was asked for.
      location.reload();
    });
  }

  /** The address of the game to open, which is empty if there is none. */
  read() {
    try {
      return sessionStorage.getItem(this.#key) ?? location.hash.slice(1);
    } catch {
      return location.hash.slice(1);
    }
  }

  /** @param {string} address */
  write(address) {
    if (address === this.#latest) return;
    this.#latest = address;
    try {
      sessionStorage.setItem(this.#key, address);
    } catch {
      this.#key = uniqueName(); // The browser refuses storage, and what it took earlier is out of date.
    }
    if (!this.#isPaused) this.#show();
  }

  #show() {
    if (this.#isLeaving) return;
    const shown = this.#latest;
    history.replaceState(this.#key, "", `#${shown}`);
    this.#isPaused = true;
    setTimeout(() => {
      this.#isPaused = false;
      if (this.#latest !== shown) this.#show();
    }, PAUSE);
  }
}
