// Choosing a board.

import type { Board, Cell, Layout } from "../engine/protocol";
import { numberSelect, row, toggle } from "./controls";

export const MAX_SIDE = 50;

/** The fields for a board's size and kind of tour. A new size has no holes. */
export function boardFields(
  start: Pick<Layout, "rows" | "columns">,
  board: () => Board,
  change: (board: Board) => void | Promise<void>,
  maxSide = MAX_SIDE,
): HTMLElement[] {
  const sides = { rows: start.rows, columns: start.columns };
  const side = (label: string, name: keyof typeof sides): HTMLElement =>
    numberSelect(label, maxSide, sides[name], (length) => {
      sides[name] = length;
      return change({ ...board(), size: `${sides.rows}x${sides.columns}`, holes: [] });
    });
  return [
    row(side("Rows", "rows"), side("Columns", "columns")),
    toggle(
      "Closed tour",
      board().closed,
      (closed) => change({ ...board(), closed }),
      "It must end one jump from its start.",
    ),
  ];
}

/** The board with a square made a hole, or a hole filled in. */
export function withHoleToggled(board: Board, layout: Layout, tapped: Cell): Board {
  const holes = layout.cells.filter((cell) => cell.hole !== (cell.name === tapped.name));
  return { ...board, holes: holes.map((cell) => cell.name) };
}
