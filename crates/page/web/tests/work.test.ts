// Each way in which work could be lost.

import { readFile } from "node:fs/promises";

import { type Download, expect } from "@playwright/test";

import { PUZZLE, type Player, TOUR_OF_3X4, test } from "./player";

async function playThree(player: Player, link = "tour?size=8x8"): Promise<void> {
  await player.open(link);
  await player.tap("a1 b3 c5");
  await player.isTold("Number 3 is on c5");
}

test("the ladder and a free board each keep their own tour", async ({ player, page }) => {
  await playThree(player);
  await player.visit("Learn");
  await page.getByRole("link", { name: /^Step 2/ }).click();
  await player.sees("Step 2:");
  await player.tap("c2");
  await player.isTold("Number 2 is on c2");
  await player.visit("Play");
  await player.isTold("Number 3 is on c5");
  await player.button("Undo").click();
  await player.isTold("Number 2 is on b3");
  await player.visit("Learn");
  await page.getByRole("link", { name: /^Step 2/ }).click();
  await player.isTold("Number 2 is on c2");
});

const DISCARDS: Record<string, [begin: string, discard: (player: Player) => Promise<unknown>]> = {
  "a hole": [
    "tour?size=8x8&path=a1,b3,c5",
    async (player) => {
      await player.page.getByLabel("Make holes").check();
      await player.tap("a1");
    },
  ],
  "another size": ["tour?size=8x8&path=a1,b3,c5", (player) => player.choose("Rows", "6")],
  "a new puzzle": [`${PUZZLE}&entries=2-c2,3-b4`, (player) => player.button("New puzzle").click()],
  "another swap": [
    "swap?start=B.B/.../W.W&moves=a1-b3",
    (player) => player.choose("Puzzle", "BBB/.../.../WWW"),
  ],
  "a shuffle": [
    "print?size=5x5&kind=puzzles&level=easy&count=1&seed=7",
    (player) => player.button("Shuffle").click(),
  ],
};

for (const [name, [link, discard]] of Object.entries(DISCARDS)) {
  test(`Back, and Undo after a reload, return from ${name}`, async ({ player, page }) => {
    const isBack = (url: URL): boolean => url.hash === `#${link}`;
    await player.open(link);
    await discard(player);
    await expect(page).not.toHaveURL(isBack);
    const other = page.url();
    const heading = page.locator("h1");
    const shown = await heading.elementHandle();
    await page.goBack();
    await shown.waitForElementState("hidden");
    await expect(page).toHaveURL(isBack);
    await page.goForward();
    await expect(page).toHaveURL(other);
    await player.reload();
    await player.button("Undo").click();
    await expect(page).toHaveURL(isBack);
    await player.button("Redo").click();
    await expect(page).toHaveURL(other);
  });
}

test("a board that was begun is found again by its size, or in the list", async ({
  player,
  page,
}) => {
  await playThree(player);
  await player.choose("Rows", "6");
  await player.tap("h1");
  await player.isTold("Number 1 is on h1");
  await player.choose("Rows", "8");
  await player.isTold("Number 3 is on c5");
  await page.getByText("My work").click();
  await page.getByRole("link", { name: "6×8, 1 square" }).click();
  await player.isTold("Number 1 is on h1");
});

test("a link to something begun offers it, and nothing overwrites it", async ({ player, page }) => {
  await player.open(PUZZLE);
  await player.write("2-c2 3-b4");
  await player.open(PUZZLE.replace("8-b5,14-d5", "14-d5,8-b5"));
  await player.hears("c2", /empty/);
  await page.getByText("Save and share").click();
  await page.getByLabel("Title").fill("Mine");
  await expect(page.locator("h1")).toHaveText("Mine");
  await player.reload();
  await player.isTold("You have begun this before");
  await player.button("Go on with my work").click();
  await player.hears("b4", /number 3/);

  await player.open("tour?step=6");
  await player.tap("b3 c5");
  await player.isTold("Number 3 is on c5");
  await player.open("tour?step=6");
  await player.isTold("You have begun this before");
  await player.tap("c2");
  await player.isTold("Your earlier work is safe");
  await player.reload();
  await player.button("Undo").click();
  await player.button("Undo").click();
  await player.isTold("Number 3 is on c5");
});

test("entries keep their order over a reload", async ({ player }) => {
  await player.open(PUZZLE);
  await player.write("2-c2 3-b4 4-a2 23-a5 19-c5");
  await player.reload();
  await player.button("Undo").click();
  await player.hears("c5", /empty/);
  await player.hears("c2", /number 2/);
});

test("Start again is undone, even after a reload and more moves", async ({ player }) => {
  await playThree(player);
  await player.button("Start again").click();
  await player.tap("h8");
  await player.isTold("Number 1 is on h8");
  await player.reload();
  await player.button("Undo").click();
  await player.button("Undo").click();
  await player.isTold("Number 3 is on c5");
});

test("two windows on one board lose nothing to each other", async ({ player, context }) => {
  await playThree(player);
  const other = await context.newPage();
  await other.goto(player.page.url());
  await other.locator('[data-square="e6"]').click();
  await expect(other.getByRole("status")).toContainText("Number 4 is on e6");
  await player.tap("a6");
  await player.isTold("Number 4 is on a6");
  await player.button("Undo").click();
  await player.button("Undo").click();
  await player.isTold("Number 4 is on e6");
});

test("a worksheet is made again from its seed, and its key alone", async ({ player, page }) => {
  await player.open("print");
  await player.isTold(/seed \d+/);
  const seed = await page.getByLabel("Seed").inputValue();
  expect(page.url()).toContain(`seed=${seed}`);
  expect(decodeURIComponent((await page.locator("img").getAttribute("src")) ?? "")).toContain(
    `seed ${seed}`,
  );
  const sheet = await player.save("Save the PDF");
  await player.visit("Swap");
  await player.visit("Print");
  await player.reload();
  expect((await player.save("Save the PDF")).equals(sheet)).toBe(true);
  await player.button("Shuffle").click();
  await expect(page.getByLabel("Seed")).not.toHaveValue(seed);
  await page.getByLabel("Seed").fill(seed);
  await page.getByLabel("Seed").press("Enter");
  await player.isTold(`seed ${seed} `);
  expect((await player.save("Save the PDF")).equals(sheet)).toBe(true);
  await player.save("Save the key");
  await player.isTold(`Saved worksheet-${seed}-key.pdf, with 1 page.`);
});

test("a count is kept, and a tap on its heat map only reads it", async ({ player, page }) => {
  await player.open("count?size=5x5&holes=c3");
  await player.button("Count the tours").press("Enter");
  await page.keyboard.press("Enter");
  await player.isTold("Darker is more");
  const total = (await page.locator(".result").textContent()) ?? "";
  await player.visit("Swap");
  await page.addInitScript(() => {
    // eslint-disable-next-line @typescript-eslint/unbound-method -- it is given its `this` below
    const post = Worker.prototype.postMessage;
    Worker.prototype.postMessage = function (message: { request?: string }) {
      if (message.request?.includes('"count"')) throw new Error("counted again");
      post.call(this, message);
    };
  });
  await player.reload();
  await player.visit("Count");
  await player.tap("a1");
  await player.isTold(/a1 is the start of \d+ tours/);
  await expect(page.locator(".result")).toHaveText(total);
  await page.getByText("Save and share").click();
  expect((await player.save("SVG")).toString()).toContain("5×5 without c3");
});

test("a picture shows the player's numbers, and the switches as they stand", async ({
  player,
  page,
}) => {
  const squares = TOUR_OF_3X4.split(" ");
  const entries = squares.map((square, at) => `${at + 1}-${square}`).slice(1);
  await player.open(`clues?size=3x4&clues=1-a1&entries=${entries.join()}`);
  await player.isTold("Solved!");
  await page.getByText("Save and share").click();
  expect((await player.save("SVG")).toString()).toContain(">11<");
  await player.open(`tour?size=3x4&path=${squares.join()}`);
  await page.getByText("Save and share").click();
  expect((await player.save("SVG")).toString()).toContain(">11<");
  await page.getByLabel("Numbers").uncheck();
  expect((await player.save("SVG")).toString()).not.toContain(">11<");
});

test("two files that are asked for at once both arrive", async ({ player, page }) => {
  await playThree(player);
  const arrived: Download[] = [];
  page.on("download", (download) => arrived.push(download));
  await page.getByText("Save and share").click();
  await page.getByRole("button", { name: /^(SVG|PDF)$/ }).evaluateAll((buttons: HTMLElement[]) => {
    for (const button of buttons) button.click();
  });
  const names = (): string[] => arrived.map((file) => file.suggestedFilename()).sort();
  await expect.poll(names).toEqual(["tour.pdf", "tour.svg"]);
});

test("a full storage is told of, and brings no older state back", async ({ player, page }) => {
  await playThree(player);
  await page.evaluate(() => {
    let filler = "";
    for (let more = 1 << 23; more >= 1; more /= 2) {
      try {
        localStorage.setItem("filler", filler + "x".repeat(more));
        filler += "x".repeat(more);
      } catch {
        // Half as much may fit.
      }
    }
  });
  await player.tap("e6");
  await player.isTold("no room to keep your work");
  await player.visit("Swap");
  await player.reload();
  await player.visit("Play");
  await player.isTold("Number 4 is on e6");
});

test("with no storage at all, a reload keeps the work and its history", async ({
  player,
  page,
}) => {
  await page.addInitScript(() => {
    Storage.prototype.setItem = () => {
      throw new DOMException("forbidden", "SecurityError");
    };
  });
  await playThree(player);
  await player.button("Start again").click();
  await player.isTold("Tap a square");
  await player.reload();
  await player.button("Undo").click();
  await player.hears("c5", /number 3/);
});

test("an address that the browser will not change brings no older state back", async ({
  player,
  page,
}) => {
  const refuse = (): void => {
    history.replaceState = () => {
      throw new DOMException("too often", "SecurityError");
    };
  };
  await playThree(player);
  await page.evaluate(refuse);
  await player.tap("e6");
  await player.isTold("Number 4 is on e6");
  await player.reload();
  await player.isTold("Number 4 is on e6");
  await page.evaluate(refuse);
  await player.tap("g7");
  await player.isTold("Number 5 is on g7");
  await page.evaluate(() => Reflect.deleteProperty(history, "replaceState"));
  await expect(page).toHaveURL(/e6,g7$/);
});

/** Opens the page on a storage that an earlier visit left, as `stored/` records it. */
async function inherit(player: Player, name: string): Promise<void> {
  const text = await readFile(new URL(`stored/${name}.json`, import.meta.url), "utf8");
  await player.open("learn");
  await player.page.evaluate(
    (items: Record<string, string>) => {
      for (const [key, value] of Object.entries(items)) localStorage.setItem(key, value);
    },
    JSON.parse(text) as Record<string, string>,
  );
  await player.reload();
}

for (const name of ["0.1.0", "work1"]) {
  test(`the storage of ${name} opens whole`, async ({ player, page }) => {
    await inherit(player, name);
    await expect(page.getByRole("link", { name: /^Step 1/ })).toContainText("Done");
    await page.getByRole("link", { name: /^Step 2/ }).click();
    await player.isTold("Number 3 is on c5");
    // Work on another board must not push the old one out.
    await player.open("tour?size=7x7");
    await player.tap("a1");
    await player.isTold("Number 1 is on a1");
    await player.open("tour?size=4x5&holes=c3");
    await player.button("Go on with my work").click();
    await expect(page.locator("h1")).toHaveText("Monday");
    await player.hears("d4", /number 3/);
    await player.sees("My best: 3");
    await expect(page.getByRole("checkbox", { name: "Exits" })).toBeChecked();
    await player.visit("Puzzles");
    await player.hears("b4", /number 3/);
    await player.button("Undo").click();
    await player.hears("b4", /empty/);
    await player.visit("Swap");
    await player.sees(/The four knights.*1 moveMy best: 16/);
    await player.visit("Count");
    await expect(page.locator(".result b")).toHaveText("9,862");
    await player.visit("Print");
    await expect(page.getByLabel("Title")).toHaveValue("Class 4");
    await expect(page.getByLabel("Level")).toHaveValue("medium");
    await expect(page.getByLabel("Paper")).toHaveValue("letter");
    await expect(page.getByLabel("Answers at the back")).not.toBeChecked();
  });
}

test("the links of 0.1.0 open whole", async ({ player, page }) => {
  await player.open("tour?size=4x5&holes=c3&closed=yes&path=a1,b3&title=Monday");
  await player.sees(/Monday.*end one jump from your start.*2 of 19/);
  await player.open("tour?step=3&path=c3,a2");
  await player.isTold("Number 2 is on a2");
  await player.open("clues?size=3x4&clues=1-a1,12-d3&entries=2-c2");
  await player.hears("c2", /number 2/);
  await player.open("swap?start=B.B/.../W.W&moves=a1-b3");
  await player.hears("b3", /white knight/);
  await player.open("count?size=6x6&closed=yes&counted=yes");
  await expect(page.locator(".result b")).toHaveText("9,862");
  await player.open("print?size=6x6&kind=blank&level=easy&count=2&paper=a4&chequered=yes&key=yes");
  await player.isTold("Your sheet is ready");
  await expect(page.getByLabel("How many")).toHaveValue("2");
  await expect(page.getByLabel("Chequered")).toBeChecked();
  await expect(page.getByLabel("Answers at the back")).toBeChecked();
});
