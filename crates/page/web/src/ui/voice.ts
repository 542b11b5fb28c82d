// The one place where the page speaks. Each screen keeps it in view, and the newest message wins.

import { type Child, fill, html } from "./dom";

export type Tone = "plain" | "good" | "bad";
/** Words, and the buttons that go with them. */
export type Message = [tone: Tone, words: string, ...buttons: Child[]];

export const voice = html("div", { class: "voice", role: "status" });

export function say(...[tone, words, ...buttons]: Message): void {
  const extras = buttons.some(Boolean) && html("div", { class: "buttons" }, ...buttons);
  voice.dataset.tone = tone;
  fill(voice, html("p", {}, words), extras);
}

/** Tells, when asked later, whether nothing has been said since now. */
export function watchVoice(): () => boolean {
  const words = voice.firstChild;
  return () => voice.firstChild === words;
}
