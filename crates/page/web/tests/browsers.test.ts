// One short lesson in each of the other engines.

import { mkdir, readFile } from "node:fs/promises";
import { join } from "node:path";

import { expect, test } from "@playwright/test";

import { FILE, TOUR_OF_3X4 } from "./player";
import { type Browser, type Session, drive } from "./webdriver";

const WHOLE_PDF = /^%PDF.*%%EOF\s*$/s;

function firefox(downloads: string): Browser {
  const prefs = {
    "browser.download.dir": downloads,
    "browser.download.folderList": 2,
    "pdfjs.disabled": true,
    // No name resolves, and nothing runs in the background that would ask for one.
    "network.dns.disabled": true,
    "network.trr.mode": 5,
    "network.captive-portal-service.enabled": false,
    "network.connectivity-service.enabled": false,
    "app.normandy.enabled": false,
    "app.update.disabledForTesting": true,
    "browser.region.update.enabled": false,
    "browser.safebrowsing.malware.enabled": false,
    "browser.safebrowsing.phishing.enabled": false,
    "datareporting.policy.dataSubmissionEnabled": false,
    "dom.push.connection.enabled": false,
    "extensions.update.enabled": false,
    "media.gmp-manager.updateEnabled": false,
  };
  return {
    driver: [process.env.GECKODRIVER ?? "geckodriver", "--websocket-port=0"],
    capabilities: { "moz:firefoxOptions": { args: ["-headless"], prefs } },
  };
}

/** Its small browser has no services of its own, so it asks the network for nothing. */
const WEBKIT: Browser = {
  driver: [
    "xvfb-run",
    "--auto-servernum",
    "--server-args=-screen 0 1280x900x24",
    "WebKitWebDriver",
  ],
  capabilities: {},
};

/** Plays a tour, with a reload on the way. */
async function playATour(session: Session): Promise<void> {
  await session.send("/url", { url: `${FILE.href}#tour?size=3x4` });
  await session.isTold("Tap a square");
  const squares = TOUR_OF_3X4.split(" ");
  for (const [at, square] of squares.entries()) {
    await session.click(`//*[@data-square="${square}"]`);
    await session.isTold(at + 1 in squares ? `Number ${at + 1} is on ${square}` : "You did it!");
    if (at !== 5) continue;
    await session.click("//button[.='Start again']");
    await session.isTold("Tap a square");
    await session.send("/refresh", {});
    await session.isTold("Tap a square");
    await session.click("//button[.='Undo']");
    await session.isTold("Number 6 is on b3");
  }
  // A bare address has only the storage to go by.
  await session.send("/url", { url: "about:blank" });
  await session.send("/url", { url: `${FILE.href}#tour` });
  await session.isTold("You did it!");
}

async function saveAPdf(session: Session): Promise<void> {
  await session.click("//summary[.='Save and share']");
  await session.click("//button[.='PDF']");
  await session.isTold("Saved tour.pdf");
}

test("Firefox plays a tour, reloads it and saves a PDF", async () => {
  const folder = test.info().outputPath();
  await mkdir(folder, { recursive: true });
  await drive(firefox(folder), folder, async (session) => {
    await playATour(session);
    await saveAPdf(session);
    const saved = (): Promise<string> => readFile(join(folder, "tour.pdf"), "latin1").catch(String);
    await expect.poll(saved).toMatch(WHOLE_PDF);
  });
});

// Its browser asks where to save in a dialog that WebDriver cannot answer.
test("WebKitGTK plays a tour, reloads it and is handed a PDF", async () => {
  await drive(WEBKIT, test.info().outputPath(), async (session) => {
    await playATour(session);
    await session.run(`
      const address = URL.createObjectURL;
      URL.createObjectURL = (blob) => (blob.text().then((text) => (window.pdf = text)), address(blob));
    `);
    await saveAPdf(session);
    await expect.poll(() => session.run("return String(window.pdf)")).toMatch(WHOLE_PDF);
  });
});
