import { expect } from "@playwright/test";

import { test } from "./player";

test("a new clue puzzle is solved by hints that say why", async ({ player, page }) => {
  await player.open("clues");
  const missing = page.getByRole("radio");
  for (let left = await missing.count(); left > 0; left--) {
    await player.button("Hint").click();
    await player.sees(/(Only move|Stepping stone): \d+ must be .* the only empty square that fits/);
    await player.button(/^Write \d+ on/).click();
    await expect(missing).toHaveCount(left - 1);
  }
  await player.sees("Solved!");
  await page.getByLabel("Level").selectOption("hard");
  await player.button("New puzzle").click();
  await expect(missing.first()).toBeVisible();
});

test("a hint points out a wrong number, which can be rubbed out", async ({ player, page }) => {
  await player.open("clues?size=3x4&clues=1-a1,12-d3");
  await player.tap("b3");
  await player.hears("b3", /number 2/);
  await player.button("Hint").click();
  await player.sees("2 cannot be on b3");
  await player.button("Rub out 2").click();
  await player.hears("b3", /empty/);
  await player.square("b1").focus();
  await page.keyboard.type("11");
  await player.tap("a2");
  await player.hears("a2", /number 11, breaks the path/);
});

test("the four knights are swapped in 16 moves", async ({ player, page }) => {
  await player.open("swap");
  await page.getByText("The secret ring").click();
  await expect(page.getByRole("img", { name: /^A ring: (\w\d \w+(, )?){8}$/ })).toBeVisible();
  await player.button("Hint").click();
  await player.sees("takes 16 moves");
  const ring = ["a1", "b3", "c1", "a2", "c3", "b1", "a3", "c2"];
  for (let lap = 0; lap < 4; lap++) {
    for (let at = lap; at < lap + 8; at += 2) {
      await player.tap([ring[at % 8], ring[(at + 1) % 8]].join(" "));
    }
  }
  await player.sees("Swapped in 16 moves! Nobody can do it in fewer.");
  await player.hears("a1", /black knight/);
});

test("5x5 has 1,728 tours, and a change of board takes the count away", async ({
  player,
  page,
}) => {
  await player.open("count");
  await player.button("Count the tours").click();
  await expect(page.locator(".result")).toHaveText(/^1,728Open tours; .* count as two/);
  await player.hears("c3", /start of 64 tours/);
  await page.getByText("Save and share").click();
  expect((await player.save("SVG")).toString()).toContain(">304<");
  await page.getByLabel("Closed tour").check();
  await expect(page.locator(".result")).toHaveText("?");
  await player.button("Count the tours").click();
  await player.sees("There is no such tour");
});

test("a long count can be stopped, and a hopeless one is refused", async ({ player, page }) => {
  await player.open("count?size=8x8&closed=yes");
  await player.button("Count the tours").click();
  await player.button("Stop").click();
  await player.isTold("Stopped");
  await page.getByLabel("Rows", { exact: true }).selectOption("3");
  await page.getByLabel("Columns", { exact: true }).selectOption("10");
  await player.button("Count the tours").click();
  await expect(page.locator(".result b")).toHaveText("16");
  await player.open("count?size=16x16&counted=yes");
  await player.sees("too big");
});

// Here `usize` has 32 bits, as nowhere else in the tests.
test("counts past 32 and 64 bits are the published ones", async ({ player, page }) => {
  await player.open("count?size=6x10&closed=yes&counted=yes");
  await expect(page.locator(".result b")).toHaveText("239,187,240,144");
  await player.open("count?size=5x24&closed=yes&counted=yes");
  await expect(page.locator(".result b")).toHaveText("5,717,847,862,749,642,677,204,182");
});

test("every kind of worksheet is downloaded as a PDF", async ({ player, page }) => {
  await player.open("print");
  for (const kind of ["puzzles", "ladder", "blank", "swap"]) {
    await page.getByLabel("What to print").selectOption(kind);
    await expect(page.getByRole("img", { name: "The first page" })).toBeVisible();
    expect((await player.save("Save the PDF")).toString("latin1")).toMatch(/^%PDF.*%%EOF\s*$/s);
    await player.sees(/Saved worksheet-\d+.pdf, with \d+ pages/);
  }
  await page.getByLabel("What to print").selectOption("puzzles");
  await page.getByLabel("Closed tour").check();
  await player.button("Save the PDF").click();
  await expect(page.getByRole("status")).toContainText("There is no such tour");
});
