// The way in: how a knight moves, and the practice ladder.

import { rules } from "../engine/lane";
import type { Layout, Position, Rung } from "../engine/protocol";
import { Link } from "../state/link";
import { bestOf } from "../state/scores";
import { Work } from "../state/work";
import { note } from "../ui/controls";
import { type Child, classes, html, svg } from "../ui/dom";
import { sheet } from "../ui/frame";
import { knight } from "../ui/knight";
import { voice } from "../ui/voice";

export async function openLadder(place: HTMLElement): Promise<void> {
  const rungs = await rules.ask("ladder", undefined);
  const layouts = await Promise.all(rungs.map((rung) => rules.ask("layout", rung.board)));
  const board = { size: "5x5", holes: [], closed: false };
  const example = await rules.ask("position", { board, route: [], path: ["c3"] });
  const next = rungs.findIndex((rung) => !bestOf(rung).finished);
  const [href, label] =
    next < 0
      ? ["#tour", "All done! Now choose your own board"]
      : [
          stepLink(next + 1),
          next === 0 ? "Start with a small board" : `Go on with step ${next + 1}`,
        ];
  const words = html(
    "div",
    {},
    html("h1", {}, "Can you visit every square?"),
    html(
      "p",
      {},
      "A knight jumps in an L: two squares one way, then one to the side. " +
        "Land on every square just once, and you have made a knight’s tour.",
    ),
    html("a", { class: "button main", href }, label),
  );
  const cards = layouts.map((layout, at) => rungs[at] && card(rungs[at], layout, at + 1));
  const home = sheet(
    "home",
    html("div", { class: "hero" }, words, jumps(example)),
    html("h2", {}, "The practice ladder"),
    html("ol", { class: "ladder" }, ...cards),
    note("Everything happens on this device. Nothing is sent anywhere."),
  );
  voice.replaceChildren();
  place.replaceChildren(home);
}

/** Each step remembers its own path. */
export function stepLink(step: number): string {
  return `#${Work.resumed(new Link(`tour?step=${step}`)).link.toString()}`;
}

function card(rung: Rung, layout: Layout, step: number): HTMLElement {
  const { squares, finished } = bestOf(rung);
  const tried = squares > 1 ? `Best: ${squares} of ${layout.squares}` : `${layout.squares} squares`;
  const dots = rung.route.map((square) => dot(layout, square, 0.36));
  const link = html(
    "a",
    { href: stepLink(step), class: classes({ finished }) },
    miniature(layout, { "aria-hidden": "true" }, ...dots),
    html(
      "span",
      {},
      html("small", {}, `Step ${step}`),
      html("strong", {}, rung.heading),
      html("small", { class: "score" }, finished ? "✓ Done" : tried),
    ),
  );
  return html("li", {}, link);
}

function jumps({ layout, path, moves }: Position): SVGElement {
  const from = place(layout, path[0]);
  const legs = moves.map(({ square }) => {
    const to = place(layout, square);
    const isWide = Math.abs(to.x - from.x) > Math.abs(to.y - from.y);
    const turns = isWide ? `H${to.x}V${to.y}` : `V${to.y}H${to.x}`;
    return svg("path", { class: "leg", d: `M${from.x} ${from.y}${turns}` });
  });
  const piece = svg(
    "svg",
    { x: from.x - 0.5, y: from.y - 0.5, width: 1, height: 1 },
    knight("black"),
  );
  return miniature(
    layout,
    { role: "img", "aria-label": "A knight in the middle of a board, and its eight jumps" },
    ...legs,
    ...moves.map(({ square }) => dot(layout, square, 0.2)),
    svg("rect", { class: "dark", x: from.x - 0.5, y: from.y - 0.5, width: 1, height: 1 }),
    piece,
  );
}

function miniature(layout: Layout, role: Record<string, string>, ...marks: Child[]): SVGElement {
  const squares = layout.cells.map(({ name, dark }) => {
    const { x, y } = place(layout, name);
    return svg("rect", { class: classes({ dark }), x: x - 0.5, y: y - 0.5, width: 1, height: 1 });
  });
  const viewBox = `0 0 ${layout.columns} ${layout.rows}`;
  return svg("svg", { class: "miniature", viewBox, ...role }, ...squares, ...marks);
}

function dot(layout: Layout, square: string, r: number): SVGElement {
  const { x, y } = place(layout, square);
  return svg("circle", { class: "dot", cx: x, cy: y, r });
}

function place({ cells, columns }: Layout, square?: string): { x: number; y: number } {
  const at = cells.findIndex((cell) => cell.name === square);
  return { x: (at % columns) + 0.5, y: Math.floor(at / columns) + 0.5 };
}
