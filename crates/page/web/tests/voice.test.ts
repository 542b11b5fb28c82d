// What the page says, and that it says it where the player is looking.

import { expect } from "@playwright/test";

import { PUZZLE, TOUR_OF_3X4, test } from "./player";

const LONGEST_OF_4X4 = "a1,b3,d4,c2,b4,d3,c1,a2,c3,a4,b2,c4,d2,b1";
const ALL_BUT_ONE = `tour?step=1&path=${TOUR_OF_3X4.split(" ").slice(0, -1).join()}`;

for (const [width, height] of [
  [1280, 800],
  [1366, 650],
  [390, 720],
] as const) {
  test(`each kind of message lies inside a window of ${width}x${height}`, async ({
    player,
    page,
  }) => {
    await page.setViewportSize({ width, height });
    const seesTheBoard = async (...squares: string[]): Promise<void> => {
      for (const name of squares) await expect(player.square(name)).toBeInViewport({ ratio: 0.9 });
    };
    await player.open("count?size=12x12");
    await player.button("Count the tours").click();
    await player.isTold("too big");
    await seesTheBoard("a1", "l12");

    await player.open("tour?step=7&path=a1,b3,d4,c2");
    await page.getByLabel("Can I still finish?").check();
    await player.isTold(/You cannot finish from here.*Go back to/);
    await player.open(ALL_BUT_ONE);
    await player.tap("a2");
    await player.isTold(/You did it!.*Next step/);
    await seesTheBoard("a1", "d3");

    await player.open("swap");
    await player.tap("a1 b1");
    await player.isTold("cannot jump to b1");

    await player.open(PUZZLE);
    await player.isTold("Pick a number, then tap its square");
    await player.button("Hint").click();
    await player.isTold(/Write \d+ on/);
    await seesTheBoard("a1", "e5");
    await page.getByText("Save and share").click();
    await page.getByLabel("Title").fill("My 🐴");
    await player.isTold("I cannot print “🐴”");
    await player.button("Copy a link").click();
    await player.isTold("works only on this computer");
    await player.button("PDF").click();
    await player.isTold("I cannot print “🐴”");
    await player.save("SVG");
    await player.isTold(/^Saved puzzle.svg.$/);

    await player.open("tour?size=50x50&path=y25");
    await seesTheBoard("y25", "w24", "aa26");
    await player.open("print?size=12x12&level=hard&count=24");
    await player.isTold("Drawing the first page");
    await player.button("Stop").click();
    await player.isTold("Stopped");
    await player.open("nowhere");
    await player.isTold("That link is damaged");
  });
}

test("a board with no tour says why, and praises its longest path", async ({ player }) => {
  await player.open("tour?size=3x3");
  await player.isTold(/No move reaches the centre.*reach 8 squares/);
  await player.open("tour?size=5x5&closed=yes&path=b3,d4,c2,a1");
  await player.isTold(/Stuck on a1.*changes colour.*a loop of 24 squares/);
  await player.open(`tour?size=4x4&path=${LONGEST_OF_4X4}`);
  await player.tap("a3");
  await player.isTold(/Well done! 15 squares is the most.*too small for a tour/);
});

test("a teacher is told at once of a link with no solution, or with many", async ({
  player,
  page,
}) => {
  await player.open("clues?size=5x5&clues=1-b1");
  await player.isTold(/This puzzle has no answer.*changes colour/);
  await expect(page.locator("h1")).toHaveText("A puzzle on 5×5");
  await expect(player.button("Hint")).toBeDisabled();
  await player.open("clues?size=5x5&clues=1-a1");
  await player.isTold("more than one answer");
  await player.open("swap?start=B.B/.../W..&title=Friday");
  await player.isTold("Nobody can swap these knights");
  await expect(page.locator("h1")).toHaveText("Friday");
});

test("a double click is one click", async ({ player }) => {
  await player.open(ALL_BUT_ONE);
  await player.square("a2").dblclick();
  await player.isTold(/You did it!.*Next step/);
  await player.open(PUZZLE);
  await player.square("c2").dblclick();
  await player.tap("b4");
  await player.hears("b4", /number 3/);
  await player.hears("c2", /number 2/);
});

test.describe("with a finger", () => {
  test.use({ hasTouch: true });

  test("a double tap is one tap", async ({ player, page, context }) => {
    await player.open(PUZZLE);
    const { x = 0, y = 0 } = (await player.square("c2").boundingBox()) ?? {};
    const touch = await context.newCDPSession(page);
    // The taps carry their own times, however slow the machine is.
    const start = Date.now() / 1000;
    for (const [at, type] of (
      ["touchStart", "touchEnd", "touchStart", "touchEnd"] as const
    ).entries()) {
      const touchPoints = type === "touchStart" ? [{ x: x + 9, y: y + 9 }] : [];
      await touch.send("Input.dispatchTouchEvent", {
        type,
        touchPoints,
        timestamp: start + at / 20,
      });
    }
    await player.square("b4").tap();
    await player.hears("b4", /number 3/);
    await player.hears("c2", /number 2/);
  });
});

test("the ladder's words fit the screen", async ({ player, page }) => {
  await player.open("tour?step=5&path=a1,b3");
  await expect(page.locator(".top")).not.toContainText("table");
  await player.tap("d4");
  await player.isTold(/number 3 on d4 did not have the fewest exits.*Go back to 2/);
  await player.open("tour?step=7");
  await player.hears("a1", /letter A/);
  await page.evaluate(() => {
    const tasks = [
      "3x4  open a1",
      "5x5  open a1",
      "5x5  open c3",
      "6x6  closed a1",
      "8x8  open a1",
    ];
    tasks.push("8x8  closed a1", "8x8  closed a1,h1,h8,a8");
    for (const task of tasks) localStorage.setItem(`knights:finished ${task}`, "yes");
  });
  await player.visit("Learn");
  await player.sees("All done!");
});

test("a wrong number is named, and the keyboard writes only what was typed", async ({
  player,
  page,
}) => {
  await player.open(PUZZLE);
  await player.tap("d3");
  await player.hears("d3", /number 2/);
  await player.button("Hint").click();
  await player.isTold(/^2 cannot be on d3: 20 needs d3[^.]*\.Rub out 2$/);
  await player.square("d3").press("Backspace");
  await player.hears("d3", /empty/);
  await page.keyboard.type("22");
  await page.keyboard.press("Enter");
  await player.isTold("22 is on c4 already");
  await player.write("2-c2");
  await player.hears("d3", /empty/);
  await expect(player.voice).toHaveAttribute("data-tone", "plain");
});

test("a jump onto a knight says that the square is taken", async ({ player }) => {
  await player.open("swap?start=B.B/.../W.W&moves=a1-b3");
  await player.tap("c1 b3");
  await player.isTold("b3 is taken");
});

test("a hard puzzle of 12x12 is made, and a hint for it", async ({ player }) => {
  await player.open(PUZZLE);
  await player.choose("Rows", "12");
  await player.choose("Columns", "12");
  await player.choose("Level", "hard");
  await player.button("New puzzle").click();
  await player.sees("A hard puzzle on 12×12");
  await player.button("Hint").click();
  await player.isTold(/Write \d+ on/);
});

test("the numbers of a heat map can be read on a phone", async ({ player, page }) => {
  await page.setViewportSize({ width: 390, height: 720 });
  await player.open("count?size=6x6&counted=yes");
  const size = await page
    .locator(".heat")
    .first()
    .evaluate((count) => parseFloat(getComputedStyle(count).fontSize));
  expect(size).toBeGreaterThanOrEqual(11);
});
