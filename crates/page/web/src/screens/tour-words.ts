// What the page says about a tour in play.

import type { Game, NoTour, Outlook, Position, Rung } from "../engine/protocol";
import { button } from "../ui/controls";
import { html } from "../ui/dom";
import type { Message } from "../ui/voice";
import { plural, sentence } from "../ui/words";
import { stepLink } from "./ladder";

export interface Step {
  number: number;
  rung: Rung;
  isLast: boolean;
}

export interface Play {
  game: Game;
  position: Position;
  step?: Step;
}

interface Actions {
  backTo: (length: number) => Promise<void>;
  lookAhead: () => void;
}

/** Whether it is a tour, and made in the way that was asked for. */
export function isDone({ position, step }: Play): boolean {
  return position.stage === "finished" && !(step?.rung.byExits && leftTheRule(position));
}

function leftTheRule({ path, byTheRule }: Position): boolean {
  return byTheRule < path.length;
}

/** `outlook` is what has been found out about the position, if anything. */
export function standing(play: Play, outlook: Outlook | undefined, actions: Actions): Message {
  const { position, step } = play;
  const { path, stage, byTheRule } = position;
  const goBack = (length: number): HTMLElement => {
    const square = path[length - 1];
    const label = square ? `Go back to ${length}, on ${square}` : "Choose another start";
    return button(label, () => actions.backTo(length), "main");
  };
  if (isDone(play)) return praise(play);
  if (outlook?.verdict === "noTour") return withoutATour(play, outlook);
  if (outlook?.verdict === "impossible") {
    const { reason, keep, hopeless } = outlook;
    const promise = keep === null ? "You must go back at least" : "There is a way if you go back";
    const words = `You cannot finish from here. ${sentence(reason)} ${promise} this far:`;
    return ["bad", words, goBack(keep ?? hopeless - 1)];
  }
  if (step?.rung.byExits && leftTheRule(position)) {
    const opening = stage === "finished" ? "That is a tour, well done! But this" : "This";
    const slip = `${byTheRule + 1} on ${path[byTheRule] ?? ""} did not have the fewest exits`;
    const words = `${opening} step is about Warnsdorff’s rule, and number ${slip}.`;
    return ["plain", words, goBack(byTheRule)];
  }
  if (stage !== "playing" && outlook === undefined) {
    const words = `${whereNow(position)} That happens to everyone. Undo a few moves, or ask me.`;
    return ["bad", words, button("Where did it go wrong?", actions.lookAhead)];
  }
  if (outlook?.verdict !== "possible") {
    const doubt = outlook ? " I cannot tell quickly whether you can still finish." : "";
    return ["plain", whereNow(position) + doubt];
  }
  const hope = path.length === 0 ? "This board has a tour." : "You can still finish.";
  return ["good", `${whereNow(position)} ${hope}`];
}

function whereNow({ layout, path, stage }: Position): string {
  const here = path.at(-1);
  if (here === undefined) return "Tap a square to start there.";
  if (stage === "playing") return `Number ${path.length} is on ${here}.`;
  if (stage === "unclosed") return `Every square! But ${here} is not one jump from your start.`;
  return `Stuck on ${here}, with ${plural(layout.squares - path.length, "square")} to go.`;
}

function praise({ position, step }: Play): Message {
  const words = `You did it! That is a ${position.closes ? "closed " : ""}knight’s tour.`;
  if (step === undefined) return ["good", words];
  const { number, rung, isLast } = step;
  const [href, label] = isLast ? ["#learn", "All steps"] : [stepLink(number + 1), "Next step"];
  // The key's remark on the last step describes the key's own picture.
  const remark = rung.byExits ? "Every jump kept to the rule." : isLast ? "" : rung.remark;
  return ["good", `${words} ${remark}`, html("a", { class: "button main", href }, label)];
}

function withoutATour({ game, position }: Play, { reason, longest }: NoTour): Message {
  const { closed } = game.board;
  const why = `Nobody can finish this board. ${sentence(reason)}`;
  const most = plural(longest?.squares ?? 0, "square");
  const reach = closed ? `make a loop of ${most}` : `reach ${most}`;
  const isLongest =
    longest !== null && position.path.length >= longest.squares && (position.closes || !closed);
  if (isLongest) {
    const rank = longest.isProven ? "the most there can be" : "as many as I could find";
    const own = plural(position.path.length, "square");
    return ["good", `Well done! ${closed ? "A loop of " : ""}${own} is ${rank}. ${why}`];
  }
  const target = longest?.isProven
    ? ` The best you can do is to ${reach}.`
    : ` I can ${reach}. Can you?`;
  const aim = longest === null ? "" : target;
  if (position.path.length === 0) return ["plain", why + aim];
  if (position.stage === "playing")
    return ["plain", `${whereNow(position)} There is no whole tour.${aim}`];
  return ["bad", `${whereNow(position)} ${why}${aim}`];
}
