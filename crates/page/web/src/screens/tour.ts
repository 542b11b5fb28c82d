// Playing a tour: a step of the ladder, or any board.

import { rules } from "../engine/lane";
import type { Board, Cell, Game, Position, Rung, Square } from "../engine/protocol";
import { History } from "../state/history";
import { type Fields, type Link, linkText, save } from "../state/link";
import { bestOf, recordScore } from "../state/scores";
import { keep } from "../state/store";
import { BoardView } from "../ui/board";
import { boardFields, withHoleToggled } from "../ui/board-fields";
import { HistoryButtons, Message, panel, toggle } from "../ui/controls";
import { fill, html } from "../ui/dom";
import { frame } from "../ui/frame";
import { pictureButtons, sharePanel, titleField } from "../ui/share";
import { plural, sizeName } from "../ui/words";
import { stepLink } from "./ladder";
import { drawTour } from "./tour-board";
import { TourHelp } from "./tour-help";

interface Step {
  number: number;
  rung: Rung;
  isLast: boolean;
}

export async function openTour(link: Link): Promise<HTMLElement> {
  const step = link.has("step") ? await stepOf(link.number("step")) : undefined;
  link.allowOnly(["path", "title", ...(step ? ["step"] : ["size", "holes", "closed"])]);
  const board =
    step?.rung.board ?? (link.isBare ? { size: "5x5", holes: [], closed: false } : link.board);
  const route = step?.rung.route ?? [];
  const path = link.has("path") ? link.list("path") : route.slice(0, 1);
  const position = await rules.ask("position", { board, route, path });
  return new TourScreen(board, position, link.title, step).element;
}

async function stepOf(number: number): Promise<Step> {
  const rungs = await rules.ask("ladder", undefined);
  const rung = rungs[number - 1];
  if (rung === undefined) throw new Error(`the ladder has no step ${number}`);
  return { number, rung, isLast: number === rungs.length };
}

class TourScreen {
  readonly element: HTMLElement;
  readonly #heading = html("h1");
  readonly #task = html("p");
  readonly #score = html("p", { class: "tally" });
  readonly #message = new Message();
  readonly #view = new BoardView((cell) => this.#choose(cell));
  readonly #buttons: HistoryButtons;
  readonly #help: TourHelp;
  #path: History<Square>;
  #isDigging = false;

  constructor(
    private board: Board,
    private position: Position,
    private title: string,
    private readonly step?: Step,
  ) {
    this.#path = new History(position.path, step ? 1 : 0);
    this.#buttons = new HistoryButtons(
      () => this.#path,
      () => this.#update(),
    );
    this.#help = new TourHelp(step?.rung.byExits ?? false, {
      redraw: () => this.#draw(),
      jumpTo: (square) => this.#jumpTo(square),
      backTo: (length) => {
        this.#path.backTo(length);
        return this.#update();
      },
    });
    const share = sharePanel(
      () => linkText("tour", this.#fields),
      titleField(title, (text) => {
        this.title = text;
        this.#save();
        this.#showWords();
      }),
      pictureButtons("tour", () => ({ title: this.title, content: { tour: this.#game } })),
    );
    this.element = frame(
      [this.#heading, this.#task],
      [
        this.#score,
        this.#view.element,
        this.#buttons.element,
        this.#message.element,
        this.#help.outlook.element,
      ],
      [this.#help.element, this.#boardPanel(), share],
    );
    this.#show();
  }

  get #game(): Game {
    return { board: this.board, route: this.step?.rung.route ?? [], path: this.#path.now };
  }

  get #fields(): Fields {
    const task = this.step ? { step: this.step.number } : this.board;
    return { ...task, path: this.#path.now, title: this.title };
  }

  #boardPanel(): HTMLElement {
    if (this.step) {
      const free = html("a", { class: "button", href: `#${linkText("tour", { ...this.board })}` });
      free.textContent = "Choose my own board";
      return html(
        "p",
        { class: "row" },
        html("a", { class: "button", href: "#learn" }, "All steps"),
        free,
      );
    }
    const dig = (isOn: boolean): void => {
      this.#isDigging = isOn;
      this.#show();
    };
    return panel(
      "The board",
      ...boardFields(
        this.position.layout,
        () => this.board,
        (board) => this.#changeBoard(board),
      ),
      toggle("Make holes", false, dig, "Tap a square to take it out."),
    );
  }

  async #changeBoard(board: Board): Promise<void> {
    const isSame =
      board.size === this.board.size && String(board.holes) === String(this.board.holes);
    const path = isSame ? this.#path.now : [];
    this.position = await rules.ask("position", { board, route: [], path });
    this.board = board;
    this.#path = new History(path);
    this.#save();
    this.#show();
  }

  async #choose(cell: Cell): Promise<void> {
    const { layout, moves, path } = this.position;
    const { name } = cell;
    if (this.#isDigging) await this.#changeBoard(withHoleToggled(this.board, layout, cell));
    else if (moves.some(({ square }) => square === name)) await this.#jumpTo(name);
    else if (cell.hole)
      this.#message.say("bad", `${name} is a hole. The knight cannot land there.`);
    else if (path.includes(name)) this.#message.say("bad", `You have been on ${name} already.`);
    else {
      const order = this.#game.route.includes(name) ? " Visit the letters in order." : "";
      this.#message.say("bad", `The knight cannot jump to ${name} now.${order}`);
    }
  }

  async #jumpTo(square: Square): Promise<void> {
    if (!this.position.moves.some((move) => move.square === square)) return;
    this.#path.set([...this.#path.now, square]);
    await this.#update(true);
  }

  async #update(scores = false): Promise<void> {
    this.position = await rules.ask("position", this.#game);
    if (scores) recordScore(this.#game, this.position);
    this.#save();
    this.#show();
  }

  #save(): void {
    save("tour", this.#fields);
    if (this.step) keep(`step ${this.step.number}`, linkText("tour", this.#fields));
  }

  #show(): void {
    this.#showWords();
    this.#report();
    this.#buttons.refresh();
    this.#help.consider(this.#game, this.position);
    this.#view.pointAt(this.position.path.at(-1));
  }

  #draw(): void {
    drawTour(this.#view, this.position, this.#game.route, this.#help.onBoard);
  }

  #showWords(): void {
    const { layout, path } = this.position;
    const { closed } = this.board;
    const own = this.step
      ? `Step ${this.step.number}: ${this.step.rung.heading}`
      : `A ${closed ? "closed " : ""}tour of ${sizeName(layout)}`;
    const ending = closed ? ", and end one jump from your start" : "";
    this.#heading.textContent = this.title.trim() || own;
    this.#task.textContent = this.step?.rung.task ?? `Land on every square just once${ending}.`;
    const best = bestOf(this.#game);
    fill(
      this.#score,
      html(
        "span",
        {},
        html("b", {}, String(path.length)),
        ` of ${plural(layout.squares, "square")}`,
      ),
      best.squares > 0 && html("span", {}, `My best: ${best.squares}${best.finished ? " ✓" : ""}`),
    );
  }

  #report(): void {
    const { layout, path, moves, stage, closes } = this.position;
    const here = path.at(-1);
    if (this.#isDigging) {
      this.#message.say("plain", "Tap squares to make holes. Turn “Make holes” off to play.");
    } else if (here === undefined) {
      this.#message.say("plain", "Tap a square to start there.");
    } else if (stage === "playing") {
      const choices = this.#help.onBoard.moves ? ` You have ${plural(moves.length, "move")}.` : "";
      this.#message.say("plain", `Number ${path.length} is on ${here}.${choices}`);
    } else if (stage === "stuck") {
      const left = plural(layout.squares - path.length, "square");
      this.#message.say("bad", `Stuck on ${here}, with ${left} to go. That happens to everyone.`);
    } else if (stage === "unclosed") {
      this.#message.say("bad", `Every square! But ${here} is not one jump from your start.`);
    } else {
      const { step } = this;
      const words = `You did it! That is a ${closes ? "closed " : ""}knight’s tour.`;
      const next =
        step?.isLast === false &&
        html("a", { class: "button main", href: stepLink(step.number + 1) }, "Next step");
      // The key's remark on the last steps describes the key's own tour.
      const remark = step && !step.rung.byExits && step.rung.route.length === 1;
      this.#message.say("good", remark ? `${words} ${step.rung.remark}` : words, next);
    }
  }
}
