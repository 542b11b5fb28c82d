// A tour in play, drawn on a board.

import type { BySquare, Cell, Count, Game, Position, Square } from "../engine/protocol";
import type { BoardView, Line, Look } from "../ui/board";
import { html } from "../ui/dom";
import { knight } from "../ui/knight";
import { plural } from "../ui/words";

/** The most characters of a count that fit on a square. */
export const LONGEST_ON_A_SQUARE = 7;

export interface Shown {
  moves: boolean;
  exits: boolean;
  colours: boolean;
  numbers: boolean;
  path: boolean;
  tours: BySquare<Count>;
}

export function drawTour(view: BoardView, game: Game, position: Position, shown: Shown): void {
  const { route, board } = game;
  const { layout, path, moves, stage } = position;
  const closes = position.closes && (stage === "finished" || (board.closed && stage === "stuck"));
  const steps = new Map(path.map((square, at) => [square, at + 1]));
  const exitsOf = new Map(moves.map(({ square, exits }) => [square, exits]));
  const fewest = Math.min(...exitsOf.values());

  const letterOf = (square: Square): string | false =>
    route.includes(square) && String.fromCharCode(65 + route.indexOf(square));

  const visited = (step: number): Look => {
    const isHere = step === path.length;
    const number = shown.numbers ? String(step) : "";
    return {
      says: [`number ${step}`, isHere && "the knight is here"],
      marks: { here: isHere, first: step === 1 },
      content: isHere
        ? [knight("black"), html("span", { class: "corner" }, number)]
        : [html("span", { class: "disc" }, number)],
    };
  };

  const free = ({ name }: Cell): Look => {
    const exits = exitsOf.get(name);
    const tours = shown.tours[name];
    const isMove = exits !== undefined && shown.moves && path.length > 0;
    const hasExits = exits !== undefined && shown.exits;
    return {
      says: [
        "empty",
        isMove && "you can jump here",
        hasExits && plural(exits, "exit"),
        tours && plural(tours, "tour"),
      ],
      marks: { fewest: hasExits && exits === fewest, counted: tours !== undefined },
      content: [
        (isMove || hasExits) && html("span", { class: "target" }, hasExits && String(exits)),
        tours &&
          html(
            "span",
            { class: tours === "0" ? "pill none" : "pill" },
            tours.length > LONGEST_ON_A_SQUARE ? "lots" : tours,
          ),
      ],
    };
  };

  const look = (cell: Cell): Look => {
    const step = steps.get(cell.name);
    const look = step === undefined ? free(cell) : visited(step);
    // A start alone needs no letter.
    const letter = route.length > 1 && letterOf(cell.name);
    const colour = shown.colours && (cell.dark ? "dark" : "light");
    return {
      ...look,
      says: [...look.says, letter && `letter ${letter}`, colour],
      content: [...(look.content ?? []), letter && html("span", { class: "letter" }, letter)],
    };
  };

  const lines = path.flatMap((from, at): Line[] => {
    const to = path[at + 1] ?? (closes ? path[0] : undefined);
    return to === undefined ? [] : [{ from, to, kind: at + 1 in path ? undefined : "closing" }];
  });
  view.show(layout, look, shown.path ? lines : [], shown.colours);
}
