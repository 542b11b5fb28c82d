// Buttons, fields and panels.

import type { History } from "../state/history";
import { inTurn } from "./actions";
import { type Child, fill, html } from "./dom";

type Action<Arguments extends unknown[] = []> = (...values: Arguments) => void | Promise<void>;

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

export function toggle(
  label: string,
  isOn: boolean,
  action: Action<[boolean]>,
  detail?: string,
): HTMLElement {
  const input = html("input", { type: "checkbox", checked: isOn });
  input.addEventListener("change", () => inTurn(() => action(input.checked)));
  const words = html("span", {}, label, detail && html("small", {}, detail));
  return html("label", { class: "toggle" }, input, words);
}

export function select<T extends string>(
  label: string,
  choices: readonly (readonly [value: T, label: string])[],
  chosen: string,
  action: Action<[T]>,
): HTMLElement {
  const options = choices.map(([value, text]) =>
    html("option", { value, selected: value === chosen }, text),
  );
  const input = html("select", {}, ...options);
  input.addEventListener("change", () => inTurn(() => action(input.value as T)));
  return field(label, input);
}

export function numberSelect(
  label: string,
  most: number,
  chosen: number,
  action: Action<[number]>,
): HTMLElement {
  const numbers = Array.from({ length: Math.max(most, chosen) }, (_, at) => String(at + 1));
  const choices = numbers.map((number) => [number, number] as const);
  return select(label, choices, String(chosen), (value) => action(Number(value)));
}

export function field(label: string, input: HTMLElement): HTMLElement {
  input.setAttribute("aria-label", label);
  return html("label", { class: "labelled" }, html("span", {}, label), input);
}

export function row(...children: Child[]): HTMLElement {
  return html("div", { class: "row" }, ...children);
}

export function panel(heading: string, ...children: Child[]): HTMLElement {
  return html("section", { class: "panel" }, html("h2", {}, heading), ...children);
}

export function foldedPanel(heading: string, ...children: Child[]): HTMLElement {
  const summary = html("summary", {}, html("h2", {}, heading));
  return html("details", { class: "panel" }, summary, html("div", {}, ...children));
}

/** A line that a screen reader reads out whenever it changes. */
export class Message {
  readonly element = html("div", { class: "message", role: "status" });

  say(tone: "plain" | "good" | "bad", words: string, ...buttons: Child[]): void {
    this.element.dataset.tone = tone;
    fill(this.element, html("p", {}, words), ...buttons);
  }

  clear(): void {
    fill(this.element);
  }
}

/** Undo, redo and a fresh start. `data-key` is a button's letter, pressed with Ctrl. */
export class HistoryButtons {
  readonly #undo: HTMLElement;
  readonly #redo: HTMLElement;
  readonly #restart: HTMLElement;
  readonly element: HTMLElement;

  constructor(
    readonly history: () => History<unknown>,
    changed: Action,
    ...more: Child[]
  ) {
    const step = (label: string, change: () => void): HTMLElement =>
      button(label, () => {
        change();
        return changed();
      });
    this.#undo = step("Undo", () => history().undo());
    this.#redo = step("Redo", () => history().redo());
    this.#restart = step("Start again", () => history().backTo(0));
    this.#undo.dataset.key = "z";
    this.#redo.dataset.key = "y";
    this.element = html(
      "div",
      { class: "buttons" },
      this.#undo,
      this.#redo,
      this.#restart,
      ...more,
    );
  }

  refresh(): void {
    const history = this.history();
    enable(this.#undo, history.canUndo);
    enable(this.#redo, history.canRedo);
    enable(this.#restart, history.now.length > history.fixed);
  }
}
