// Playing a tour: a step of the ladder, or any board.

import { checks, rules, searches } from "../engine/lane";
import type { Board, Cell, NoTour, Outlook, Square } from "../engine/protocol";
import { Link } from "../state/link";
import { bestOf, recordScore } from "../state/scores";
import { meanwhile } from "../ui/actions";
import { BoardView } from "../ui/board";
import { FIRST_BOARD, boardFields, holesToggle, withHoleToggled } from "../ui/board-fields";
import { panel, row, tally } from "../ui/controls";
import { html } from "../ui/dom";
import { frame } from "../ui/frame";
import { pictureButtons } from "../ui/share";
import { type Message, say } from "../ui/voice";
import { boardName, plural, sizeName } from "../ui/words";
import { Activity, type Opener } from "./activity";
import { drawTour } from "./tour-board";
import { TourHelp } from "./tour-help";
import { type Play, type Step, isDone, standing } from "./tour-words";

const BY_EXITS =
  "Always jump to a square with the fewest exits, the ways on from it. " +
  "Those are marked in gold. In a tie you choose, and you may still get stuck.";

export const TOUR: Opener = {
  complete: (link) => (link.isBare ? link.with({ ...FIRST_BOARD }) : link),
  make: async (work) => new TourScreen(work, await read(work.link), read),
};

async function read(link: Link): Promise<Play> {
  const step = link.has("step") ? await stepOf(link.number("step")) : undefined;
  link.allowOnly(["path", "title", ...(step ? ["step"] : ["size", "holes", "closed"])]);
  const route = step?.rung.route ?? [];
  const path = link.moves.length > 0 ? link.moves : route.slice(0, 1);
  const game = { board: step?.rung.board ?? link.board, route, path };
  return { game, position: await rules.ask("position", game), step };
}

async function stepOf(number: number): Promise<Step> {
  const rungs = await rules.ask("ladder", undefined);
  const rung = rungs[number - 1];
  if (rung === undefined) throw new Error(`the ladder has no step ${number}`);
  return { number, rung, isLast: number === rungs.length };
}

class TourScreen extends Activity<Play> {
  readonly #heading = html("h1");
  readonly #task = html("p");
  readonly #score = html("p", { class: "tally" });
  readonly #view = new BoardView((cell) => this.#choose(cell));
  readonly #fields = boardFields((board) => this.#changeBoard(board));
  readonly #help = new TourHelp(this.state.step?.rung.byExits ?? false, {
    redraw: () => this.#draw(),
    jumpTo: (square) => this.#jumpTo(square),
    reconsider: () => this.show(),
  });
  #noTour: NoTour | undefined;
  #isDigging = false;

  protected build(): HTMLElement {
    const pictures = pictureButtons("tour", () => ({
      title: this.link.title,
      content: { tour: { game: this.state.game, shown: this.#help.onBoard } },
    }));
    return frame(
      "tour",
      [this.#heading, this.#task],
      [this.#score, this.#view.element, this.historyButtons()],
      [
        this.#help.element,
        this.#boardPanel(),
        this.sharePanel(this.title.element, pictures),
        !this.state.step && this.myWorkPanel,
      ],
    );
  }

  protected begin(): void {
    const { game, position, step } = this.state;
    this.#fields.set([game.board, position.layout]);
    this.#noTour = undefined;
    if (step) return;
    meanwhile(async () => {
      const outlook = await checks.ask("outlook", { ...game, path: [] });
      if (outlook.verdict === "noTour") this.update(...this.#standing((this.#noTour = outlook)));
    });
  }

  protected show(): void {
    const { game, position } = this.state;
    searches.cancel();
    this.#showWords();
    this.#help.consider(game, position);
    if (!this.#isDigging) this.#view.pointAt(position.path.at(-1));
    this.report(...this.#standing());
    if (this.#help.looksAhead && position.stage !== "finished") this.#lookAhead();
  }

  protected describe(link: Link): string | false {
    const { board, moves } = link;
    const kind = board.closed ? ", closed" : "";
    return link.isBegun && `${boardName(board)}${kind}, ${plural(moves.length, "square")}`;
  }

  #boardPanel(): HTMLElement {
    if (this.state.step) {
      const free = new Link("tour").with({ ...this.state.game.board });
      return row(
        html("a", { class: "button", href: "#learn" }, "All steps"),
        html("a", { class: "button", href: `#${free.toString()}` }, "Choose my own board"),
      );
    }
    const dig = (isOn: boolean): void => {
      this.#isDigging = isOn;
      this.report(...this.#standing());
    };
    return panel("The board", this.#fields.element, holesToggle(dig));
  }

  /** On a board of the same size, the path is taken along as far as the first hole. */
  #changeBoard(board: Board): Promise<void> {
    const path = board.size === this.state.game.board.size ? this.state.position.path : [];
    const broken = path.findIndex((square) => board.holes.includes(square));
    return this.switchTo({ ...board, path: broken < 0 ? path : path.slice(0, broken) });
  }

  async #choose(cell: Cell): Promise<void> {
    const { game, position } = this.state;
    const { layout, moves, path, stage } = position;
    const { name } = cell;
    if (this.#isDigging) await this.#changeBoard(withHoleToggled(game.board, layout, cell));
    else if (moves.some(({ square }) => square === name)) await this.#jumpTo(name);
    // At an end, what the page has just said is of more use than a refusal.
    else if (stage !== "playing" || name === path.at(-1)) return;
    else if (cell.hole) say("bad", `${name} is a hole. The knight cannot land there.`);
    else if (path.includes(name)) say("bad", `You have been on ${name} already.`);
    else {
      const order = game.route.includes(name) ? " Visit the letters in order." : "";
      say("bad", `The knight cannot jump to ${name} now.${order}`);
    }
  }

  async #jumpTo(square: Square): Promise<void> {
    const { moves, path } = this.state.position;
    if (!moves.some((move) => move.square === square)) return;
    await this.move([...path, square]);
    recordScore(this.state.game, path.length + 1, isDone(this.state));
    this.#showWords();
  }

  #lookAhead(): void {
    meanwhile(async () => {
      const outlook = this.#noTour ?? (await searches.ask("outlook", this.state.game));
      this.update(...this.#standing(outlook));
    });
  }

  #standing(outlook: Outlook | undefined = this.#noTour): Message {
    if (this.#isDigging)
      return ["plain", "Tap squares to make holes. Turn “Make holes” off to play."];
    const lookAhead = (): void => {
      this.report("plain", "Looking ahead…");
      this.#lookAhead();
    };
    return standing(this.state, outlook, { backTo: (length) => this.backTo(length), lookAhead });
  }

  #draw(): void {
    drawTour(this.#view, this.state.game, this.state.position, this.#help.onBoard);
  }

  #showWords(): void {
    const { game, position, step } = this.state;
    const { layout, path } = position;
    const { closed } = game.board;
    const own = step
      ? `Step ${step.number}: ${step.rung.heading}`
      : `A ${closed ? "closed " : ""}tour of ${sizeName(layout)}`;
    const ending = closed ? ", and end one jump from your start" : "";
    const task = step?.rung.task ?? `Land on every square just once${ending}.`;
    this.#heading.textContent = this.link.title.trim() || own;
    this.#task.textContent = step?.rung.byExits ? BY_EXITS : task;
    const { squares, finished } = bestOf(game);
    const best = squares > 0 && `${squares}${finished ? " ✓" : ""}`;
    tally(this.#score, path.length, `of ${plural(layout.squares, "square")}`, best);
  }
}
