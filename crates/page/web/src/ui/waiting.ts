// Long work that the player waits for.

import { Cancelled } from "../engine/lane";
import { button } from "./controls";
import { html } from "./dom";
import { type Tone, say } from "./voice";

/** Says what is going on, with a bar and Stop, until the work is done. The caller says the rest. */
export function waitFor<T>(
  words: string,
  lane: { cancel: (reason: Error) => void },
  work: (onProgress: (done: number) => void) => Promise<T>,
  tone: Tone = "plain",
): Promise<T> {
  const bar = html("progress", { "aria-label": "How much is done" });
  const stop = (): void => {
    lane.cancel(new Cancelled());
    say("plain", "Stopped.");
  };
  say(tone, words, bar, button("Stop", stop));
  return work((done) => (bar.value = done));
}
