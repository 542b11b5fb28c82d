// The help with a tour. Whatever was worked out for one position is dropped as the next is shown.

import { counts } from "../engine/lane";
import type { BySquare, Count, Game, Position, Square } from "../engine/protocol";
import { keep, recall } from "../state/store";
import { meanwhile } from "../ui/actions";
import { button, note, panel, toggle } from "../ui/controls";
import { fill, html } from "../ui/dom";
import { LONGEST_ON_A_SQUARE, type Shown } from "./tour-board";

const HELPS = {
  moves: { label: "Where can I jump?", detail: "", atFirst: true },
  exits: { label: "Exits", detail: "The ways on. Fewest is often best.", atFirst: false },
  tours: {
    label: "Tours left",
    detail: "The ways to finish after each move.",
    atFirst: false,
  },
  outlook: { label: "Can I still finish?", detail: "", atFirst: false },
  colours: { label: "Colours", detail: "", atFirst: true },
  numbers: { label: "Numbers", detail: "", atFirst: true },
  path: { label: "Path", detail: "", atFirst: true },
};
type Help = keyof typeof HELPS;

interface Player {
  redraw: () => void;
  jumpTo: (square: Square) => Promise<void>;
  /** Some help was turned on or off. */
  reconsider: () => void;
}

export class TourHelp {
  readonly element: HTMLElement;
  readonly #table = html("div", { class: "choices" });
  readonly #colours = note("");
  readonly #on = new Set<Help>();
  /** Undefined while they are being counted. */
  #tours: BySquare<Count> | undefined;

  constructor(
    needsExits: boolean,
    private readonly player: Player,
  ) {
    const make = (help: Help): HTMLElement => {
      const { label, detail, atFirst } = HELPS[help];
      const wasOn = (recall(`help ${help}`) ?? String(atFirst)) === "true";
      if (wasOn || (help === "exits" && needsExits)) this.#on.add(help);
      const change = (isOn: boolean): void => {
        if (isOn) this.#on.add(help);
        else this.#on.delete(help);
        keep(`help ${help}`, String(isOn));
        player.reconsider();
      };
      const { element, set } = toggle(label, change, detail);
      set(this.#on.has(help));
      return element;
    };
    this.element = panel(
      "Help",
      ...(["moves", "outlook", "exits", "tours"] as const).map(make),
      this.#table,
      html("div", { class: "row tight" }, ...(["numbers", "path", "colours"] as const).map(make)),
      this.#colours,
    );
  }

  get onBoard(): Shown {
    const on = (help: Help): boolean => this.#on.has(help);
    return {
      moves: on("moves"),
      exits: on("exits"),
      colours: on("colours"),
      numbers: on("numbers"),
      path: on("path"),
      tours: this.#tours ?? {},
    };
  }

  get looksAhead(): boolean {
    return this.#on.has("outlook");
  }

  consider(game: Game, position: Position): void {
    this.#tours = undefined;
    counts.cancel();
    if (position.stage === "playing" && this.#on.has("tours")) {
      meanwhile(async () => {
        this.#tours = await counts.ask("toursLeft", game);
        this.#show(game, position);
      });
    }
    this.#show(game, position);
  }

  #show(game: Game, position: Position): void {
    this.player.redraw();
    this.#showChoices(game, position);
    const { layout, path } = position;
    const visited = new Set(path);
    const left = layout.cells.filter(({ name, hole }) => !hole && !visited.has(name));
    const dark = left.filter((cell) => cell.dark).length;
    this.#colours.hidden = !this.#on.has("colours") || left.length === 0;
    this.#colours.textContent = `Each jump swaps colour. Left: ${dark} dark, ${left.length - dark} light.`;
  }

  #showChoices({ route }: Game, { moves, path }: Position): void {
    const hasExits = this.#on.has("exits");
    const tours = this.#tours;
    if (!this.#on.has("tours") || moves.length === 0) {
      fill(this.#table);
      return;
    }
    const counted = Object.values(tours ?? {});
    if (tours !== undefined && counted.length === 0) {
      const isOrdered = route.filter((square) => !path.includes(square)).length > 1;
      const why = isOrdered
        ? "I can count the tours once only one letter is left."
        : "That would take too long to count. Make a few more moves, and I will try again.";
      fill(this.#table, note(why));
      return;
    }
    if (path.length === 0 && counted.every((it = "") => it.length <= LONGEST_ON_A_SQUARE)) {
      fill(
        this.#table,
        note(tours ? "Each square shows the tours that start there." : "Counting…"),
      );
      return;
    }
    const heads = ["Move", hasExits && "Exits", "Tours left"];
    const line = ({ square, exits }: Position["moves"][number]): HTMLElement =>
      html(
        "tr",
        {},
        html(
          "th",
          { scope: "row" },
          button(square, () => this.player.jumpTo(square)),
        ),
        hasExits && html("td", {}, String(exits)),
        html("td", {}, tours === undefined ? "counting…" : (tours[square] ?? "too slow to count")),
      );
    const head = html("tr", {}, ...heads.map((text) => text && html("th", { scope: "col" }, text)));
    fill(
      this.#table,
      html("table", {}, html("thead", {}, head), html("tbody", {}, ...moves.map(line))),
    );
  }
}
