// The best that the player has done at each tour.

import type { Game } from "../engine/protocol";
import { keep, recall, recallNumber } from "./store";

type Task = Omit<Game, "path">;

function key({ board, route }: Task): string {
  return [board.size, board.holes, board.closed ? "closed" : "open", route].join(" ");
}

export function bestOf(task: Task): { squares: number; finished: boolean } {
  const squares = recallNumber(`best ${key(task)}`) ?? 0;
  return { squares, finished: recall(`finished ${key(task)}`) !== undefined };
}

export function recordScore(task: Task, squares: number, isFinished: boolean): void {
  if (squares > bestOf(task).squares) keep(`best ${key(task)}`, String(squares));
  if (isFinished) keep(`finished ${key(task)}`, "yes");
}
