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
