// What every activity shares: its work is shown, kept, undone and found again in one way.

import { rules } from "../engine/lane";
import { showInAddress } from "../state/address";
import { type Fields, type Link, MAX_TITLE_LENGTH } from "../state/link";
import { Work } from "../state/work";
import { button, enable, foldedPanel, note, row, textField } from "../ui/controls";
import { type Child, fill, html } from "../ui/dom";
import { linkButton } from "../ui/share";
import { type Message, say, watchVoice } from "../ui/voice";
import { sentence } from "../ui/words";

const MOST_LISTED = 30;
const NOT_KEPT =
  "This browser has no room to keep your work after you close this tab. " +
  "Copy a link to come back to it.";

/** Said once, and not at every move. */
let hasWarned = false;

/** `State` is what the engine makes of a link. */
export abstract class Activity<State> {
  protected readonly title = textField("Title, if you like", MAX_TITLE_LENGTH, (text) =>
    this.#retitle(text),
  );
  readonly #undo = button("Undo", () => this.#adopt(this.work.undone()));
  readonly #redo = button("Redo", () => this.#adopt(this.work.redone()));
  readonly #restart = button("Start again", () => this.backTo(0));
  readonly #list = html("div", { class: "stack" });
  readonly #myWork = foldedPanel("My work", this.#list);
  /** The player's own work, while a link's position is shown in its place. */
  #offered: Work | undefined;
  #isReportShown = (): boolean => false;

  constructor(
    private work: Work,
    protected state: State,
    /** Throws if the link is damaged. */
    private readonly read: (link: Link) => Promise<State>,
  ) {
    // Each is a button's letter, pressed with Ctrl.
    this.#undo.dataset.key = "z";
    this.#redo.dataset.key = "y";
    this.#myWork.addEventListener("toggle", () => this.#listWork());
  }

  /** Lays the screen out, once. */
  protected abstract build(): HTMLElement;
  /** Follows a change of activity, before it is shown. */
  protected abstract begin(): void;
  /** Shows the state, and says how things stand. */
  protected abstract show(): void;
  /** A line for the list of work, if there is anything in the link to come back to. */
  protected abstract describe(link: Link): string | false;

  protected get link(): Link {
    return this.work.link;
  }

  /** Work that is the player's own is kept at once. A link's replaces nothing until a move. */
  open(place: HTMLElement, isOwn: boolean): void {
    const stored = Work.stored(this.link);
    const isOther = stored?.link.isBegun && String(stored.link.moves) !== String(this.link.moves);
    if (!isOwn && isOther) this.#offered = stored;
    if (isOwn) this.#keep(this.work);
    else showInAddress(this.link.toString(), null);
    place.replaceChildren(this.build());
    this.begin();
    this.#refresh();
  }

  /** Says how things stand, unless the player has yet to choose between a link and their work. */
  protected report(...message: Message): void {
    const offered = this.#offered;
    if (offered === undefined) say(...message);
    else {
      const goOn = button("Go on with my work", () => this.#adopt(offered), "main");
      say("plain", "You have begun this before. Go on from there, or play from here?", goOn);
    }
    this.#isReportShown = watchVoice();
  }

  /** Reports what was found out in the background, unless that would hide a newer message. */
  protected update(...message: Message): void {
    if (this.#isReportShown()) this.report(...message);
  }

  protected move(moves: string[]): Promise<void> {
    return this.#adopt(this.work.withMoves(moves));
  }

  protected backTo(length: number): Promise<void> {
    return this.move(this.link.moves.slice(0, Math.max(length, this.link.given)));
  }

  /** Stores a position that came from a link, unless that would replace the player's own. */
  protected keepAsOwn(): void {
    if (this.#offered === undefined) this.#keep(this.work);
  }

  /** Goes to the activity that has these fields. Undo and Back both lead to this one again. */
  protected switchTo(fields: Fields): Promise<void> {
    this.keepAsOwn();
    return this.#adopt(this.work.switchedTo(this.link.with(fields)));
  }

  /** Changes fields that make no other activity. */
  protected async restyle(fields: Fields): Promise<void> {
    const next = this.work.withLook(this.link.with(fields));
    this.state = await this.read(next.link);
    if (this.#offered === undefined) this.#keep(next);
    else showInAddress((this.work = next).link.toString(), null);
    this.#refresh();
  }

  protected historyButtons(...more: Child[]): HTMLElement {
    const restart = this.link.takesMoves && this.#restart;
    return html("div", { class: "buttons" }, this.#undo, this.#redo, restart, ...more);
  }

  protected sharePanel(...before: Child[]): HTMLElement {
    return foldedPanel("Save and share", ...before, row(linkButton(() => this.link)));
  }

  protected get myWorkPanel(): HTMLElement {
    return this.#myWork;
  }

  /** Nothing changes unless the engine accepts the new position. */
  async #adopt(next: Work): Promise<void> {
    const before = this.work;
    this.state = await this.read(next.link);
    const passedOver = next === this.#offered ? undefined : this.#offered;
    this.#offered = undefined;
    const lasts = this.#keep(next, before);
    const isSwitch = before.link.activity !== next.link.activity;
    if (isSwitch) this.begin();
    this.#refresh();
    if (!lasts && !hasWarned) {
      hasWarned = true;
      say(
        "bad",
        NOT_KEPT,
        linkButton(() => this.link),
      );
    } else if (
      passedOver &&
      !isSwitch &&
      String(passedOver.link.moves) !== String(next.link.moves)
    ) {
      const back = button("Go on with my work", () => this.move(passedOver.link.moves));
      say("plain", "Playing from here. Your earlier work is safe: Undo leads back to it.", back);
    }
  }

  #keep(next: Work, before?: Work): boolean {
    const { work, lasts } = next.keep(before);
    this.work = work;
    return lasts;
  }

  async #retitle(title: string): Promise<void> {
    await this.restyle({ title });
    const { fault } = await rules.ask("title", title);
    if (fault !== null) say("bad", sentence(fault));
  }

  #refresh(): void {
    enable(this.#undo, this.work.canUndo);
    enable(this.#redo, this.work.canRedo);
    enable(this.#restart, this.link.isBegun);
    this.title.set(this.link.title);
    this.#listWork();
    this.show();
  }

  #listWork(): void {
    if (!this.#myWork.open) return;
    const lines = Work.allOn(this.link.tab).flatMap((link) => {
      const words = link.activity !== this.link.activity && this.describe(link);
      const label = words && [link.title.trim(), words].filter(Boolean).join(": ");
      return label ? html("a", { class: "button", href: `#${link.toString()}` }, label) : [];
    });
    const none = lines.length === 0 && note("Whatever else you begin on this tab waits here.");
    fill(this.#list, ...lines.slice(0, MOST_LISTED), none);
  }
}

/** How the page opens one kind of activity. */
export interface Opener {
  /** A link with whatever it leaves to chance filled in. A bare one gives a fresh start. */
  complete: (link: Link) => Link | Promise<Link>;
  /** Throws if the link is damaged. */
  make: (work: Work) => Promise<Pick<Activity<unknown>, "open">>;
}
