// Counting every tour of a board.

import { counts, rules } from "../engine/lane";
import type { Board, Cell, Counted, Layout } from "../engine/protocol";
import { type Fields, type Link, linkText, save } from "../state/link";
import { meanwhile } from "../ui/actions";
import { BoardView, type Look } from "../ui/board";
import { boardFields, withHoleToggled } from "../ui/board-fields";
import { Message, button, foldedPanel, panel } from "../ui/controls";
import { fill, html } from "../ui/dom";
import { frame } from "../ui/frame";
import { pictureButtons, sharePanel } from "../ui/share";
import { plural, sentence, sizeName } from "../ui/words";

export async function openCount(link: Link): Promise<HTMLElement> {
  link.allowOnly(["size", "holes", "closed", "counted"]);
  const board = link.isBare ? { size: "5x5", holes: [], closed: false } : link.board;
  return new CountScreen(board, await rules.ask("layout", board), link.flag("counted")).element;
}

class CountScreen {
  readonly element: HTMLElement;
  readonly #result = html("div", { class: "result", role: "status" });
  readonly #message = new Message();
  readonly #action = html("div", { class: "buttons" });
  readonly #pictures = html("div");
  readonly #view = new BoardView((cell) =>
    this.#change(withHoleToggled(this.board, this.layout, cell)),
  );
  #counted: Counted | undefined;

  constructor(
    private board: Board,
    private layout: Layout,
    countsAtOnce: boolean,
  ) {
    const how =
      "A computer could never list the tours of a chessboard one by one. " +
      "So this page sweeps across the board, and adds up all the half-made tours " +
      "that have the same loose ends. Every answer is exact.";
    const fields = boardFields(
      layout,
      () => this.board,
      (chosen) => this.#change(chosen),
    );
    this.element = frame(
      [
        html("h1", {}, "How many tours are there?"),
        html("p", {}, "Choose a board. Guess first, then count."),
      ],
      [this.#result, this.#view.element, this.#action, this.#message.element],
      [
        panel("The board", ...fields, html("p", { class: "note" }, "Tap a square to make a hole.")),
        foldedPanel("How is it done?", html("p", { class: "note" }, how)),
        sharePanel(() => linkText("count", this.#fields), this.#pictures),
      ],
    );
    this.#show();
    if (countsAtOnce) this.#count();
  }

  get #fields(): Fields {
    return { ...this.board, counted: this.#counted !== undefined };
  }

  async #change(board: Board): Promise<void> {
    this.layout = await rules.ask("layout", board);
    this.board = board;
    this.#counted = undefined;
    save("count", this.#fields);
    this.#show();
  }

  #count(): void {
    const bar = html("progress", { "aria-label": "How much is counted" });
    const stop = button("Stop", () => this.#show());
    fill(this.#action, bar, stop);
    this.#message.say("plain", "Counting…");
    meanwhile(async () => {
      const answer = await counts
        .ask("count", { board: this.board }, (done) => (bar.value = done))
        .finally(() => {
          if (stop.isConnected) this.#show();
        });
      if (answer.kind === "counted") {
        this.#counted = answer;
        save("count", this.#fields);
        this.#show();
      } else {
        const who = answer.hopeless ? "any computer to count this way" : "this page to count";
        this.#message.say("bad", `That board is too big for ${who}. Try a narrower one.`);
      }
    });
  }

  #show(): void {
    counts.cancel();
    const counted = this.#counted;
    const starts = Object.entries(counted?.starts ?? {});
    const shades = new Map(starts);
    const longest = Math.max(0, ...starts.map(([, { count }]) => count.length));
    const look = ({ name }: Cell): Look => {
      const shade = shades.get(name);
      if (shade === undefined) return { says: [] };
      return {
        says: [`start of ${plural(shade.count, "tour")}`],
        marks: { heated: true },
        colours: shade,
        content: [heatLabel(shade.count, longest)],
      };
    };
    this.#view.show(this.layout, look);
    fill(this.#action, !counted && button("Count the tours", () => this.#count(), "main"));
    this.#showResult(starts.length > 0);
    const title = `Tours of ${sizeName(this.layout)} from each square`;
    const byStart = Object.fromEntries(starts.map(([square, { count }]) => [square, count]));
    const content = { heatMap: { board: this.board, counts: byStart } };
    fill(
      this.#pictures,
      starts.length > 0 && pictureButtons("heat-map", () => ({ title, content })),
    );
  }

  #showResult(hasMap: boolean): void {
    if (this.#counted === undefined) {
      fill(this.#result, html("b", { class: "unknown", "aria-hidden": "true" }, "?"));
      this.#message.clear();
      return;
    }
    const { count, convention, reason } = this.#counted;
    const groups = (count.match(/\d+,?/g) ?? []).flatMap((group) => [group, html("wbr")]);
    fill(this.#result, html("b", {}, ...groups), html("span", {}, sentence(convention)));
    if (count === "0") {
      this.#message.say(
        "plain",
        `There is no such tour. ${sentence(reason ?? "every way gets stuck")}`,
      );
    } else if (hasMap) {
      this.#message.say("plain", "Each square shows how many tours start there. Darker is more.");
    } else if (this.board.closed) {
      this.#message.say(
        "plain",
        "A closed tour is a loop, so every square is as good a start as any.",
      );
    } else {
      this.#message.say("plain", "Counting from each square would take too long on this board.");
    }
  }
}

/** A count on its square, in lines that make the longest count roughly a square block. */
function heatLabel(count: string, longest: number): HTMLElement {
  const groupsPerLine = longest <= 7 ? 2 : Math.ceil(Math.sqrt(longest / 8));
  const width = Math.min(longest, groupsPerLine * 4);
  const lines = count.match(new RegExp(`(\\d+(,|$)){1,${groupsPerLine}}`, "g")) ?? [];
  return html("span", { class: "heat", style: `--digits: ${width}` }, lines.join("\n"));
}
