// A screen's state as text: `tour?size=5x5&path=a1,b3`. It follows the `#` of the address, and
// is also what is stored. Only its form is checked here; the engine judges squares and moves.

import type { Board, Written } from "../engine/protocol";
import { keep } from "./store";

export const MAX_TITLE_LENGTH = 80;

type Value = string | number | boolean | string[] | undefined;
export type Fields = Record<string, Value>;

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

  has(name: string): boolean {
    return this.#fields.has(name);
  }

  text(name: string): string {
    const text = this.#fields.get(name);
    if (text === null) throw new Error(`its “${name}” is missing`);
    return text;
  }

  choice<T extends string>(name: string, choices: readonly T[]): T {
    const choice = choices.find((choice) => choice === this.text(name));
    if (choice === undefined) throw new Error(`its “${name}” makes no sense`);
    return choice;
  }

  flag(name: string): boolean {
    return this.has(name) && this.choice(name, ["yes", "no"]) === "yes";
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

export function linkText(screen: string, fields: Fields): string {
  const query = new URLSearchParams();
  for (const [name, value] of Object.entries(fields)) {
    const text = value === true ? "yes" : String(value === false ? "" : (value ?? ""));
    if (text !== "") query.set(name, text);
  }
  return `${screen}?${query.toString().replaceAll("%2C", ",").replaceAll("%2F", "/")}`;
}

/** Puts a screen's state in the address, and keeps it for the next visit. */
export function save(screen: string, fields: Fields): void {
  const text = linkText(screen, fields);
  keep(screen, text);
  showInAddress(text);
}

export function showInAddress(text: string): void {
  try {
    history.replaceState(null, "", `#${text}`);
  } catch {
    // Safari refuses very frequent changes. The next one catches up.
  }
}
