import { expect } from "@playwright/test";

import { test } from "./player";

const REST_OF_3X4 = "c2 a3 b1 d2 b3 c1 d3 b2 d1 c3 a2";

test("a beginner finishes the 3x4 tour, and the ladder remembers", async ({ player, page }) => {
  await player.open("");
  await page.getByRole("link", { name: "Start with a small board" }).click();
  await player.tap("b2");
  await player.sees("cannot jump to b2");
  await player.tap(REST_OF_3X4);
  await player.sees("You did it!");
  await player.sees("My best: 12 ✓");
  await player.open("learn");
  await expect(page.getByRole("link", { name: /^Step 1/ })).toContainText("Done");
  await player.sees("Go on with step 2");
});

test("a player gets stuck on 5x5, and goes back to where a tour was left", async ({
  player,
  page,
}) => {
  await player.open("tour?size=5x5");
  await player.tap("b3 d4 c2 a1");
  await player.sees("Stuck on a1");
  await player.button("Where did it go wrong?").click();
  await player.sees("You cannot finish from here");
  // b3 is a light square, and there are too few of those to start on one.
  await player.button("Choose another start").click();
  await player.tap("a1 b3 c5 e4 c3 d1 e3 c2 d4 b5 a3 b1 d2 c4 a5");
  await player.sees("Stuck on a5");
  await page.getByLabel("Can I still finish?").check();
  await page.getByLabel("Tours left").check();
  await player.button(/^Go back to/).click();
  await player.sees("You can still finish");
  // The move that was made from here is one with no tour behind it.
  await expect(page.locator(".pill.none").first()).toBeVisible();
  await expect(page.locator(".pill:not(.none)").first()).toBeVisible();
  await player.button("Undo").click();
  await player.hears("a5", /number 15, the knight is here/);
});

test("each move shows its exits and the exact tours behind it", async ({ player, page }) => {
  await player.open("tour?size=5x5");
  await page.getByLabel("Tours left").check();
  await player.hears("a1", /, 304 tours/);
  await player.hears("b1", /, 0 tours/);
  await page.getByLabel("Exits").check();
  await player.tap("a1");
  await player.hears("b3", /5 exits, 152 tours/);
  await player.hears("c2", /5 exits, 152 tours/);
  await player.open("tour?size=6x6&closed=yes&path=a1");
  await player.hears("b3", /, 9,862 tours/);
});

test("undo and redo are all taken, however fast they come", async ({ player, page }) => {
  await player.open("tour?size=5x5&path=a1,b3,c5");
  await page.evaluate(() => {
    for (const key of "zzy") dispatchEvent(new KeyboardEvent("keydown", { key, ctrlKey: true }));
  });
  await player.tap("d4");
  await player.sees("Number 3 is on d4");
});

test("no number is shown that was not counted for this position", async ({ player, page }) => {
  await player.open("tour?size=5x5&path=a1");
  await page.getByLabel("Tours left").check();
  await player.hears("b3", /152 tours/);
  await page.evaluate(() => {
    const seen = new Set<string>();
    new MutationObserver(() => {
      const here = document.querySelector<HTMLElement>(".here")?.dataset.square ?? "";
      const pills = [...document.querySelectorAll(".pill")];
      const sum = pills.reduce((sum, pill) => sum + Number(pill.textContent), 0);
      if (pills.length > 0) seen.add(`${here} ${sum}`);
      document.body.dataset.seen = [...seen].sort().join();
    }).observe(document.body, { subtree: true, childList: true });
  });
  await player.tap("b3");
  for (let turn = 0; turn < 4; turn++) {
    await page.keyboard.press("Control+z");
    await page.keyboard.press("Control+y");
  }
  await player.hears("c5", /tours/);
  await page.keyboard.press("Control+z");
  await expect(page.locator("body")).toHaveAttribute("data-seen", "a1 304,b3 152");
  await player.open("tour?size=12x12&path=a1");
  await player.sees("too long to count");
  await expect(page.locator(".pill")).toHaveCount(0);
});

test("a closed tour round a hole is played by keyboard alone", async ({ player, page }) => {
  await player.open("tour?size=3x3&closed=yes");
  await page.getByLabel("Make holes").press("Space");
  await player.sees("Tap squares to make holes");
  await player.square("a1").focus();
  const press = async (keys: string): Promise<void> => {
    const arrows = { u: "ArrowUp", d: "ArrowDown", l: "ArrowLeft", r: "ArrowRight", ".": "Enter" };
    for (const key of keys) await page.keyboard.press(arrows[key as keyof typeof arrows]);
  };
  await press("ur.");
  await player.hears("b2", /hole/);
  await page.getByLabel("Make holes").press("Space");
  await player.square("b2").focus();
  await press("dl.uur.ddr.llu.rru.ddl.uul.rrd.");
  await player.sees("That is a closed knight’s tour");
  await page.getByText("Save and share").click();
  expect((await player.save("Save a picture")).toString("latin1", 1, 4)).toBe("PNG");
});

test("the corners of the last step must be taken in order", async ({ player }) => {
  await player.open("tour?step=7&path=a1,b3,a5,c4,b6");
  await player.tap("a8");
  await player.sees("Visit the letters in order");
});
