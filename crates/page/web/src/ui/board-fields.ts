// Choosing a board.

import type { Board, Cell, Layout } from "../engine/protocol";
import { type Control, numberSelect, row, toggle } from "./controls";
import { html } from "./dom";

export const MAX_SIDE = 50;
export const FIRST_BOARD: Board = { size: "5x5", holes: [], closed: false };

/** The fields for a board's size and kind of tour. A new size has no holes. */
export function boardFields(
  change: (board: Board) => void | Promise<void>,
  maxSide = MAX_SIDE,
): Control<[Board, Layout]> {
  let board = FIRST_BOARD;
  let sides = { rows: 0, columns: 0 };
  const side = (label: string, name: keyof typeof sides): Control<number> =>
    numberSelect(label, maxSide, (length) => {
      sides[name] = length;
      board = { ...board, size: `${sides.rows}x${sides.columns}`, holes: [] };
      return change(board);
    });
  const [rows, columns] = [side("Rows", "rows"), side("Columns", "columns")];
  const closed = toggle(
    "Closed tour",
    (isOn) => change((board = { ...board, closed: isOn })),
    "It must end one jump from its start.",
  );
  return {
    element: html("div", { class: "stack" }, row(rows.element, columns.element), closed.element),
    set([shown, layout]) {
      board = shown;
      sides = { rows: layout.rows, columns: layout.columns };
      rows.set(layout.rows);
      columns.set(layout.columns);
      closed.set(board.closed);
    },
  };
}

export function holesToggle(change: (isOn: boolean) => void): HTMLElement {
  return toggle("Make holes", change, "Tap a square to take it out.").element;
}

/** The board with a square made a hole, or a hole filled in. */
export function withHoleToggled(board: Board, layout: Layout, tapped: Cell): Board {
  const holes = layout.cells.filter((cell) => cell.hole !== (cell.name === tapped.name));
  return { ...board, holes: holes.map((cell) => cell.name) };
}
