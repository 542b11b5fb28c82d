// Running what the player asks for, and saying so when it fails.

import { Cancelled } from "../engine/lane";
import { fill, html } from "./dom";
import { sentence } from "./words";

let queue: Promise<void> = Promise.resolve();

export function reasonOf(error: unknown): string {
  return sentence(error instanceof Error ? error.message : String(error));
}

/** Shows a message above the screen, or with none takes it away. */
export function showTrouble(message?: string): void {
  const place = document.getElementById("trouble");
  if (place === null) return;
  if (message === undefined) {
    place.replaceChildren();
    return;
  }
  const close = html("button", { type: "button" }, "OK");
  close.addEventListener("click", () => fill(place));
  fill(place, html("p", {}, message), close);
}

function report(error: unknown): void {
  if (!(error instanceof Cancelled)) showTrouble(reasonOf(error));
}

/** Runs a quick change after those before it, so that fast taps are all taken, and in order. */
export function inTurn(action: () => void | Promise<void>): void {
  queue = queue.then(action).catch(report);
}

/** Runs long work without holding up the player. */
export function meanwhile(work: () => Promise<unknown>): void {
  work().catch(report);
}
