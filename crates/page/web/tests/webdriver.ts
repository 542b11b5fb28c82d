// Drives a browser as it is installed, by W3C WebDriver. Playwright drives only its own builds of
// Firefox and WebKit.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";

import { expect } from "@playwright/test";

const ELEMENT = "element-6066-11e4-a52e-4f735466cecf";

export interface Browser {
  /** The driver's command line, which gets `--port=N` added. */
  driver: [program: string, ...options: string[]];
  capabilities: object;
}

export class Session {
  constructor(private readonly url: string) {}

  async send(path: string, body?: object, method = "POST"): Promise<unknown> {
    const headers = { "Content-Type": "application/json" };
    const response = await fetch(this.url + path, { method, headers, body: JSON.stringify(body) });
    const { value } = (await response.json()) as { value: unknown };
    if (!response.ok) throw new Error(`${path}: ${JSON.stringify(value)}`);
    return value;
  }

  run(script: string): Promise<unknown> {
    return this.send("/execute/sync", { script, args: [] });
  }

  async click(xpath: string): Promise<void> {
    const found = await this.send("/element", { using: "xpath", value: xpath });
    await this.send(`/element/${(found as Record<typeof ELEMENT, string>)[ELEMENT]}/click`, {});
  }

  /** Only the page's voice counts: a label that is always shown would make this wait for nothing. */
  async isTold(words: string): Promise<void> {
    const voice = 'return document.querySelector("[role=status]")?.textContent ?? ""';
    await expect.poll(() => this.run(voice)).toContain(words);
  }
}

async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

/** Runs `play` in a fresh browser whose home is `folder`, and ends every process after it. */
export async function drive(
  { driver: [program, ...options], capabilities }: Browser,
  folder: string,
  play: (session: Session) => Promise<void>,
): Promise<void> {
  const port = await freePort();
  const env = { ...process.env, HOME: folder };
  const group = spawn(program, [...options, `--port=${port}`], {
    env,
    detached: true,
    stdio: "ignore",
  });
  await once(group, "spawn");
  try {
    const url = `http://127.0.0.1:${port}`;
    const driver = new Session(url);
    await expect(() => driver.send("/status", undefined, "GET")).toPass({ timeout: 60_000 });
    const made = await driver.send("/session", { capabilities: { alwaysMatch: capabilities } });
    const session = new Session(`${url}/session/${(made as { sessionId: string }).sessionId}`);
    await play(session).finally(() => session.send("", undefined, "DELETE"));
  } finally {
    if (group.pid !== undefined && group.exitCode === null) process.kill(-group.pid);
  }
}
