import { type Child, html } from "./dom";

/** A screen with a board: its words on top, the play on the left and the panels on the right. */
export function frame(top: Child[], play: Child[], panels: Child[]): HTMLElement {
  return html(
    "div",
    { class: "screen" },
    html("div", { class: "top" }, ...top),
    html("div", { class: "play" }, ...play),
    html("div", { class: "side" }, ...panels),
  );
}
