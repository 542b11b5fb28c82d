// Plays the built file, opened from disk, as a person would.

import { readFile } from "node:fs/promises";

import { type Locator, type Page, test as base, expect } from "@playwright/test";

export const FILE = new URL("../../../../dist/knights.html", import.meta.url);

export class Player {
  constructor(readonly page: Page) {}

  async open(link: string): Promise<void> {
    await this.page.goto("about:blank");
    await this.page.goto(`${FILE.href}#${link}`);
    await expect(this.page.locator("h1")).toBeVisible();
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
    await use(new Player(page));
    expect(faults).toEqual([]);
  },
});
