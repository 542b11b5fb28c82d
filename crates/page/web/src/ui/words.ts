import type { Board } from "../engine/protocol";

export function plural(count: number | string, noun: string): string {
  return `${count} ${noun}${String(count) === "1" ? "" : "s"}`;
}

/** A reason from the engine as a sentence. A square's name keeps its small letter. */
export function sentence(reason: string): string {
  const text = reason.replace(/^[a-z](?![a-z]?\d)/, (letter) => letter.toUpperCase());
  return /[.!?]$/.test(text) ? text : `${text}.`;
}

export function sizeName({ rows, columns }: { rows: number; columns: number }): string {
  return `${rows}×${columns}`;
}

/** The most holes that are named one by one. */
const FEW_HOLES = 6;

/** Such as `5×5 without a1, c3`. */
export function boardName({ size, holes }: Board): string {
  const missing = holes.length > FEW_HOLES ? plural(holes.length, "square") : holes.join(", ");
  return size.replace(/x/i, "×") + (missing && ` without ${missing}`);
}
