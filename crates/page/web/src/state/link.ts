// A screen's state as text: `tour?size=5x5&path=a1,b3`. It follows the `#` of the address, and
// is also what is stored. Only its form is checked here; the engine judges squares and moves.

import type { Board, Written } from "../engine/protocol";

export const MAX_TITLE_LENGTH = 80;

type Value = string | number | boolean | string[] | undefined;
export type Fields = Record<string, Value>;

/** The field that holds a player's moves, on each screen that has any. */
const MOVES: Partial<Record<string, string>> = { tour: "path", clues: "entries", swap: "moves" };
/** The fields that change how an activity looks, and not which one it is. */
const LOOKS = ["title", "counted", "paper", "chequered", "key"];

/** The fields of a link. A missing or ill-formed one throws. */
export class Link {
  readonly screen: string;
  readonly #fields: URLSearchParams;

  constructor(text: string) {
    const [screen = "", ...query] = text.split("?");
    this.screen = screen;
    this.#fields = new URLSearchParams(query.join("?"));
  }

  get isBare(): boolean {
    return this.#fields.toString() === "";
  }

  /** What there is to do. Links that differ only in their moves or their looks share it. */
  get activity(): string {
    const task = [...this.#fields]
      .filter(([name]) => name !== MOVES[this.screen] && !LOOKS.includes(name))
      .filter(([, value]) => value !== "" && value !== "no")
      .map(([name, value]) =>
        ["size", "holes", "clues"].includes(name)
          ? `${name}=${value.toLowerCase().split(",").sort().join()}`
          : `${name}=${value}`,
      );
    return `${this.screen}?${task.sort().join("&")}`;
  }

  /** The tab that leads here. */
  get tab(): string {
    return this.has("step") ? "learn" : this.screen;
  }

  get takesMoves(): boolean {
    return this.screen in MOVES;
  }

  get moves(): string[] {
    return this.list(MOVES[this.screen] ?? "");
  }

  /** How many of the first moves are not the player's: a step of the ladder has its start. */
  get given(): number {
    return this.has("step") ? 1 : 0;
  }

  get isBegun(): boolean {
    return this.moves.length > this.given;
  }

  withMoves(moves: string[]): Link {
    const name = MOVES[this.screen];
    return name === undefined ? this : this.with({ [name]: moves });
  }

  /** This link with some fields changed. One that is empty or false is left out. */
  with(fields: Fields): Link {
    const query = new URLSearchParams(this.#fields);
    for (const [name, value] of Object.entries(fields)) {
      const text = value === true ? "yes" : String(value === false ? "" : (value ?? ""));
      if (text === "") query.delete(name);
      else query.set(name, text);
    }
    return new Link(`${this.screen}?${query.toString()}`);
  }

  toString(): string {
    const query = this.#fields.toString().replaceAll("%2C", ",").replaceAll("%2F", "/");
    return this.isBare ? this.screen : `${this.screen}?${query}`;
  }

  has(name: string): boolean {
    return this.#fields.has(name);
  }

  text(name: string): string {
    const text = this.#fields.get(name);
    if (text === null) throw new Error(`its “${name}” is missing`);
    return text;
  }

  /** The first choice, if the field is missing. */
  choice<T extends string>(name: string, choices: readonly T[]): T {
    const choice = choices.find((choice) => !this.has(name) || choice === this.text(name));
    if (choice === undefined) throw new Error(`its “${name}” makes no sense`);
    return choice;
  }

  flag(name: string): boolean {
    return this.choice(name, ["no", "yes"]) === "yes";
  }

  number(name: string): number {
    return wholeNumber(this.text(name), name);
  }

  list(name: string): string[] {
    return (this.#fields.get(name) ?? "").split(",").filter((item) => item !== "");
  }

  /** Numbers on squares: `1-a1,7-c3`. */
  written(name: string): Written {
    return this.list(name).map((item) => {
      const [number = "", ...square] = item.split("-");
      return [wholeNumber(number, name), square.join("-")];
    });
  }

  get board(): Board {
    return { size: this.text("size"), holes: this.list("holes"), closed: this.flag("closed") };
  }

  get title(): string {
    return Array.from(this.#fields.get("title") ?? "")
      .slice(0, MAX_TITLE_LENGTH)
      .join("");
  }

  /** Throws if there is a field that nothing reads, as when a link is cut short in mid-word. */
  allowOnly(names: readonly string[]): void {
    const stray = [...this.#fields.keys()].find((name) => !names.includes(name));
    if (stray !== undefined) throw new Error(`I do not know what “${stray}” means in it`);
  }
}

function wholeNumber(text: string, name: string): number {
  if (!/^\d{1,6}$/.test(text)) throw new Error(`its “${name}” has a broken number`);
  return Number(text);
}

export function writtenField(written: Written): string[] {
  return written.map(([number, square]) => `${number}-${square}`);
}
