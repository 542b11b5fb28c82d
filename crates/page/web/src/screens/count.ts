// Counting every tour of a board.

import { counts, rules } from "../engine/lane";
import type { Board, Cell, Counted, Layout } from "../engine/protocol";
import type { Link } from "../state/link";
import { keep, recallJson } from "../state/store";
import { inTurn, meanwhile } from "../ui/actions";
import { BoardView, type Look } from "../ui/board";
import { FIRST_BOARD, boardFields, holesToggle, withHoleToggled } from "../ui/board-fields";
import { button, enable, foldedPanel, note, panel } from "../ui/controls";
import { fill, html } from "../ui/dom";
import { frame } from "../ui/frame";
import { pictureButtons } from "../ui/share";
import { say } from "../ui/voice";
import { waitFor } from "../ui/waiting";
import { boardName, plural, sentence } from "../ui/words";
import { Activity, type Opener } from "./activity";

const HOW =
  "A computer could never list the tours of a chessboard one by one. " +
  "So this page sweeps across the board, and adds up all the half-made tours " +
  "that have the same loose ends. Every answer is exact.";

export const COUNT: Opener = {
  complete: (link) => (link.isBare ? link.with({ ...FIRST_BOARD }) : link),
  make: async (work) => new CountScreen(work, await read(work.link), read),
};

async function read(link: Link): Promise<Layout> {
  link.allowOnly(["size", "holes", "closed", "counted"]);
  link.flag("counted");
  return rules.ask("layout", link.board);
}

function answerKey(link: Link): string {
  return `answer1 ${link.activity}`;
}

/** A board is counted once. */
function answerTo(link: Link): Counted | undefined {
  const answer = recallJson(answerKey(link)) as Partial<Counted> | null | undefined;
  return answer?.kind === "counted" ? (answer as Counted) : undefined;
}

class CountScreen extends Activity<Layout> {
  readonly #result = html("div", { class: "result" });
  readonly #countButton = button("Count the tours", () => this.#count(), "main");
  readonly #fields = boardFields((board) => this.#changeBoard(board));
  readonly #pictures = html("div");
  readonly #view = new BoardView((cell) => this.#choose(cell));
  #isDigging = false;

  protected build(): HTMLElement {
    const dig = (isOn: boolean): void => void (this.#isDigging = isOn);
    return frame(
      "count",
      [html("h1", {}, "How many tours are there?")],
      [this.#result, this.#view.element, this.historyButtons(this.#countButton)],
      [
        panel("The board", this.#fields.element, holesToggle(dig)),
        foldedPanel("How is it done?", note(HOW)),
        this.sharePanel(this.#pictures),
        this.myWorkPanel,
      ],
    );
  }

  protected begin(): void {
    this.#fields.set([this.link.board, this.state]);
  }

  protected show(): void {
    counts.cancel();
    const counted = this.#counted;
    const { board } = this.link;
    const starts = Object.entries(counted?.starts ?? {});
    this.#draw(counted?.starts ?? {});
    enable(this.#countButton, !counted);
    const title = `Tours of ${boardName(board)} from each square`;
    const byStart = Object.fromEntries(starts.map(([square, { count }]) => [square, count]));
    const content = { heatMap: { board, counts: byStart } };
    const pictures = starts.length > 0 && pictureButtons("heat-map", () => ({ title, content }));
    fill(this.#pictures, pictures);
    if (counted) {
      const groups = (counted.count.match(/\d+,?/g) ?? []).flatMap((it) => [it, html("wbr")]);
      fill(this.#result, html("b", {}, ...groups), html("span", {}, sentence(counted.convention)));
      say(counted.count === "0" ? "plain" : "good", this.#remarkOn(counted));
      return;
    }
    fill(this.#result, html("b", { "aria-hidden": "true" }, "?"));
    if (this.link.flag("counted")) this.#count();
    else say("plain", "Choose a board. Guess first, then count.");
  }

  protected describe(link: Link): string | false {
    const { board } = link;
    const count = answerTo(link)?.count;
    const kind = board.closed ? "closed tour" : "tour";
    return count !== undefined && `${boardName(board)}, ${plural(count, kind)}`;
  }

  /** The answer, once the player has asked for it. */
  get #counted(): Counted | undefined {
    return this.link.flag("counted") ? answerTo(this.link) : undefined;
  }

  #changeBoard(board: Board): Promise<void> {
    return this.switchTo({ ...board, counted: false });
  }

  async #choose(cell: Cell): Promise<void> {
    const start = this.#counted?.starts[cell.name];
    if (this.#isDigging)
      await this.#changeBoard(withHoleToggled(this.link.board, this.state, cell));
    else if (start) say("plain", `${cell.name} is the start of ${plural(start.count, "tour")}.`);
    else if (!this.link.flag("counted")) say("plain", "Turn on “Make holes” to take a square out.");
  }

  #count(): void {
    const { link } = this;
    meanwhile(async () => {
      const answer =
        answerTo(link) ??
        (await waitFor("Counting…", counts, (onProgress) =>
          counts.ask("count", { board: link.board }, onProgress),
        ));
      if (answer.kind === "counted") {
        keep(answerKey(link), JSON.stringify(answer));
        const isShown = (): boolean => this.#result.isConnected && this.link === link;
        inTurn(() => (isShown() ? this.restyle({ counted: true }) : undefined));
      } else {
        const who = answer.hopeless ? "any computer to count this way" : "this page to count";
        say("bad", `That board is too big for ${who}. Try a narrower one.`);
      }
    });
  }

  #remarkOn({ count, reason, starts }: Counted): string {
    if (count === "0")
      return `There is no such tour. ${sentence(reason ?? "every way gets stuck")}`;
    const total = `${plural(count, "tour")}!`;
    if (this.link.board.closed) {
      return `${total} A closed tour is a loop, so every square is as good a start as any.`;
    }
    return Object.keys(starts).length > 0
      ? `${total} Each square shows how many start there. Darker is more.`
      : `${total} Counting from each square would take too long on this board.`;
  }

  /** Each count is broken into lines that make the longest roughly a square block. */
  #draw(starts: Partial<Counted["starts"]>): void {
    const lengths = Object.values(starts).map((start) => start?.count.length ?? 0);
    const groups = Math.ceil(Math.max(0, ...lengths) / 4);
    const groupsPerLine = Math.max(1, Math.round(Math.sqrt(groups / 2)));
    const side = Math.max(groupsPerLine * 3.2, Math.ceil(groups / groupsPerLine) * 1.2);
    // The side of a square, in ems of its count.
    this.#view.element.style.setProperty("--heat", groups > 0 ? String(side) : "0");
    const line = new RegExp(`(\\d+(,|$)){1,${groupsPerLine}}`, "g");
    this.#view.show(this.state, ({ name }): Look => {
      const shade = starts[name];
      if (shade === undefined) return { says: [] };
      return {
        says: [`start of ${plural(shade.count, "tour")}`],
        colours: shade,
        content: [html("span", { class: "heat" }, shade.count.match(line)?.join("\n"))],
      };
    });
  }
}
