// Opens the screen that the address names.

import { cancelLongWork } from "./engine/lane";
import type { Opener } from "./screens/activity";
import { CLUES } from "./screens/clues";
import { COUNT } from "./screens/count";
import { openLadder } from "./screens/ladder";
import { PRINT } from "./screens/print";
import { SWAP } from "./screens/swap";
import { TOUR } from "./screens/tour";
import { leaveAddress } from "./state/address";
import { Link } from "./state/link";
import { Work } from "./state/work";
import { inTurn, reasonOf } from "./ui/actions";
import { fill, html } from "./ui/dom";
import { knight } from "./ui/knight";
import { ignoreSecondTaps } from "./ui/taps";
import { say } from "./ui/voice";

interface Tab {
  name: string;
  label: string;
  /** The first tab has no work of its own. */
  opener?: Opener;
}

const HOME: Tab = { name: "learn", label: "Learn" };
const TABS: Tab[] = [
  HOME,
  { name: "tour", label: "Play", opener: TOUR },
  { name: "clues", label: "Puzzles", opener: CLUES },
  { name: "swap", label: "Swap", opener: SWAP },
  { name: "count", label: "Count", opener: COUNT },
  { name: "print", label: "Print", opener: PRINT },
];

const anchors = TABS.map(({ name, label }) => {
  const anchor = html("a", { href: `#${name}` }, label);
  // A second entry for the same screen would make Back seem to do nothing.
  anchor.addEventListener("click", (event) => {
    const { screen, tab } = new Link(location.hash.slice(1));
    if (screen === name && tab === name) event.preventDefault();
  });
  return anchor;
});

/** The player's own work on a tab, or failing that a fresh start. */
async function resume(main: HTMLElement, { name, opener }: Tab): Promise<void> {
  if (opener === undefined) return openLadder(main);
  const make = async (link: Link): ReturnType<Opener["make"]> =>
    opener.make(Work.resumed(await opener.complete(link)));
  const screen = await make(Work.lastOn(name)).catch(() => make(new Link(name)));
  screen.open(main, true);
}

/** `entry` is what the browser's history holds beside the address. */
async function follow(main: HTMLElement, tab: Tab, link: Link, entry: unknown): Promise<void> {
  if (tab.opener === undefined || link.isBare) return resume(main, tab);
  const own = Work.revisited(link, entry);
  const screen = await tab.opener.make(own ?? Work.linked(await tab.opener.complete(link)));
  screen.open(main, own !== undefined);
}

async function route(main: HTMLElement, address: string, entry: unknown): Promise<void> {
  leaveAddress();
  cancelLongWork();
  main.inert = true;
  const link = new Link(new URL(address).hash.slice(1) || HOME.name);
  const named = TABS.find(({ name }) => name === link.screen);
  let shown = TABS.find(({ name }) => name === link.tab) ?? HOME;
  try {
    if (named === undefined) throw new Error("it names no part of this page");
    await follow(main, named, link, entry);
  } catch (error) {
    if (named !== undefined && link.isBare) throw error;
    await resume(main, (shown = named ?? HOME));
    say("bad", `That link is damaged, so I could not open it. ${reasonOf(error)}`);
  } finally {
    main.inert = false;
  }
  anchors.forEach((anchor, at) => anchor.setAttribute("aria-current", String(TABS[at] === shown)));
  document.title = `${shown.label} · Knight’s tours`;
}

function pressShortcut(event: KeyboardEvent): void {
  const isTyping = event.target instanceof HTMLInputElement && event.target.type === "text";
  if (!(event.ctrlKey || event.metaKey) || isTyping) return;
  const letter = event.key.toLowerCase();
  const key = letter === "z" && event.shiftKey ? "y" : letter;
  const target = document.querySelector<HTMLElement>(`[data-key="${CSS.escape(key)}"]`);
  if (target === null) return;
  event.preventDefault();
  target.click();
}

function start(header: HTMLElement | null, main: HTMLElement | null): void {
  if (header === null || main === null) return;
  const brand = html("a", { class: "brand", href: "#learn" }, knight("black"), "Knight’s tours");
  fill(header, brand, html("nav", { "aria-label": "Activities" }, ...anchors));
  Work.adoptOld();
  ignoreSecondTaps();
  addEventListener("keydown", pressShortcut);
  addEventListener("hashchange", ({ newURL }) => {
    const entry: unknown = history.state;
    inTurn(async () => {
      await route(main, newURL, entry);
      main.focus({ preventScroll: true });
    });
  });
  inTurn(() => route(main, location.href, history.state));
}

start(document.querySelector("header"), document.querySelector("main"));
