// The four knights: white and black change places.

import { checks, rules, searches } from "../engine/lane";
import type { Cell, Square, Swap, SwapHint, SwapState } from "../engine/protocol";
import type { Link } from "../state/link";
import { keep, recallNumber } from "../state/store";
import { meanwhile } from "../ui/actions";
import { BoardView, type Look } from "../ui/board";
import { button, enable, foldedPanel, panel, select, tally } from "../ui/controls";
import { fill, html } from "../ui/dom";
import { frame } from "../ui/frame";
import { knight } from "../ui/knight";
import { type Message, say } from "../ui/voice";
import { waitFor } from "../ui/waiting";
import { plural, sentence } from "../ui/words";
import { Activity, type Opener } from "./activity";
import { drawRing } from "./swap-ring";

export const FOUR_KNIGHTS = "B.B/.../W.W";
const STARTS = [
  [FOUR_KNIGHTS, "The four knights"],
  ["BBB/.../.../WWW", "The six knights"],
] as const;
const TASK =
  "Swap the white and black knights, in as few moves as you can. " +
  "Any knight may jump next, to an empty square. The dots show their goals.";

export const SWAP: Opener = {
  complete: (link) => (link.isBare ? link.with({ start: FOUR_KNIGHTS }) : link),
  make: async (work) => new SwapScreen(work, await read(work.link), read),
};

function swapOf(link: Link): Swap {
  return { start: link.text("start"), moves: link.moves };
}

async function read(link: Link): Promise<SwapState> {
  link.allowOnly(["start", "moves", "title"]);
  return rules.ask("swap", swapOf(link));
}

function nameOf(link: Link): string {
  return STARTS.find(([own]) => own === link.text("start"))?.[1] ?? "Swap the knights";
}

class SwapScreen extends Activity<SwapState> {
  readonly #heading = html("h1");
  readonly #score = html("p", { class: "tally" });
  readonly #view = new BoardView(({ name }) => this.#choose(name));
  readonly #ring = html("div");
  readonly #ringPanel = foldedPanel("The secret ring", this.#ring);
  readonly #hintButton = button("Hint", () => meanwhile(() => this.#hint()), "main");
  readonly #chooser = select<string>(
    "Puzzle",
    STARTS,
    (start) => this.switchTo({ start, moves: [], title: "" }),
    () => "From your link",
  );
  /** The shortest way from the start, once it is known. */
  #shortest: SwapHint | undefined;
  #held: Square | undefined;
  #hinted: Square | undefined;

  protected build(): HTMLElement {
    return frame(
      "swap",
      [this.#heading, html("p", {}, TASK)],
      [this.#score, this.#view.element, this.historyButtons(this.#hintButton)],
      [
        this.#ringPanel,
        panel("More knights", this.#chooser.element),
        this.sharePanel(this.title.element),
        this.myWorkPanel,
      ],
    );
  }

  protected begin(): void {
    const { start } = swapOf(this.link);
    this.#chooser.set(start);
    this.#shortest = undefined;
    meanwhile(async () => {
      // A swap that is too large to search can still be played.
      this.#shortest = await checks.ask("swapHint", { start, moves: [] }).catch(() => undefined);
      if (this.#isHopeless) enable(this.#hintButton, false);
      if (this.#shortest && (this.#isHopeless || this.state.solved)) this.update(...this.#standing);
    });
  }

  protected show(): void {
    searches.cancel();
    this.#held = undefined;
    this.#hinted = undefined;
    this.#heading.textContent = this.link.title.trim() || nameOf(this.link);
    enable(this.#hintButton, !this.state.solved && !this.#isHopeless);
    this.#showScore();
    this.#draw();
    this.report(...this.#standing);
  }

  protected describe(link: Link): string | false {
    return link.isBegun && `${nameOf(link)}, ${plural(link.moves.length, "move")}`;
  }

  get #isHopeless(): boolean {
    return this.#shortest?.verdict === "impossible";
  }

  get #jumps(): Square[] {
    return this.state.jumps[this.#held ?? ""] ?? [];
  }

  get #targets(): Square[] {
    return this.#jumps.filter((square) => this.state.knights[square] === undefined);
  }

  get #bestKey(): string {
    return `fewest ${this.link.text("start")}`;
  }

  get #standing(): Message {
    const { moves } = this.link;
    const shortest = this.#shortest;
    if (shortest?.verdict === "impossible") {
      return ["bad", `Nobody can swap these knights. ${sentence(shortest.reason)}`];
    }
    if (!this.state.solved) {
      const last = moves.at(-1)?.replace(/(.*)-(.*)/, "You jumped from $1 to $2. ") ?? "";
      return ["plain", `${last}Tap a knight, then the square to jump to.`];
    }
    const words = `Swapped in ${plural(moves.length, "move")}!`;
    if (shortest === undefined) return ["good", words];
    const { left } = shortest;
    const more = left < moves.length ? `Can you do it in ${left}?` : "Nobody can do it in fewer.";
    return ["good", `${words} ${more}`];
  }

  async #choose(square: Square): Promise<void> {
    const held = this.#held;
    if (this.state.solved) return;
    if (this.state.knights[square] !== undefined) this.#pickUp(square);
    else if (held === undefined) say("bad", "Tap a knight first.");
    else if (this.#targets.includes(square)) await this.#jump(held, square);
    else say("bad", `The knight on ${held} cannot jump to ${square}.`);
  }

  #pickUp(square: Square): void {
    const isInTheWay = this.#jumps.includes(square);
    const taken = isInTheWay ? `${square} is taken, so no knight can land there. ` : "";
    this.#held = square;
    const targets = this.#targets.join(" or ");
    const choice = targets === "" ? "has nowhere to jump" : `can jump to ${targets}`;
    say(
      isInTheWay || targets === "" ? "bad" : "plain",
      `${taken}The knight on ${square} ${choice}.`,
    );
    this.#draw();
  }

  async #jump(from: Square, to: Square): Promise<void> {
    await this.move([...this.link.moves, `${from}-${to}`]);
    const { length } = this.link.moves;
    if (this.state.solved && length < (recallNumber(this.#bestKey) ?? Infinity)) {
      keep(this.#bestKey, String(length));
      this.#showScore();
    }
  }

  async #hint(): Promise<void> {
    const ask = (): Promise<SwapHint> => searches.ask("swapHint", swapOf(this.link));
    const hint = await waitFor("Thinking…", searches, ask);
    if (hint.verdict === "impossible") {
      this.#shortest = hint;
      this.show();
    } else if (hint.next !== null) {
      [this.#held, this.#hinted] = hint.next;
      const words = `The shortest way from here takes ${plural(hint.left, "move")}.`;
      say("plain", `${words} Jump from ${this.#held} to ${this.#hinted}.`);
      this.#draw();
    }
  }

  #showScore(): void {
    const { length } = this.link.moves;
    const best = recallNumber(this.#bestKey);
    tally(this.#score, length, length === 1 ? "move" : "moves", best !== undefined && String(best));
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
