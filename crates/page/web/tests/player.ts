// Plays the built file, opened from disk, as a person would.

import { readFile } from "node:fs/promises";

import { type Locator, type Page, test as base, expect } from "@playwright/test";

export const FILE = new URL("../../../../dist/knights.html", import.meta.url);

/** A puzzle of 5x5 with one solution. */
export const PUZZLE = "clues?size=5x5&clues=8-b5,14-d5,22-c4,24-b3,13-c3,25-a1,10-b1,16-d1,1-e1";
export const TOUR_OF_3X4 = "a1 c2 a3 b1 d2 b3 c1 d3 b2 d1 c3 a2";

export class Player {
  constructor(readonly page: Page) {}

  async open(link: string): Promise<void> {
    await this.page.goto("about:blank");
    await this.page.goto(`${FILE.href}#${link}`);
    await expect(this.page.locator("h1")).toBeVisible();
  }

  async reload(): Promise<void> {
    await this.page.reload();
    await expect(this.page.locator("h1")).toBeVisible();
  }

  async visit(tab: string): Promise<void> {
    const link = this.page.getByRole("navigation").getByRole("link", { name: tab });
    await link.click();
    await expect(link).toHaveAttribute("aria-current", "true");
  }

  get voice(): Locator {
    return this.page.getByRole("status");
  }

  /** The page says these words, and they and their buttons lie wholly inside the window. */
  async isTold(words: string | RegExp): Promise<void> {
    await expect(this.voice).toContainText(words);
    await expect(this.voice).toBeInViewport({ ratio: 0.99 });
    const fits = (voice: Element): boolean =>
      [voice, ...voice.children].every((part) => part.scrollHeight <= part.clientHeight + 1);
    await expect.poll(() => this.voice.evaluate(fits)).toBe(true);
  }

  /** Puts each number of `2-c2 3-b4` on its square. */
  async write(entries: string): Promise<void> {
    for (const entry of entries.split(" ")) {
      const [number = "", square = ""] = entry.split("-");
      await this.page.getByRole("radio", { name: number, exact: true }).check();
      await this.tap(square);
      await this.hears(square, new RegExp(`number ${number}\\b`));
    }
  }

  choose(label: string, value: string): Promise<unknown> {
    return this.page.getByLabel(label, { exact: true }).selectOption(value);
  }

  square(name: string): Locator {
    return this.page.locator(`[data-square="${name}"]`);
  }

  button(name: string | RegExp): Locator {
    return this.page.getByRole("button", { name, exact: true });
  }

  async tap(squares: string): Promise<void> {
    for (const name of squares.split(" ")) await this.square(name).click();
  }

  async sees(words: string | RegExp): Promise<void> {
    await expect(this.page.locator("main")).toContainText(words);
  }

  /** What a screen reader says of a square. */
  async hears(square: string, words: RegExp): Promise<void> {
    await expect(this.square(square)).toHaveAttribute("aria-label", words);
  }

  async save(button: string): Promise<Buffer> {
    const started = this.page.waitForEvent("download");
    await this.button(button).click();
    return readFile(await (await started).path());
  }
}

/**
 * The page draws its seeds from `Math.random`, and a failure must come again when a test is rerun.
 * The link sets the start, so that a reload does not draw the seed that the link already has.
 */
function seedRandom(): void {
  let state = new TextEncoder().encode(location.hash).reduce((sum, byte) => sum + byte, 1);
  Math.random = () => (state = (state * 48_271) % 2_147_483_647) / 2_147_483_647;
}

/** Every test also fails on a script error, a blocked resource or a request to any other place. */
export const test = base.extend<{ player: Player }>({
  player: async ({ page }, use) => {
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (line) => line.type() === "error" && faults.push(line.text()));
    page.on("request", (request) => {
      const url = request.url();
      if (!url.startsWith(FILE.href) && !/^(blob|data):/.test(url)) faults.push(url);
    });
    await page.addInitScript(seedRandom);
    await use(new Player(page));
    expect(faults).toEqual([]);
  },
});
