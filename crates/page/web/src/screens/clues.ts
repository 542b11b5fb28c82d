// Clue puzzles: some numbers of a tour are given, and the player finds the rest.

import { randomSeed, rules, searches } from "../engine/lane";
import type { Advice, Board, Cell, Grid, GridState, Square, Written } from "../engine/protocol";
import { History } from "../state/history";
import { type Fields, type Link, linkText, save, writtenField } from "../state/link";
import { inTurn, meanwhile } from "../ui/actions";
import { BoardView, type Line, type Look } from "../ui/board";
import { boardFields } from "../ui/board-fields";
import { HistoryButtons, Message, button, enable, panel, row, select } from "../ui/controls";
import { html } from "../ui/dom";
import { frame } from "../ui/frame";
import { pictureButtons, sharePanel, titleField } from "../ui/share";
import { plural, sentence, sizeName } from "../ui/words";
import { NumberTray } from "./number-tray";

export const MAX_PUZZLE_SIDE = 12;
export const LEVELS = [
  ["easy", "Easy"],
  ["medium", "Medium"],
  ["hard", "Hard"],
] as const;

export async function openClues(link: Link): Promise<HTMLElement> {
  link.allowOnly(["size", "holes", "closed", "clues", "entries", "title"]);
  const board = link.isBare ? { size: "5x5", holes: [], closed: false } : link.board;
  const clues = link.isBare
    ? await rules.ask("newPuzzle", { board, level: "easy", seed: randomSeed() })
    : link.written("clues");
  if (clues.length === 0) throw new Error("its clues are missing");
  const entries = link.written("entries");
  const state = await rules.ask("grid", { board, clues, entries });
  const screen = new CluesScreen(board, state, link.title);
  if (link.isBare) screen.save();
  return screen.element;
}

class CluesScreen {
  readonly element: HTMLElement;
  readonly #heading = html("h1");
  readonly #task = html("p");
  readonly #message = new Message();
  readonly #view = new BoardView((cell) => this.#choose(cell));
  readonly #tray = new NumberTray(() => this.#report());
  readonly #hintButton = button("Hint", () => this.#askHint(), "main");
  readonly #buttons: HistoryButtons;
  #entries: History<Written[number]>;
  #hinted: Square | undefined;

  constructor(
    private board: Board,
    private state: GridState,
    private title: string,
  ) {
    this.#entries = new History(state.entries);
    this.#buttons = new HistoryButtons(
      () => this.#entries,
      () => this.#update(),
      this.#hintButton,
    );
    this.#view.element.addEventListener("keydown", (event) => this.#tray.type(event));
    const share = sharePanel(
      () => linkText("clues", this.#fields),
      titleField(title, (text) => {
        this.title = text;
        this.save();
        this.#showWords();
      }),
      pictureButtons("puzzle", () => ({ title: this.title, content: { puzzle: this.#grid } })),
    );
    const how =
      "Pick a number, then tap its square. Tap it again to rub it out. " +
      "On a keyboard, type the number and press Enter.";
    const numbers = panel(
      "Numbers to place",
      this.#tray.element,
      html("p", { class: "note" }, how),
    );
    numbers.classList.add("numbers");
    this.element = frame(
      [this.#heading, this.#task],
      [this.#view.element, this.#buttons.element, this.#message.element],
      [numbers, this.#makerPanel(), share],
    );
    this.#show();
  }

  get #grid(): Grid {
    return { board: this.board, clues: this.state.clues, entries: this.#entries.now };
  }

  get #fields(): Fields {
    const { clues, entries } = this.#grid;
    const written = { clues: writtenField(clues), entries: writtenField(entries) };
    return { ...this.board, ...written, title: this.title };
  }

  save(): void {
    save("clues", this.#fields);
  }

  #makerPanel(): HTMLElement {
    let { board } = this;
    let { level } = this.state;
    const make = async (): Promise<void> => {
      const recipe = { board, level, seed: randomSeed() };
      const stop = button("Stop", () => this.#show());
      this.#message.say("plain", "Making a puzzle…", stop);
      const clues = await searches.ask("newPuzzle", recipe).finally(() => {
        if (stop.isConnected) this.#report();
      });
      inTurn(async () => {
        if (!this.element.isConnected) return;
        this.state = await rules.ask("grid", { board: recipe.board, clues, entries: [] });
        this.board = recipe.board;
        this.#entries = new History([]);
        this.#tray.chooseNear(0);
        this.save();
        this.#show();
      });
    };
    return panel(
      "Another puzzle",
      ...boardFields(
        this.state.layout,
        () => board,
        (chosen) => void (board = chosen),
        MAX_PUZZLE_SIDE,
      ),
      row(
        select("Level", LEVELS, level, (chosen) => void (level = chosen)),
        button("New puzzle", () => meanwhile(make)),
      ),
    );
  }

  async #choose({ name, hole }: Cell): Promise<void> {
    const on = (written: Written): number | undefined => written.find(([, at]) => at === name)?.[0];
    const clue = on(this.state.clues);
    const { chosen } = this.#tray;
    if (clue !== undefined) {
      this.#tray.chooseNear(clue);
      this.#report();
    } else if (on(this.#entries.now) !== undefined) await this.#rubOut(name);
    else if (!hole && chosen !== undefined) await this.#write(chosen, name);
  }

  async #write(number: number, square: Square): Promise<void> {
    const others = this.#entries.now.filter(([other, at]) => other !== number && at !== square);
    this.#entries.set([...others, [number, square]]);
    await this.#update(number);
  }

  async #rubOut(square: Square): Promise<void> {
    const number = this.#entries.now.find(([, at]) => at === square)?.[0];
    this.#entries.set(this.#entries.now.filter(([, at]) => at !== square));
    await this.#update(number);
  }

  async #update(lastTouched?: number): Promise<void> {
    this.state = await rules.ask("grid", this.#grid);
    this.save();
    this.#show(lastTouched);
  }

  #askHint(): void {
    this.#message.say("plain", "Thinking…");
    meanwhile(async () => this.#tell(await searches.ask("advice", this.#grid)));
  }

  #tell(advice: Advice): void {
    if (advice.kind === "nothing") {
      this.#message.say("plain", "All fine so far. There is more than one way on, so you choose.");
      return;
    }
    const { number, square, reason } = advice;
    if (advice.kind === "next") {
      const rule = sentence(advice.rule ?? "try each way").replace(/\.$/, ":");
      const write = button(`Write ${number} on ${square}`, () => this.#write(number, square));
      this.#tray.chooseNear(number);
      this.#message.say("plain", `${rule} ${reason}.`, write);
    } else {
      const why = [...advice.forced, reason].map(sentence).join(" ");
      const rubOut = button(`Rub out ${number}`, () => this.#rubOut(square));
      this.#message.say("bad", `${number} cannot be on ${square}. Suppose it were: ${why}`, rubOut);
    }
    this.#hinted = square;
    this.#draw();
  }

  #show(lastTouched?: number): void {
    const { layout, clues, entries, solved } = this.state;
    searches.cancel();
    this.#hinted = undefined;
    this.#tray.show(layout.squares, [...clues, ...entries], lastTouched);
    this.#buttons.refresh();
    enable(this.#hintButton, !solved);
    this.#showWords();
    this.#report();
    this.#draw();
  }

  #showWords(): void {
    const { layout, level } = this.state;
    const ending = this.board.closed ? `, and 1 is a jump from ${layout.squares}` : "";
    const own = `${level === "easy" ? "An" : "A"} ${level} puzzle on ${sizeName(layout)}`;
    this.#heading.textContent = this.title.trim() || own;
    this.#task.textContent =
      `Fill in 1 to ${layout.squares}. ` +
      `Each number is a knight’s jump from the one before${ending}.`;
  }

  #report(): void {
    const { layout, clues, entries, links, solved } = this.state;
    const broken = links.find(({ legal }) => !legal);
    const { chosen } = this.#tray;
    if (solved) this.#message.say("good", "Solved! The numbers make a knight’s tour.");
    else if (broken)
      this.#message.say("bad", `${broken.from} to ${broken.to} is not a knight’s jump.`);
    else if (chosen !== undefined) {
      const left = plural(layout.squares - clues.length - entries.length, "number");
      this.#message.say("plain", `Where does ${chosen} go? You have ${left} to place.`);
    } else this.#message.clear();
  }

  #draw(): void {
    const { layout, clues, entries, links } = this.state;
    const numbers = new Map([...clues, ...entries].map(([number, square]) => [square, number]));
    const given = new Set(clues.map(([, square]) => square));
    const clashing = new Set(links.flatMap(({ from, to, legal }) => (legal ? [] : [from, to])));
    const look = ({ name }: Cell): Look => {
      const number = numbers.get(name);
      const isClue = given.has(name);
      const wrong = clashing.has(name);
      return {
        says: [
          number === undefined ? "empty" : `${isClue ? "clue" : "number"} ${number}`,
          wrong && "breaks the path",
        ],
        marks: { clue: isClue, wrong, hinted: name === this.#hinted },
        content: [number !== undefined && html("span", { class: "disc" }, String(number))],
      };
    };
    const line = ({ from, to, legal }: GridState["links"][number]): Line => ({
      from,
      to,
      kind: legal ? undefined : "broken",
    });
    this.#view.show(layout, look, links.map(line));
  }
}
