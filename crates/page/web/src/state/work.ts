// The one store of work. Each activity keeps its position, as a link, with its history.

import { showInAddress } from "./address";
import { Link } from "./link";
import { keep, keysStarting, recall, recallJson } from "./store";

/** A way back or forward: to the first moves and then some others, or to another activity. */
type Step = [kept: number, added: string[]] | string;

/** The stored form. Another form needs another number in `KEY`. */
interface Saved {
  link: string;
  earlier: Step[];
  later: Step[];
  /** When it last changed, which tells the newer of two copies. */
  time: number;
}

const KEY = "work1 ";
/** Where the first release kept a link for each tab and each step of the ladder. */
const OLD_KEYS = /^(tour|clues|swap|count|print|step \d+)$/;

/** An activity as it stands. A change gives a new one, and nothing is stored until `keep`. */
export class Work {
  private constructor(
    readonly link: Link,
    private readonly earlier: Step[] = [],
    private readonly later: Step[] = [],
    private readonly time = 0,
  ) {}

  static #read(saved: unknown): Work | undefined {
    const { link, earlier, later, time } = (saved ?? {}) as Partial<Saved>;
    const isWhole = typeof link === "string" && Array.isArray(earlier) && Array.isArray(later);
    return isWhole ? new Work(new Link(link), earlier, later, time) : undefined;
  }

  /** The player's own work on a link's activity. */
  static stored(link: Link): Work | undefined {
    return Work.#read(recallJson(KEY + link.activity));
  }

  /** The same, or failing that the link as it is. */
  static resumed(link: Link): Work {
    return Work.stored(link) ?? new Work(link);
  }

  /** The link of what was last done on a tab, or a bare one. */
  static lastOn(tab: string): Link {
    const link = new Link(recall(tab) ?? tab);
    return link.tab === tab ? link : new Link(tab);
  }

  /** The links of all that is stored for a tab, the newest first. */
  static allOn(tab: string): Link[] {
    return keysStarting(KEY)
      .flatMap((key) => Work.#read(recallJson(key)) ?? [])
      .filter(({ link }) => link.tab === tab)
      .sort((a, b) => b.time - a.time)
      .map(({ link }) => link);
  }

  /** A link's position, with the player's own work one Undo away. */
  static linked(link: Link): Work {
    const own = Work.resumed(link);
    return own.canUndo ? own.#movedTo(link) : new Work(link, [], [], own.time);
  }

  /**
   * The work behind an entry of the browser's history, if this page wrote that entry. Either the
   * entry or the store may have refused the last changes, so the newer counts.
   */
  static revisited(link: Link, entry: unknown): Work | undefined {
    const own = Work.#read(entry);
    return own?.link.activity === link.activity ? (own.#newerInStore() ?? own) : undefined;
  }

  /** Takes in the positions that the first release stored, before anything replaces them. */
  static adoptOld(): void {
    // A step's own key is the newer, where the tab's holds the same step.
    for (const key of keysStarting("").sort()) {
      const link = new Link((OLD_KEYS.test(key) && recall(key)) || "");
      if (!link.isBare && Work.stored(link) === undefined) new Work(link).#store();
    }
  }

  get canUndo(): boolean {
    return this.earlier.length > 0 || this.link.isBegun;
  }

  get canRedo(): boolean {
    return this.later.length > 0;
  }

  /** With other moves. What another window has done meanwhile is put in the history first. */
  withMoves(moves: string[]): Work {
    return this.#caughtUp().#movedTo(this.link.withMoves(moves));
  }

  /** With another look, such as a title, which Undo leaves alone. */
  withLook(link: Link): Work {
    const { earlier, later, time } = this.#caughtUp();
    return new Work(link, earlier, later, time);
  }

  /** Another activity, from which Undo leads back. If it was begun, it goes on from there. */
  switchedTo(link: Link): Work {
    if (link.activity === this.link.activity) return this;
    const stored = Work.resumed(link);
    const next = stored.link.isBegun ? stored : stored.#movedTo(link);
    return new Work(next.link, [...next.earlier, this.link.toString()], [], next.time);
  }

  /** Moves that came from a link have no past, so they are taken back one by one. */
  undone(): Work {
    const { link, earlier, later, time } = this.#caughtUp();
    const step = earlier.at(-1) ?? [link.moves.length - 1, []];
    const [next, back] = new Work(link, earlier.slice(0, -1), later, time).#taking(step);
    return new Work(next.link, next.earlier, [...next.later, back], next.time);
  }

  redone(): Work {
    const { link, earlier, later, time } = this;
    const step = later.at(-1);
    if (step === undefined) return this;
    const [next, back] = new Work(link, earlier, later.slice(0, -1), time).#taking(step);
    return new Work(next.link, [...next.earlier, back], next.later, next.time);
  }

  /** Stores it and shows it in the address. `lasts` is false if it will go with this tab. */
  keep(before?: Work): { work: Work; lasts: boolean } {
    const time = Math.max(Date.now(), this.time + 1);
    const work = new Work(this.link, this.earlier, this.later, time);
    const text = work.link.toString();
    const isSwitch = before !== undefined && before.link.activity !== work.link.activity;
    const lasts = work.#store();
    keep(work.link.tab, text);
    showInAddress(text, work.#saved, isSwitch);
    return { work, lasts };
  }

  get #saved(): Saved {
    const { link, earlier, later, time } = this;
    return { link: link.toString(), earlier, later, time };
  }

  #store(): boolean {
    return keep(KEY + this.link.activity, JSON.stringify(this.#saved));
  }

  #newerInStore(): Work | undefined {
    const stored = Work.stored(this.link);
    return stored && stored.time > this.time ? stored : undefined;
  }

  #caughtUp(): Work {
    const newer = this.#newerInStore();
    return newer ? newer.#movedTo(this.link) : this;
  }

  #movedTo(link: Link): Work {
    const isSame = String(link.moves) === String(this.link.moves);
    if (isSame) return new Work(link, this.earlier, this.later, this.time);
    return new Work(link, [...this.earlier, stepBetween(link, this.link)], [], this.time);
  }

  /** Where a step leads, and the step back from there. */
  #taking(step: Step): [Work, Step] {
    if (typeof step === "string") {
      // The step is spent, and this activity is about to be left.
      this.#store();
      return [Work.resumed(new Link(step)), this.link.toString()];
    }
    const link = this.link.withMoves([...this.link.moves.slice(0, step[0]), ...step[1]]);
    return [new Work(link, this.earlier, this.later, this.time), stepBetween(link, this.link)];
  }
}

function stepBetween({ moves: from }: Link, { moves: to }: Link): Step {
  const differs = to.findIndex((move, at) => move !== from[at]);
  return differs < 0 ? [to.length, []] : [differs, to.slice(differs)];
}
