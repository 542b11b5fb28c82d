// A double tap is one tap, even if the first has put something else under the finger.

/** Not every browser counts a finger's taps, as all do a mouse's clicks. */
const DOUBLE_TAP_MILLISECONDS = 350;
const SAME_PLACE_PIXELS = 16;
/** Undo and Redo are meant to be pressed again and again, and text to be double-clicked. */
const TAPPED_ONCE = ".cell, .bead, .tray, .toggle, a, summary, button:not([data-key])";

export function ignoreSecondTaps(): void {
  let last: PointerEvent | undefined;
  let [isNear, isQuickTouch] = [false, false];
  const press = (event: PointerEvent): void => {
    const { x = Infinity, y = Infinity, timeStamp = 0 } = last ?? {};
    isNear = Math.hypot(event.x - x, event.y - y) < SAME_PLACE_PIXELS;
    isQuickTouch =
      event.pointerType !== "mouse" && event.timeStamp - timeStamp < DOUBLE_TAP_MILLISECONDS;
    last = event;
  };
  const click = (event: MouseEvent): void => {
    // A click from the keyboard has a count of 0.
    const isSecond = isNear && event.detail > (isQuickTouch ? 0 : 1);
    if (!isSecond || !(event.target as Element).closest(TAPPED_ONCE)) return;
    event.preventDefault();
    event.stopPropagation();
  };
  addEventListener("pointerdown", press, true);
  addEventListener("click", click, true);
}
