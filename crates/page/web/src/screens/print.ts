// Making a worksheet.

import { Cancelled, randomSeed, rules, searches } from "../engine/lane";
import type { Board, FileRequest, Layout, Worksheet } from "../engine/protocol";
import { type Link } from "../state/link";
import { keep, recall } from "../state/store";
import { meanwhile } from "../ui/actions";
import { FIRST_BOARD, boardFields } from "../ui/board-fields";
import {
  type Choices,
  button,
  numberSelect,
  panel,
  row,
  select,
  textField,
  toggle,
} from "../ui/controls";
import { fill, html } from "../ui/dom";
import { frame } from "../ui/frame";
import { download, linkButton } from "../ui/share";
import { say, watchVoice } from "../ui/voice";
import { waitFor } from "../ui/waiting";
import { boardName, sentence } from "../ui/words";
import { Activity, type Opener } from "./activity";
import { LEVELS, MAX_PUZZLE_SIDE } from "./clues";
import { FOUR_KNIGHTS } from "./swap";

const KINDS = [
  ["puzzles", "Clue puzzles"],
  ["ladder", "The practice ladder"],
  ["blank", "Empty boards"],
  ["swap", "The four knights"],
] as const;
const SHEET_LEVELS = [...LEVELS, ["mixed", "Mixed"]] as const;
const PAPERS = [
  ["a4", "A4"],
  ["letter", "US Letter"],
] as const;
const MOST_BOARDS = 24;
const SEED_DIGITS = 6;
/** What a link need not say. */
const AT_FIRST = { size: FIRST_BOARD.size, kind: "puzzles", level: "easy", count: 6 };

interface Sheet {
  board: Board;
  layout: Layout;
  kind: (typeof KINDS)[number][0];
  level: string;
  count: number;
  seed: number;
  paper: string;
  chequered: boolean;
  key: boolean;
  /** Why the title cannot be printed. */
  fault: string | null;
}

function complete(link: Link): Link {
  const fields = Object.entries({ ...AT_FIRST, seed: randomSeed(), key: link.isBare });
  return link.with(Object.fromEntries(fields.filter(([name]) => !link.has(name))));
}

export const PRINT: Opener = {
  complete,
  make: async (work) => new PrintScreen(work, await read(work.link), read),
};

async function read(link: Link): Promise<Sheet> {
  const looks = ["paper", "chequered", "key", "title"];
  link.allowOnly(["holes", "closed", "seed", ...Object.keys(AT_FIRST), ...looks]);
  const values = <T>(choices: Choices<T>): T[] => choices.map(([it]) => it);
  const count = link.number("count");
  if (count < 1 || count > MOST_BOARDS) throw new Error(`a sheet has 1 to ${MOST_BOARDS} boards`);
  return {
    board: link.board,
    kind: link.choice("kind", values(KINDS)),
    level: link.choice("level", values(SHEET_LEVELS)),
    count,
    seed: link.number("seed"),
    paper: link.choice("paper", values(PAPERS)),
    chequered: link.flag("chequered"),
    key: link.flag("key"),
    layout: await rules.ask("layout", link.board),
    fault: (await rules.ask("title", link.title)).fault,
  };
}

class PrintScreen extends Activity<Sheet> {
  readonly #preview = html("div", { class: "preview" });
  readonly #kind = select("What to print", KINDS, (kind) => this.switchTo({ kind }));
  readonly #board = boardFields((board) => this.switchTo({ ...board }), MAX_PUZZLE_SIDE);
  readonly #count = numberSelect("How many", MOST_BOARDS, (count) => this.switchTo({ count }));
  readonly #level = select<string>("Level", SHEET_LEVELS, (level) => this.switchTo({ level }));
  readonly #seed = textField("Seed", SEED_DIGITS, (seed) => this.#reseed(seed), "change");
  readonly #paper = select<string>("Paper", PAPERS, (paper) => this.restyle({ paper }));
  readonly #key = toggle("Answers at the back", (key) => this.restyle({ key }));
  readonly #chequered = toggle("Chequered", (chequered) => this.restyle({ chequered }));
  readonly #boardFields = html(
    "div",
    { class: "stack" },
    this.#board.element,
    row(this.#count.element, this.#level.element),
  );

  protected build(): HTMLElement {
    const form = panel(
      "Your worksheet",
      row(this.#kind.element, this.#paper.element),
      this.#boardFields,
      this.title.element,
      html("div", { class: "row tight" }, this.#key.element, this.#chequered.element),
      row(
        this.#seed.element,
        button("Shuffle", () => this.switchTo({ seed: randomSeed() })),
        linkButton(() => this.link),
      ),
    );
    const buttons = this.historyButtons(
      button("Save the key", () => this.#save("key")),
      button("Save the PDF", () => this.#save(this.state.key ? "both" : "exercises"), "main"),
    );
    const task = "Tours and puzzles for pencil and paper, with the rules on the first page.";
    return frame(
      "printing",
      [html("h1", {}, "Print a worksheet"), html("p", {}, task)],
      [this.#preview, buttons],
      [form, this.myWorkPanel],
    );
  }

  protected begin(): void {
    const { kind, board, layout, count, level, seed } = this.state;
    this.#kind.set(kind);
    this.#board.set([board, layout]);
    this.#count.set(count);
    this.#level.set(level);
    this.#seed.set(String(seed));
    this.#boardFields.hidden = kind !== "puzzles" && kind !== "blank";
    this.#level.element.hidden = kind !== "puzzles";
    this.#seed.element.hidden = kind === "swap";
  }

  protected show(): void {
    const { paper, key, chequered } = this.state;
    this.#paper.set(paper);
    this.#key.set(key);
    this.#chequered.set(chequered);
    this.#preview.classList.add("stale");
    meanwhile(() => this.#drawPreview());
  }

  protected describe(link: Link): string | false {
    if (recall(`printed ${link.activity}`) === undefined) return false;
    const [kind, name] = KINDS.find(([kind]) => kind === link.text("kind")) ?? KINDS[0];
    const board = ["puzzles", "blank"].includes(kind) ? `, ${boardName(link.board)}` : "";
    return `${name}${board}, seed ${link.text("seed")}`;
  }

  async #reseed(typed: string): Promise<void> {
    if (/^\d+$/.test(typed.trim())) await this.switchTo({ seed: Number(typed) });
    else say("bad", "A seed is the number at the foot of a sheet, such as 1234.");
  }

  #request(format: FileRequest["format"], pages: Worksheet["pages"]): FileRequest {
    const { board, kind, level, count, seed, paper, chequered } = this.state;
    const levels = level === "mixed" ? LEVELS.map(([name]) => name) : [level];
    const activities: Record<Sheet["kind"], Worksheet["activity"]> = {
      ladder: "ladder",
      puzzles: { puzzles: { board, levels, count } },
      blank: { blank: { board, count } },
      swap: { swap: { start: FOUR_KNIGHTS, moves: [] } },
    };
    const look = { usLetter: paper === "letter", chequered, pages };
    const worksheet = { activity: activities[kind], seed, ...look };
    return { format, title: this.link.title, content: { worksheet } };
  }

  async #drawPreview(): Promise<void> {
    const { fault, seed, kind } = this.state;
    const request = { ...this.#request("svg", "exercises"), preview: true };
    const trouble = fault === null ? undefined : sentence(fault);
    const drawing = waitFor(
      trouble ?? "Drawing the first page…",
      searches,
      (onProgress) => searches.ask("file", request, onProgress),
      trouble ? "bad" : "plain",
    );
    const isAwaited = watchVoice();
    try {
      const { file } = await drawing;
      const src = `data:image/svg+xml,${encodeURIComponent(new TextDecoder().decode(file))}`;
      fill(this.#preview, html("img", { src, alt: "The first page of the worksheet" }));
      this.#preview.classList.remove("stale");
    } catch (error) {
      if (!(error instanceof Cancelled)) fill(this.#preview);
      throw error;
    }
    const again = ` With these choices, seed ${seed} makes it again. It is printed on each page.`;
    if (!isAwaited()) return;
    if (trouble) say("bad", trouble);
    else say("plain", `Your sheet is ready.${kind === "swap" ? "" : again}`);
  }

  #save(pages: Worksheet["pages"]): void {
    const { link } = this;
    const stem = `worksheet-${this.state.seed}${pages === "key" ? "-key" : ""}`;
    this.keepAsOwn();
    meanwhile(async () => {
      await download(stem, this.#request("pdf", pages));
      keep(`printed ${link.activity}`, "yes");
    });
  }
}
