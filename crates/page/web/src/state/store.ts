// What is kept between visits. Where a browser has no room, it lasts as long as it can.

const PREFIX = "knights:";
/** What no storage would take. */
const thisVisit = new Map<string, string>();

/** Even naming a storage throws where a browser forbids it. */
function tried<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

export function recall(key: string): string | undefined {
  return (
    thisVisit.get(key) ??
    tried(() => sessionStorage.getItem(PREFIX + key)) ??
    tried(() => localStorage.getItem(PREFIX + key)) ??
    undefined
  );
}

/** Says whether the value will outlast this tab. If not, it hides the older one that will. */
export function keep(key: string, value: string): boolean {
  const putIn = (storage: Storage): boolean => {
    storage.setItem(PREFIX + key, value);
    return true;
  };
  thisVisit.delete(key);
  tried(() => sessionStorage.removeItem(PREFIX + key));
  if (tried(() => putIn(localStorage))) return true;
  if (!tried(() => putIn(sessionStorage))) thisVisit.set(key, value);
  return false;
}

export function recallNumber(key: string): number | undefined {
  const number = Number(recall(key));
  return Number.isInteger(number) ? number : undefined;
}

export function recallJson(key: string): unknown {
  return tried((): unknown => JSON.parse(recall(key) ?? ""));
}

export function keysStarting(start: string): string[] {
  const stored = [() => localStorage, () => sessionStorage]
    .flatMap((storage) => tried(() => Object.keys(storage())) ?? [])
    .filter((key) => key.startsWith(PREFIX))
    .map((key) => key.slice(PREFIX.length));
  return [...new Set([...stored, ...thisVisit.keys()])].filter((key) => key.startsWith(start));
}
