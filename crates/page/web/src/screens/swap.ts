// The four knights: white and black change places.

import { rules, searches } from "../engine/lane";
import type { Cell, Square, Swap, SwapState } from "../engine/protocol";
import { History } from "../state/history";
import { type Link, linkText, save } from "../state/link";
import { keep, recallNumber } from "../state/store";
import { meanwhile } from "../ui/actions";
import { BoardView, type Look } from "../ui/board";
import {
  HistoryButtons,
  Message,
  button,
  enable,
  foldedPanel,
  panel,
  select,
} from "../ui/controls";
import { fill, html } from "../ui/dom";
import { frame } from "../ui/frame";
import { knight } from "../ui/knight";
import { sharePanel } from "../ui/share";
import { plural } from "../ui/words";
import { drawRing } from "./swap-ring";

export const FOUR_KNIGHTS = "B.B/.../W.W";
const STARTS = [
  [FOUR_KNIGHTS, "The four knights"],
  ["BBB/.../.../WWW", "The six knights"],
] as const;

export async function openSwap(link: Link): Promise<HTMLElement> {
  link.allowOnly(["start", "moves"]);
  const swap = {
    start: link.isBare ? FOUR_KNIGHTS : link.text("start"),
    moves: link.list("moves"),
  };
  return new SwapScreen(swap, await rules.ask("swap", swap)).element;
}

class SwapScreen {
  readonly element: HTMLElement;
  readonly #heading = html("h1");
  readonly #score = html("p", { class: "tally" });
  readonly #message = new Message();
  readonly #view = new BoardView(({ name }) => this.#choose(name));
  readonly #ring = html("div");
  readonly #ringPanel = foldedPanel("The secret ring", this.#ring);
  readonly #hintButton = button("Hint", () => this.#askHint(), "main");
  readonly #buttons: HistoryButtons;
  #start: string;
  #moves: History<string>;
  #held: Square | undefined;
  #hinted: Square | undefined;

  constructor(
    { start, moves }: Swap,
    private state: SwapState,
  ) {
    this.#start = start;
    this.#moves = new History(moves);
    this.#buttons = new HistoryButtons(
      () => this.#moves,
      () => this.#update(),
      this.#hintButton,
    );
    const isOwn = STARTS.some(([own]) => own === start);
    const starts = isOwn ? STARTS : [...STARTS, [start, "From your link"] as const];
    const chooser = select("Puzzle", starts, start, (chosen) => {
      this.#start = chosen;
      this.#moves = new History([]);
      return this.#update();
    });
    const task =
      "Make the white and black knights change places, in as few moves as you can. " +
      "Any knight may jump next, to an empty square. The dots show where they must end.";
    this.element = frame(
      [this.#heading, html("p", {}, task)],
      [this.#score, this.#view.element, this.#buttons.element, this.#message.element],
      [
        this.#ringPanel,
        panel("More knights", chooser),
        sharePanel(() => linkText("swap", { ...this.#swap })),
      ],
    );
    this.#show();
  }

  get #swap(): Swap {
    return { start: this.#start, moves: this.#moves.now };
  }

  get #targets(): Square[] {
    return this.state.moves[this.#held ?? ""] ?? [];
  }

  async #choose(square: Square): Promise<void> {
    const held = this.#held;
    if (this.state.solved) return;
    if (held !== undefined && this.#targets.includes(square)) {
      this.#moves.set([...this.#moves.now, `${held}-${square}`]);
      await this.#update(true);
    } else if (this.state.knights[square] !== undefined) {
      this.#held = square;
      const targets = this.#targets.join(" or ");
      if (targets === "") this.#message.say("bad", `The knight on ${square} has nowhere to jump.`);
      else this.#message.say("plain", `The knight on ${square} can jump to ${targets}.`);
      this.#draw();
    } else {
      const why = held === undefined ? "Tap a knight first." : `It cannot jump to ${square}.`;
      this.#message.say("bad", why);
    }
  }

  async #update(scores = false): Promise<void> {
    this.state = await rules.ask("swap", this.#swap);
    const { length } = this.#moves.now;
    if (scores && this.state.solved && length < (this.#best ?? Infinity)) {
      keep(`fewest ${this.#start}`, String(length));
    }
    save("swap", { ...this.#swap });
    this.#show();
  }

  get #best(): number | undefined {
    return recallNumber(`fewest ${this.#start}`);
  }

  #askHint(): void {
    this.#message.say("plain", "Thinking…");
    meanwhile(async () => {
      const { left, next } = await searches.ask("swapHint", this.#swap);
      if (next === null) return;
      [this.#held, this.#hinted] = next;
      const words = `The shortest way from here takes ${plural(left, "move")}.`;
      this.#message.say("plain", `${words} Jump from ${next[0]} to ${next[1]}.`);
      this.#draw();
    });
  }

  #show(): void {
    const made = this.#moves.now;
    const best = this.#best;
    searches.cancel();
    this.#held = undefined;
    this.#hinted = undefined;
    this.#heading.textContent =
      STARTS.find(([own]) => own === this.#start)?.[1] ?? "Swap the knights";
    fill(
      this.#score,
      html("span", {}, html("b", {}, String(made.length)), made.length === 1 ? " move" : " moves"),
      best !== undefined && html("span", {}, `My best: ${best}`),
    );
    this.#buttons.refresh();
    enable(this.#hintButton, !this.state.solved);
    this.#draw();
    if (this.state.solved) this.#praise(made.length);
    else {
      const last = made.at(-1)?.replace(/(.*)-(.*)/, "You jumped from $1 to $2. ") ?? "";
      this.#message.say("plain", `${last}Tap a knight, then the square to jump to.`);
    }
  }

  #praise(made: number): void {
    const words = `Swapped in ${plural(made, "move")}!`;
    this.#message.say("good", words);
    meanwhile(async () => {
      const { left } = await searches.ask("swapHint", { start: this.#start, moves: [] });
      const more = left < made ? `Can you do it in ${left}?` : "Nobody can do it in fewer.";
      this.#message.say("good", `${words} ${more}`);
    });
  }

  #draw(): void {
    const { layout, knights, goal, ring } = this.state;
    const look = ({ name }: Cell): Look => {
      const side = knights[name];
      const wanted = goal[name];
      const isTarget = this.#targets.includes(name);
      return {
        says: [
          side ? `${side} knight` : "empty",
          name === this.#held && "chosen",
          isTarget && "you can jump here",
          wanted && `${wanted} must end here`,
        ],
        marks: { here: name === this.#held, hinted: name === this.#hinted },
        content: [
          wanted && html("span", { class: `goal ${wanted}` }),
          side && knight(side),
          isTarget && html("span", { class: "target" }),
        ],
      };
    };
    this.#view.show(layout, look);
    this.#ringPanel.hidden = ring === null;
    const marks = { held: this.#held, targets: this.#targets };
    if (ring) fill(this.#ring, ...drawRing(ring, this.state, marks, (at) => this.#choose(at)));
  }
}
