import { stat } from "node:fs/promises";

import { expect } from "@playwright/test";
import axe from "axe-core";

import { FILE, test } from "./player";

test("the file is under 5 MB", async () => {
  expect((await stat(FILE)).size).toBeLessThan(5_000_000);
});

test("work survives a reload, and a link holds it", async ({ player, page }) => {
  await player.open("tour?size=4x5&holes=c3");
  await player.tap("a1 b3 d4");
  await player.sees("Number 3 is on d4");
  expect(page.url()).toMatch(/#tour\?size=4x5&holes=c3&path=a1,b3,d4$/);
  await page.reload();
  await player.hears("d4", /number 3/);
  await player.button("Undo").click();
  await player.sees("Number 2 is on b3");
  await player.open("tour");
  await player.sees("Number 2 is on b3");

  await player.open("clues");
  const puzzle = await page.getByRole("grid").ariaSnapshot();
  await player.open("clues");
  expect(await page.getByRole("grid").ariaSnapshot()).toBe(puzzle);
});

test("a damaged link gets a message, and loses no work", async ({ player }) => {
  await player.open("tour?size=5x5");
  await player.tap("c3");
  await player.sees("Number 1 is on c3");
  const causes = {
    "tour?size=5x5&path=a1,b": "is not a square",
    "tour?size=5x5&path=a1,a2": "no knight's move",
    "tour?size=5x5&pa": "“pa”",
    "tour?size=9999x9999": "at most 50 rows",
    "tour?path=a1": "“size” is missing",
    "tour?step=99": "no step 99",
    "clues?size=5x5&clues=1-a1,1-b3": "stands twice",
    "clues?size=5x5&clues=0-a1": "start at 1",
    "swap?start=B.B/.../W.W&moves=b2-c1": "No knight can",
    "count?size=2x3x4": "flat boards",
    "print?size=5x5&count=x": "broken number",
    "%E0%A4%A": "no part of this page",
  };
  for (const [link, cause] of Object.entries(causes)) {
    await player.open(link);
    await player.isTold("That link is damaged");
    await player.isTold(cause);
  }
  await player.open("tour");
  await player.sees("Number 1 is on c3");
});

test("a title stays text, on the page and in a picture", async ({ player, page }) => {
  const title = `<b>Ann & "Bo"</b>`;
  await player.open(`tour?size=5x5&path=a1,b3&title=${encodeURIComponent(title)}`);
  await expect(page.locator("h1")).toHaveText(title);
  await page.getByText("Save and share").click();
  expect((await player.save("SVG")).toString()).toContain("&lt;b&gt;Ann &amp;");
});

test("every screen fits a phone and passes the accessibility checks", async ({ player, page }) => {
  await page.setViewportSize({ width: 360, height: 740 });
  const links = [
    "learn",
    "tour?step=5&path=a1,b3",
    "clues",
    "clues?size=12x12&clues=1-a1",
    "swap",
    "count?size=5x5",
    "print",
  ];
  for (const link of links) {
    await player.open(link);
    for (const summary of await page.locator("summary").all()) await summary.click();
    const spills = (): string[] =>
      [...document.querySelectorAll("html, .scroll, .board-room")]
        .filter((element) => element.scrollWidth > element.clientWidth)
        .map((element) => element.tagName);
    expect(await page.evaluate(spills), link).toEqual([]);
    await page.evaluate(axe.source);
    const { violations } = await page.evaluate<axe.AxeResults>("axe.run()");
    const found = violations.map(({ id, nodes }) => `${id}: ${nodes[0]?.html ?? ""}`);
    expect(found, link).toEqual([]);
  }
});
