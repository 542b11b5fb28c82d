import { type Child, html } from "./dom";
import { voice } from "./voice";

/** What fills the window. The voice is outside the part that scrolls, and so always in view. */
export function sheet(name: string, ...children: Child[]): HTMLElement {
  return html(
    "div",
    { class: `screen ${name}` },
    html("div", { class: "scroll" }, ...children),
    voice,
  );
}

/** A screen with a board: its words on top, the play on the left and the panels on the right. */
export function frame(name: string, top: Child[], play: Child[], panels: Child[]): HTMLElement {
  return sheet(
    `activity ${name}`,
    html("div", { class: "top" }, ...top),
    html("div", { class: "play" }, ...play),
    html("div", { class: "side" }, ...panels),
  );
}
