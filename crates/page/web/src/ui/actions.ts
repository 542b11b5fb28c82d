// Running what the player asks for, and saying so when it fails.

import { Cancelled } from "../engine/lane";
import { say } from "./voice";
import { sentence } from "./words";

let queue: Promise<void> = Promise.resolve();

export function reasonOf(error: unknown): string {
  return sentence(error instanceof Error ? error.message : String(error));
}

function report(error: unknown): void {
  if (!(error instanceof Cancelled)) say("bad", reasonOf(error));
}

/** Runs a quick change after those before it, so that fast taps are all taken, and in order. */
export function inTurn(action: () => void | Promise<void>): void {
  queue = queue.then(action).catch(report);
}

/** Runs long work without holding up the player. */
export function meanwhile(work: () => Promise<unknown>): void {
  work().catch(report);
}
