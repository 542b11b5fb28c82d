// The numbers that a puzzle still lacks, of which one is in the player's hand.

import type { Written } from "../engine/protocol";
import { inTurn } from "../ui/actions";
import { html } from "../ui/dom";

/** Digits typed closer together than this make one number. */
const TYPING_MILLISECONDS = 1500;

export class NumberTray {
  readonly element = html("div", {
    class: "tray",
    role: "radiogroup",
    "aria-label": "Number to place",
  });
  chosen: number | undefined;
  #missing: number[] = [];
  #typed = { digits: "", at: 0 };

  constructor(
    /** Told of the number asked for, which is not taken up if it is placed or does not exist. */
    private readonly onChoose: (number: number) => void,
  ) {}

  show(total: number, written: Written, near = this.chosen ?? 0): void {
    const used = new Set(written.map(([number]) => number));
    this.#missing = Array.from({ length: total }, (_, at) => at + 1).filter((it) => !used.has(it));
    const chips = this.#missing.map((number) => {
      const input = html("input", { type: "radio", name: "number", value: number });
      input.addEventListener("change", () => this.#pick(number));
      return html("label", {}, input, html("span", {}, String(number)));
    });
    this.element.replaceChildren(...(chips.length > 0 ? chips : ["None left."]));
    this.chooseNear(near);
  }

  /** Takes up this number or, if it is placed, a missing one beside it or after it. */
  chooseNear(number: number): void {
    const missing = this.#missing;
    this.#choose(
      [number, number + 1, number - 1].find((near) => missing.includes(near)) ??
        missing.find((later) => later > number) ??
        missing[0],
    );
  }

  #choose(number: number | undefined): void {
    this.chosen = number;
    for (const input of this.element.querySelectorAll("input")) {
      input.checked = Number(input.value) === this.chosen;
      const chip = input.parentElement;
      if (input.checked && chip) this.#bringIntoView(chip);
    }
  }

  /** A chip that is in view stays where it is, under the finger. */
  #bringIntoView({ offsetLeft: x, offsetTop: y, offsetWidth: side }: HTMLElement): void {
    const { scrollLeft, scrollTop, clientWidth, clientHeight } = this.element;
    const isOutside = (at: number, length: number): boolean => at < 0 || at + side > length;
    if (isOutside(x - scrollLeft, clientWidth) || isOutside(y - scrollTop, clientHeight)) {
      this.element.scrollTo(x - 2 * side, y - side);
    }
  }

  /** Takes up the number that is being typed. */
  type({ key, timeStamp }: KeyboardEvent): void {
    const isFresh = timeStamp - this.#typed.at > TYPING_MILLISECONDS;
    const digits = /^\d$/.test(key) ? (isFresh ? "" : this.#typed.digits) + key : "";
    if (key !== "Shift") this.#typed = { digits, at: timeStamp };
    if (digits !== "") this.#pick(Number(digits));
  }

  #pick(number: number): void {
    inTurn(() => {
      this.#choose(this.#missing.find((missing) => missing === number));
      this.onChoose(number);
    });
  }
}
