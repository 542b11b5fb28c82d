// Making a worksheet.

import { Cancelled, files, randomSeed, rules, searches } from "../engine/lane";
import type { Activity, Board, FileRequest, Layout } from "../engine/protocol";
import { type Link, save } from "../state/link";
import { meanwhile, reasonOf } from "../ui/actions";
import { boardFields } from "../ui/board-fields";
import { Message, button, numberSelect, panel, row, select, toggle } from "../ui/controls";
import { fill, html } from "../ui/dom";
import { download, titleField } from "../ui/share";
import { plural, sentence } from "../ui/words";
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
/** The pause in choosing or typing after which the preview is drawn again. */
const SETTLING_MILLISECONDS = 200;

interface Choices {
  kind: (typeof KINDS)[number][0];
  level: string;
  count: number;
  paper: string;
  chequered: boolean;
  key: boolean;
  title: string;
}

const AT_FIRST: Choices = {
  kind: "puzzles",
  level: "easy",
  count: 6,
  paper: "a4",
  chequered: false,
  key: true,
  title: "",
};

export async function openPrint(link: Link): Promise<HTMLElement> {
  link.allowOnly(["size", "holes", "closed", ...Object.keys(AT_FIRST)]);
  const board = link.isBare ? { size: "5x5", holes: [], closed: false } : link.board;
  const choices = link.isBare ? { ...AT_FIRST } : read(link);
  return new PrintScreen(choices, board, await rules.ask("layout", board)).element;
}

function read(link: Link): Choices {
  const values = <T>(choices: readonly (readonly [T, string])[]): T[] => choices.map(([it]) => it);
  const count = link.number("count");
  if (count < 1 || count > MOST_BOARDS) throw new Error(`a sheet has 1 to ${MOST_BOARDS} boards`);
  return {
    kind: link.choice("kind", values(KINDS)),
    level: link.choice("level", values(SHEET_LEVELS)),
    count,
    paper: link.choice("paper", values(PAPERS)),
    chequered: link.flag("chequered"),
    key: link.flag("key"),
    title: link.title,
  };
}

class PrintScreen {
  readonly element: HTMLElement;
  readonly #preview = html("div", { class: "preview" });
  readonly #message = new Message();
  readonly #boardFields: HTMLElement;
  readonly #levelField: HTMLElement;
  #seed = randomSeed();
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(
    private readonly choices: Choices,
    private board: Board,
    layout: Layout,
  ) {
    const set =
      <Name extends keyof Choices>(name: Name) =>
      (value: Choices[Name]): void => {
        choices[name] = value;
        this.#changed();
      };
    const setBoard = (chosen: Board): void => {
      this.board = chosen;
      this.#changed();
    };
    this.#levelField = select("Level", SHEET_LEVELS, choices.level, set("level"));
    this.#boardFields = html(
      "div",
      { class: "stack" },
      ...boardFields(layout, () => this.board, setBoard, MAX_PUZZLE_SIDE),
      row(numberSelect("How many", MOST_BOARDS, choices.count, set("count")), this.#levelField),
    );
    const shuffle = (): void => {
      this.#seed = randomSeed();
      this.#changed();
    };
    const form = panel(
      "Your worksheet",
      row(
        select("What to print", KINDS, choices.kind, set("kind")),
        select("Paper", PAPERS, choices.paper, set("paper")),
      ),
      this.#boardFields,
      titleField(choices.title, set("title")),
      html(
        "div",
        { class: "row tight" },
        toggle("Answers at the back", choices.key, set("key")),
        toggle("Chequered", choices.chequered, set("chequered")),
      ),
      row(
        button("Save the PDF", () => this.#download(), "main"),
        button("Shuffle", shuffle),
      ),
      this.#message.element,
    );
    const top = html(
      "div",
      { class: "top" },
      html("h1", {}, "Print a worksheet"),
      html("p", {}, "Tours and puzzles for pencil and paper, with the rules on the first page."),
    );
    this.element = html("div", { class: "screen printing" }, top, form, this.#preview);
    this.#show();
  }

  get #activity(): Activity {
    const { board } = this;
    const { kind, level, count } = this.choices;
    const levels = level === "mixed" ? LEVELS.map(([name]) => name) : [level];
    const activities: Record<Choices["kind"], Activity> = {
      ladder: "ladder",
      puzzles: { puzzles: { board, levels, count } },
      blank: { blank: { board, count } },
      swap: { swap: { start: FOUR_KNIGHTS, moves: [] } },
    };
    return activities[kind];
  }

  get #request(): Omit<FileRequest, "format"> {
    const { title, paper, chequered, key } = this.choices;
    const look = { usLetter: paper === "letter", chequered, key };
    return {
      title,
      content: { worksheet: { activity: this.#activity, seed: this.#seed, ...look } },
    };
  }

  #changed(): void {
    save("print", { ...this.board, ...this.choices });
    this.#show();
  }

  #show(): void {
    const { kind } = this.choices;
    this.#boardFields.hidden = kind !== "puzzles" && kind !== "blank";
    this.#levelField.hidden = kind !== "puzzles";
    files.cancel();
    searches.cancel();
    this.#message.clear();
    fill(this.#preview, html("p", {}, "Drawing the first page…"));
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => meanwhile(() => this.#drawPreview()), SETTLING_MILLISECONDS);
  }

  async #drawPreview(): Promise<void> {
    if (!this.element.isConnected) return;
    try {
      const { file } = await searches.ask("file", {
        ...this.#request,
        format: "svg",
        preview: true,
      });
      const src = `data:image/svg+xml,${encodeURIComponent(new TextDecoder().decode(file))}`;
      fill(this.#preview, html("img", { src, alt: "The first page of the worksheet" }));
    } catch (error) {
      if (!(error instanceof Cancelled)) fill(this.#preview, html("p", {}, reasonOf(error)));
    }
  }

  #download(): void {
    const stop = (): void => {
      files.cancel();
      this.#message.clear();
    };
    this.#message.say("plain", "Making your worksheet…", button("Stop", stop));
    meanwhile(async () => {
      try {
        const { pages, notes } = await download("worksheet", { ...this.#request, format: "pdf" });
        const saved = `Saved worksheet.pdf, with ${plural(pages, "page")}.`;
        this.#message.say("good", [saved, ...notes.map(sentence)].join(" "));
      } catch (error) {
        if (!(error instanceof Cancelled)) this.#message.say("bad", reasonOf(error));
      }
    });
  }
}
