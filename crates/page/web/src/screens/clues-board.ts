// A clue puzzle, drawn on a board.

import type { Cell, GridState, Square } from "../engine/protocol";
import type { BoardView, Line, Look } from "../ui/board";
import { html } from "../ui/dom";

export function drawGrid(view: BoardView, grid: GridState, hinted?: Square): void {
  const { layout, clues, entries, links } = grid;
  const numbers = new Map([...clues, ...entries].map(([number, square]) => [square, number]));
  const given = new Set(clues.map(([, square]) => square));
  const clashing = new Set(links.flatMap(({ from, to, legal }) => (legal ? [] : [from, to])));
  const look = ({ name }: Cell): Look => {
    const number = numbers.get(name);
    const isClue = given.has(name);
    const wrong = clashing.has(name);
    return {
      says: [
        number === undefined ? "empty" : `${isClue ? "clue" : "number"} ${number}`,
        wrong && "breaks the path",
      ],
      marks: { clue: isClue, wrong, hinted: name === hinted },
      content: [number !== undefined && html("span", { class: "disc" }, String(number))],
    };
  };
  const line = ({ from, to, legal }: GridState["links"][number]): Line => ({
    from,
    to,
    kind: legal ? undefined : "broken",
  });
  view.show(layout, look, links.map(line));
}
