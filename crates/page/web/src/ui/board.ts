// A board that can be tapped, walked with the arrow keys, and read aloud.

import type { Cell, Layout, Square } from "../engine/protocol";
import { inTurn } from "./actions";
import { type Child, classes, fill, html, svg } from "./dom";

export interface Look {
  /** What a screen reader says after the square's name. */
  says: (string | false | undefined)[];
  marks?: Record<string, boolean | undefined>;
  content?: Child[];
  colours?: { fill: string; ink: string };
}

export interface Line {
  from: Square;
  to: Square;
  kind?: "closing" | "broken";
}

/** The most squares that a knight goes in one direction. */
const JUMP = 2;

export class BoardView {
  readonly element = html("div", { class: "board-room" });
  readonly #grid = html("div", { class: "grid", role: "grid", tabindex: -1 });
  readonly #lines = svg("svg", { class: "lines", "aria-hidden": "true" });
  #layout: Layout | undefined;
  #cells: HTMLElement[] = [];
  /** The one cell that the Tab key stops on. */
  #cursor = 0;

  constructor(readonly onChoose: (cell: Cell) => void | Promise<void>) {
    this.#grid.addEventListener("keydown", (event) => this.#press(event));
  }

  show(layout: Layout, look: (cell: Cell) => Look, lines: Line[] = [], chequered = true): void {
    if (layout.rows !== this.#layout?.rows || layout.columns !== this.#layout.columns) {
      this.#build(layout);
    }
    this.#layout = layout;
    layout.cells.forEach((cell, at) => {
      const element = this.#cells[at];
      if (element === undefined) return;
      const { says, marks, content, colours }: Look = cell.hole ? { says: ["hole"] } : look(cell);
      const dark = chequered && cell.dark;
      element.className = classes({ cell: true, dark, hole: cell.hole, ...marks });
      element.dataset.square = cell.name;
      element.setAttribute("aria-label", [cell.name, ...says].filter(Boolean).join(", "));
      element.style.backgroundColor = colours?.fill ?? "";
      element.style.color = colours?.ink ?? "";
      fill(element, ...(content ?? []));
    });
    const places = new Map(layout.cells.map((cell, at) => [cell.name, at]));
    const centre = (square: Square): string => {
      const at = places.get(square) ?? 0;
      return `${(at % layout.columns) + 0.5} ${Math.floor(at / layout.columns) + 0.5}`;
    };
    const draw = ({ from, to, kind }: Line): SVGElement =>
      svg("path", { class: kind, d: `M${centre(from)}L${centre(to)}` });
    this.#lines.replaceChildren(...lines.map(draw));
  }

  /** The square that the keyboard is on. */
  get cursor(): Cell | undefined {
    return this.#layout?.cells[this.#cursor];
  }

  /** Makes a square the one that the keyboard starts from, and brings its surroundings into view. */
  pointAt(square: Square | undefined): void {
    const at = this.#layout?.cells.findIndex((cell) => cell.name === square) ?? -1;
    const cell = this.#cells[at];
    if (cell === undefined) return;
    if (!this.#cells.some((it) => it === document.activeElement)) this.#moveCursor(at);
    // A screen that is being opened has no size yet.
    requestAnimationFrame(() => this.#scrollTo(cell));
  }

  #scrollTo(cell: HTMLElement): void {
    const [room, box] = [this.element.getBoundingClientRect(), cell.getBoundingClientRect()];
    const reach = (JUMP + 1) * box.width;
    const shift = (from: number, length: number): number =>
      from < reach || from > length - reach ? from - length / 2 : 0;
    this.element.scrollBy(
      shift(box.x + box.width / 2 - room.x, room.width),
      shift(box.y + box.height / 2 - room.y, room.height),
    );
  }

  #build({ rows, columns, files }: Layout): void {
    this.#cells = Array.from({ length: rows * columns }, (_, at) => {
      const cell = html("div", { role: "gridcell", tabindex: -1 });
      cell.addEventListener("click", () => this.#choose(at));
      cell.addEventListener("focus", () => this.#moveCursor(at));
      return cell;
    });
    const row = (_: unknown, at: number): HTMLElement =>
      html("div", { role: "row" }, ...this.#cells.slice(at * columns, (at + 1) * columns));
    const labels = (name: string, texts: string[]): HTMLElement =>
      html("div", { class: name, "aria-hidden": "true" }, ...texts.map((t) => html("span", {}, t)));
    const ranks = Array.from({ length: rows }, (_, at) => String(rows - at));
    this.#grid.replaceChildren(...Array.from({ length: rows }, row));
    this.#grid.setAttribute("aria-label", `Board of ${rows} rows and ${columns} columns`);
    this.#lines.setAttribute("viewBox", `0 0 ${columns} ${rows}`);
    const field = html("div", { class: "field" }, this.#grid, this.#lines);
    const frame = { class: "board", style: `--rows: ${rows}; --columns: ${columns}` };
    fill(this.element, html("div", frame, labels("ranks", ranks), field, labels("files", files)));
    this.#moveCursor((rows - 1) * columns);
  }

  #moveCursor(to: number): void {
    this.#cells[this.#cursor]?.setAttribute("tabindex", "-1");
    this.#cells[to]?.setAttribute("tabindex", "0");
    this.#cursor = to;
  }

  #choose(at: number): void {
    this.#moveCursor(at);
    inTurn(() => {
      const cell = this.#layout?.cells[at];
      return cell && this.onChoose(cell);
    });
  }

  #press(event: KeyboardEvent): void {
    if (this.#layout === undefined || event.altKey || event.ctrlKey || event.metaKey) return;
    const { columns } = this.#layout;
    const column = this.#cursor % columns;
    const steps: Partial<Record<string, number>> = {
      ArrowLeft: column > 0 ? -1 : 0,
      ArrowRight: column < columns - 1 ? 1 : 0,
      ArrowUp: -columns,
      ArrowDown: columns,
      Home: -column,
      End: columns - 1 - column,
    };
    const step = steps[event.key];
    if (step !== undefined) {
      if (this.#cursor + step in this.#cells) this.#moveCursor(this.#cursor + step);
      this.#cells[this.#cursor]?.focus();
    } else if (event.key === "Enter" || event.key === " ") {
      if (event.target === this.#grid) this.#cells[this.#cursor]?.focus();
      else if (!event.repeat) this.#choose(this.#cursor);
    } else {
      return;
    }
    event.preventDefault();
  }
}
