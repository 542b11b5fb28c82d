// The board's squares, untangled into the ring that their jumps make.

import type { Square, SwapState } from "../engine/protocol";
import { inTurn } from "../ui/actions";
import { classes, html, svg } from "../ui/dom";
import { knight } from "../ui/knight";

const RADIUS = 92;
const NAME_RADIUS = 133;
const LARGEST_BEAD = 25;

export function drawRing(
  ring: Square[],
  { knights }: SwapState,
  { held, targets }: { held: Square | undefined; targets: Square[] },
  choose: (square: Square) => Promise<void>,
): Element[] {
  const size = Math.min(LARGEST_BEAD, (RADIUS * 2.6) / ring.length);
  const bead = (square: Square, at: number): SVGElement => {
    const angle = (2 * Math.PI * at) / ring.length;
    const across = Math.sin(angle);
    const down = -Math.cos(angle);
    const side = knights[square];
    const box = { x: RADIUS * across - size * 0.8, y: RADIUS * down - size * 0.8 };
    const element = svg(
      "g",
      {
        class: classes({ bead: true, held: square === held, reachable: targets.includes(square) }),
      },
      svg("circle", { cx: RADIUS * across, cy: RADIUS * down, r: size }),
      side && svg("svg", { ...box, width: size * 1.6, height: size * 1.6 }, knight(side)),
      svg("text", { x: NAME_RADIUS * across, y: NAME_RADIUS * down }, square),
    );
    element.addEventListener("click", () => inTurn(() => choose(square)));
    return element;
  };
  const inWords = ring.map((square) => `${square} ${knights[square] ?? "empty"}`).join(", ");
  return [
    svg(
      "svg",
      {
        class: "ring",
        viewBox: "-150 -150 300 300",
        role: "img",
        "aria-label": `A ring: ${inWords}`,
      },
      svg("circle", { class: "thread", r: RADIUS }),
      ...ring.map(bead),
    ),
    html(
      "p",
      { class: "note" },
      "Join the squares that are one jump apart, then untangle the thread. It makes a ring! " +
        "No knight can pass another, so they must all walk round the same way. " +
        "You can play on the ring too.",
    ),
  ];
}
