// Clue puzzles: some numbers of a tour are given, and the player finds the rest.

import { checks, randomSeed, rules, searches } from "../engine/lane";
import type { Advice, Answers, Cell, Grid, GridState, Square, Written } from "../engine/protocol";
import { type Link, writtenField } from "../state/link";
import { inTurn, meanwhile } from "../ui/actions";
import { BoardView } from "../ui/board";
import { FIRST_BOARD, boardFields } from "../ui/board-fields";
import { button, enable, panel, row, select } from "../ui/controls";
import { html } from "../ui/dom";
import { frame } from "../ui/frame";
import { pictureButtons } from "../ui/share";
import { type Message, say } from "../ui/voice";
import { waitFor } from "../ui/waiting";
import { boardName, plural, sentence, sizeName } from "../ui/words";
import { Activity, type Opener } from "./activity";
import { drawGrid } from "./clues-board";
import { NumberTray } from "./number-tray";

export const MAX_PUZZLE_SIDE = 12;
export const LEVELS = [
  ["easy", "Easy"],
  ["medium", "Medium"],
  ["hard", "Hard"],
] as const;
const HOW = "Pick a number, then tap its square. Tap it again to rub it out.";

export const CLUES: Opener = {
  async complete(link) {
    if (!link.isBare) return link;
    const recipe = { board: FIRST_BOARD, level: "easy", seed: randomSeed() };
    return link.with({ ...FIRST_BOARD, clues: writtenField(await rules.ask("newPuzzle", recipe)) });
  },
  make: async (work) => new CluesScreen(work, await read(work.link), read),
};

function gridOf(link: Link): Grid {
  return { board: link.board, clues: link.written("clues"), entries: link.written("entries") };
}

async function read(link: Link): Promise<GridState> {
  link.allowOnly(["size", "holes", "closed", "clues", "entries", "title"]);
  const grid = gridOf(link);
  if (grid.clues.length === 0) throw new Error("its clues are missing");
  return rules.ask("grid", grid);
}

function numberOn(written: Written, square: Square | undefined): number | undefined {
  return written.find(([, at]) => at === square)?.[0];
}

class CluesScreen extends Activity<GridState> {
  readonly #heading = html("h1");
  readonly #task = html("p");
  readonly #view = new BoardView((cell) => this.#choose(cell));
  readonly #tray = new NumberTray((number) => this.#pickedUp(number));
  readonly #hintButton = button("Hint", () => this.#askHint(), "main");
  readonly #recipe = { board: FIRST_BOARD, level: "easy" };
  readonly #fields = boardFields((board) => void (this.#recipe.board = board), MAX_PUZZLE_SIDE);
  readonly #level = select<string>("Level", LEVELS, (level) => void (this.#recipe.level = level));
  /** Undefined while the clues are being checked. */
  #answers: Answers | undefined;
  /** The number that the tray is to go on from. */
  #lastTouched: number | undefined;

  protected build(): HTMLElement {
    this.#view.element.addEventListener("keydown", (event) => this.#press(event));
    const pictures = pictureButtons("puzzle", () => ({
      title: this.link.title,
      content: { puzzle: gridOf(this.link) },
    }));
    const numbers = panel("Numbers to place", this.#tray.element);
    numbers.classList.add("numbers");
    const make = button("New puzzle", () => meanwhile(() => this.#makePuzzle()));
    return frame(
      "clues",
      [this.#heading, this.#task],
      [this.#view.element, this.historyButtons(this.#hintButton)],
      [
        numbers,
        panel("Another puzzle", this.#fields.element, row(this.#level.element, make)),
        this.sharePanel(this.title.element, pictures),
        this.myWorkPanel,
      ],
    );
  }

  protected begin(): void {
    const { layout, level } = this.state;
    Object.assign(this.#recipe, { board: this.link.board, level });
    this.#fields.set([this.link.board, layout]);
    this.#level.set(level);
    this.#lastTouched = 0;
    this.#answers = undefined;
    meanwhile(async () => {
      this.#answers = await checks.ask("answers", gridOf(this.link));
      this.#showWords();
      if (["none", "many"].includes(this.#answers.verdict)) this.update(...this.#standing);
    });
  }

  protected show(): void {
    const { layout, clues, entries } = this.state;
    searches.cancel();
    this.#tray.show(layout.squares, [...clues, ...entries], this.#lastTouched);
    this.#lastTouched = undefined;
    this.#showWords();
    drawGrid(this.#view, this.state);
    this.report(...this.#standing);
  }

  protected describe(link: Link): string | false {
    const clues = plural(link.list("clues").length, "clue");
    return link.isBegun && `${boardName(link.board)}, ${clues}, ${link.moves.length} written`;
  }

  async #makePuzzle(): Promise<void> {
    const recipe = { ...this.#recipe, seed: randomSeed() };
    const clues = await waitFor("Making a puzzle…", searches, (onProgress) =>
      searches.ask("newPuzzle", recipe, onProgress),
    );
    inTurn(async () => {
      if (!this.#heading.isConnected) return;
      await this.switchTo({ ...recipe.board, clues: writtenField(clues), entries: [] });
      this.#heading.scrollIntoView({ block: "nearest" });
    });
  }

  #press(event: KeyboardEvent): void {
    this.#tray.type(event);
    if (event.key !== "Backspace" && event.key !== "Delete") return;
    event.preventDefault();
    const square = this.#view.cursor?.name;
    inTurn(() => this.#rubOut(square));
  }

  #pickedUp(number: number): void {
    const { layout, clues, entries } = this.state;
    const placed = [...clues, ...entries].find(([other]) => other === number);
    if (this.#tray.chosen !== undefined) this.report(...this.#standing);
    else if (placed) say("bad", `${number} is on ${placed[1]} already.`);
    else say("bad", `The numbers go from 1 to ${layout.squares}.`);
  }

  async #choose({ name, hole }: Cell): Promise<void> {
    const { clues, entries, solved } = this.state;
    const clue = numberOn(clues, name);
    const { chosen } = this.#tray;
    if (solved || hole) return;
    if (clue !== undefined) {
      this.#tray.chooseNear(clue);
      this.report(...this.#standing);
    } else if (numberOn(entries, name) !== undefined) await this.#rubOut(name);
    else if (chosen !== undefined) await this.#write(chosen, name);
  }

  #write(number: number, square: Square): Promise<void> {
    const others = this.state.entries.filter(([other, at]) => other !== number && at !== square);
    this.#lastTouched = number;
    return this.move(writtenField([...others, [number, square]]));
  }

  async #rubOut(square: Square | undefined): Promise<void> {
    const { entries } = this.state;
    this.#lastTouched = numberOn(entries, square);
    if (this.#lastTouched === undefined) return;
    await this.move(writtenField(entries.filter(([, at]) => at !== square)));
  }

  #askHint(): void {
    const ask = (): Promise<Advice> => searches.ask("advice", gridOf(this.link));
    meanwhile(async () => this.#tell(await waitFor("Thinking…", searches, ask)));
  }

  #tell(advice: Advice): void {
    if (advice.kind === "nothing") {
      say("plain", "All fine so far. There is more than one way on, so you choose.");
      return;
    }
    const { number, square, reason } = advice;
    if (advice.kind === "next") {
      const rule = sentence(advice.rule ?? "try each way").replace(/\.$/, ":");
      const write = button(`Write ${number} on ${square}`, () => this.#write(number, square));
      this.#tray.chooseNear(number);
      say("plain", `${rule} ${reason}.`, write);
    } else {
      const rubOut = button(`Rub out ${number}`, () => this.#rubOut(square));
      say("bad", `${number} cannot be on ${square}: ${reason}.`, rubOut);
    }
    drawGrid(this.#view, this.state, square);
    this.#view.pointAt(square);
  }

  #showWords(): void {
    const { layout, level, solved } = this.state;
    const verdict = this.#answers?.verdict;
    // Clues with no answer, or with many, defeat the rules just as hard ones do.
    const hasLevel = verdict === "one" || (verdict === undefined && level !== "hard");
    const kind = hasLevel ? `${level === "easy" ? "An" : "A"} ${level}` : "A";
    const ending = this.link.board.closed ? `, and 1 is a jump from ${layout.squares}` : "";
    this.#heading.textContent = this.link.title.trim() || `${kind} puzzle on ${sizeName(layout)}`;
    this.#task.textContent =
      `Fill in 1 to ${layout.squares}. ` +
      `Each number is a knight’s jump from the one before${ending}.`;
    enable(this.#hintButton, !solved && verdict !== "none");
  }

  get #standing(): Message {
    const { layout, clues, entries, links, solved } = this.state;
    const broken = links.find(({ legal }) => !legal);
    const { chosen } = this.#tray;
    if (solved) return ["good", "Solved! The numbers make a knight’s tour."];
    if (this.#answers?.verdict === "none") {
      return ["bad", `This puzzle has no answer. ${sentence(this.#answers.reason)}`];
    }
    if (broken) {
      const [from, to] = [broken.from, broken.to].map(
        (square) => `${numberOn([...clues, ...entries], square) ?? ""} on ${square}`,
      );
      return ["bad", `From ${from ?? ""} to ${to ?? ""} is not a knight’s jump.`];
    }
    const ask = chosen === undefined ? "" : `Where does ${chosen} go? `;
    const left = plural(layout.squares - clues.length - entries.length, "number");
    const many = this.#answers?.verdict === "many" ? " This puzzle has more than one answer." : "";
    return ["plain", ask + (entries.length === 0 ? HOW + many : `You have ${left} to place.`)];
  }
}
