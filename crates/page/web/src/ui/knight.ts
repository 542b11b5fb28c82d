import type { Side } from "../engine/protocol";
import { svg } from "./dom";

const OUTLINE =
  "M24 90h56v-9h-4C78 52 73 25 50 19L47 8l-8 11c-6 2-10 8-12 14L16 52c-2 5 2 10 7 10 4 0 6-4 " +
  "10-6 5-2 11-3 14-8 1 13-18 18-18 33h-5z";

export function knight(side: Side): SVGElement {
  return svg(
    "svg",
    { class: `knight ${side}`, viewBox: "0 0 100 100", "aria-hidden": "true" },
    svg("path", { class: "body", d: OUTLINE }),
    svg("path", { class: "mane", d: "M55 29c10 7 14 24 13 44M32 81h41" }),
    svg("circle", { cx: 37, cy: 34, r: 3 }),
  );
}
