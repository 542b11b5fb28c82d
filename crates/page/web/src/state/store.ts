// What is kept between visits. Where a browser allows no storage, it lasts until the page closes.

const PREFIX = "knights:";
const thisVisit = new Map<string, string>();

export function recall(key: string): string | undefined {
  try {
    return localStorage.getItem(PREFIX + key) ?? thisVisit.get(key);
  } catch {
    return thisVisit.get(key);
  }
}

export function keep(key: string, value: string): void {
  try {
    localStorage.setItem(PREFIX + key, value);
  } catch {
    thisVisit.set(key, value);
  }
}

export function recallNumber(key: string): number | undefined {
  const number = Number(recall(key));
  return Number.isInteger(number) ? number : undefined;
}
