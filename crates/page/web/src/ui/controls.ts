// Buttons, fields and panels.

import { inTurn } from "./actions";
import { type Child, fill, html } from "./dom";

type Action<Arguments extends unknown[] = []> = (...values: Arguments) => void | Promise<void>;
export type Choices<T> = readonly (readonly [value: T, label: string])[];

/** A field, which shows whatever the screen last set. */
export interface Control<T> {
  element: HTMLElement;
  set: (value: T) => void;
}

export function button(label: string, action: Action, style?: string): HTMLButtonElement {
  const element = html("button", { type: "button", class: style }, label);
  // An earlier tap that still waits its turn may turn the button on, as Undo does for Redo.
  const press: Action = () => (element.ariaDisabled === "true" ? undefined : action());
  element.addEventListener("click", () => inTurn(press));
  return element;
}

/** Unlike a disabled button, one that is turned off this way keeps the focus. */
export function enable(element: HTMLElement, isOn: boolean): void {
  element.setAttribute("aria-disabled", String(!isOn));
}

/** Takes the value at once, since a change that is ahead in the queue may set the field again. */
function onChange<T>(
  input: HTMLElement,
  read: () => T,
  action: Action<[T]>,
  event = "change",
): void {
  input.addEventListener(event, () => {
    const value = read();
    inTurn(() => action(value));
  });
}

export function toggle(label: string, action: Action<[boolean]>, detail = ""): Control<boolean> {
  const input = html("input", { type: "checkbox" });
  onChange(input, () => input.checked, action);
  const words = html("span", {}, label, detail && html("small", {}, detail));
  const element = html("label", { class: "toggle" }, input, words);
  return { element, set: (isOn) => (input.checked = isOn) };
}

/** A value that is none of the choices is added to them, under the name that `nameOf` gives. */
export function select<T extends string>(
  label: string,
  choices: Choices<T>,
  action: Action<[T]>,
  nameOf: (value: T) => string = String,
): Control<T> {
  const option = ([value, text]: Choices<T>[number]): Node => html("option", { value }, text);
  const input = html("select", {}, ...choices.map(option));
  onChange(input, () => input.value as T, action);
  const set = (value: T): void => {
    const isKnown = Array.from(input.options).some((known) => known.value === value);
    if (!isKnown) input.append(option([value, nameOf(value)]));
    input.value = value;
  };
  return { element: field(label, input), set };
}

export function numberSelect(
  label: string,
  most: number,
  action: Action<[number]>,
): Control<number> {
  const choices = Array.from({ length: most }, (_, at) => [`${at + 1}`, `${at + 1}`] as const);
  const { element, set } = select<string>(label, choices, (value) => action(Number(value)));
  return { element, set: (number) => set(String(number)) };
}

/** `action` follows each key, or with the event `change` only the finished text. */
export function textField(
  label: string,
  maxlength: number,
  action: Action<[string]>,
  event: "input" | "change" = "input",
): Control<string> {
  const input = html("input", { type: "text", maxlength });
  onChange(input, () => input.value, action, event);
  const set = (text: string): void => {
    // The screen lags behind somebody who types quickly.
    if (document.activeElement !== input) input.value = text;
  };
  return { element: field(label, input), set };
}

export function field(label: string, input: HTMLElement): HTMLElement {
  input.setAttribute("aria-label", label);
  return html("label", { class: "labelled" }, html("span", {}, label), input);
}

export function row(...children: Child[]): HTMLElement {
  return html("div", { class: "row" }, ...children);
}

export function note(words: string): HTMLElement {
  return html("p", { class: "note" }, words);
}

export function panel(heading: string, ...children: Child[]): HTMLElement {
  return html("section", { class: "panel" }, html("h2", {}, heading), ...children);
}

export function foldedPanel(heading: string, ...children: Child[]): HTMLDetailsElement {
  const summary = html("summary", {}, html("h2", {}, heading));
  return html("details", { class: "panel" }, summary, html("div", {}, ...children));
}

/** Puts a count in large type before its words, with the player's best beside it. */
export function tally(
  place: HTMLElement,
  count: number,
  words: string,
  best: string | false,
): void {
  const own = html("span", {}, html("b", {}, String(count)), ` ${words}`);
  fill(place, own, best && html("span", {}, `My best: ${best}`));
}
