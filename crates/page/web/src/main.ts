// Opens the screen that the address names.

import { cancelLongWork } from "./engine/lane";
import { openClues } from "./screens/clues";
import { openCount } from "./screens/count";
import { openLadder } from "./screens/ladder";
import { openPrint } from "./screens/print";
import { openSwap } from "./screens/swap";
import { openTour } from "./screens/tour";
import { Link, showInAddress } from "./state/link";
import { recall } from "./state/store";
import { inTurn, reasonOf, showTrouble } from "./ui/actions";
import { fill, html } from "./ui/dom";
import { knight } from "./ui/knight";

interface Screen {
  name: string;
  label: string;
  /** Throws if the link is damaged. A bare link gives a fresh start. */
  open: (link: Link) => Promise<HTMLElement>;
}

const HOME: Screen = { name: "learn", label: "Learn", open: openLadder };
const SCREENS: Screen[] = [
  HOME,
  { name: "tour", label: "Play", open: openTour },
  { name: "clues", label: "Puzzles", open: openClues },
  { name: "swap", label: "Swap", open: openSwap },
  { name: "count", label: "Count", open: openCount },
  { name: "print", label: "Print", open: openPrint },
];

const tabs = SCREENS.map(({ name, label }) => html("a", { href: `#${name}` }, label));

function openAt(screen: Screen, text: string): Promise<HTMLElement> {
  showInAddress(text);
  return screen.open(new Link(text));
}

/** The player's own work on a screen, or failing that a fresh start. */
function resume(screen: Screen): Promise<HTMLElement> {
  return openAt(screen, recall(screen.name) ?? screen.name).catch(() =>
    openAt(screen, screen.name),
  );
}

async function route(main: HTMLElement, address: string, takesFocus: boolean): Promise<void> {
  cancelLongWork();
  showTrouble();
  main.inert = true;
  const text = new URL(address).hash.slice(1) || HOME.name;
  const link = new Link(text);
  const named = SCREENS.find(({ name }) => name === link.screen);
  const screen = named ?? HOME;
  try {
    if (named === undefined) throw new Error("it names no part of this page");
    main.replaceChildren(await (link.isBare ? resume(screen) : openAt(screen, text)));
  } catch (error) {
    if (named !== undefined && link.isBare) throw error;
    showTrouble(`That link is damaged, so I could not open it. ${reasonOf(error)}`);
    main.replaceChildren(await resume(screen));
  } finally {
    main.inert = false;
  }
  tabs.forEach((tab, at) => tab.setAttribute("aria-current", String(SCREENS[at] === screen)));
  document.title = `${screen.label} · Knight’s tours`;
  if (takesFocus) {
    main.focus({ preventScroll: true });
    scrollTo(0, 0);
  }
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
  fill(header, brand, html("nav", { "aria-label": "Activities" }, ...tabs));
  addEventListener("keydown", pressShortcut);
  addEventListener("hashchange", ({ newURL }) => inTurn(() => route(main, newURL, true)));
  inTurn(() => route(main, location.href, false));
}

start(document.querySelector("header"), document.querySelector("main"));
