// The browser's address and history. A browser refuses very frequent changes, so they may wait.

const RETRY_MILLISECONDS = 500;
let retry: ReturnType<typeof setTimeout> | undefined;

/** Shows a link, in a new entry if Back should return to the old one. `state` survives a reload. */
export function showInAddress(text: string, state: unknown, isNewEntry = false): void {
  leaveAddress();
  const address = new URL(`#${text}`, location.href).href;
  try {
    history[isNewEntry ? "pushState" : "replaceState"](state, "", address);
  } catch {
    // Safari and Firefox throw, and Chromium does nothing.
  }
  if (location.href === address) return;
  retry = setTimeout(() => showInAddress(text, state, isNewEntry), RETRY_MILLISECONDS);
}

/** Drops a change that still waits, because the player has gone elsewhere. */
export function leaveAddress(): void {
  clearTimeout(retry);
}
