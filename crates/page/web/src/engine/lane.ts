// Asking the workers. Long work is cancelled by ending its worker, which needs no help from it.

import type { FromWorker, Questions, ToWorker } from "./protocol";

/** The bundled text of `worker.ts`, which the build fills in. */
declare const WORKER_SOURCE: string;

/** The answer is no longer wanted. */
export class Cancelled extends Error {}

interface Waiting {
  resolve: (answer: unknown) => void;
  reject: (error: Error) => void;
  onProgress?: (done: number) => void;
}

const script = URL.createObjectURL(new Blob([WORKER_SOURCE], { type: "text/javascript" }));
const engine = unpack();

async function unpack(): Promise<ArrayBuffer> {
  const text = atob(document.getElementById("engine")?.textContent ?? "");
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream).arrayBuffer();
}

/** One worker, which answers in the order that it is asked. */
class Lane {
  #worker: Promise<Worker> | undefined;
  #waiting: Waiting[] = [];

  ask<Ask extends keyof Questions>(
    ask: Ask,
    about: Questions[Ask][0],
    onProgress?: (done: number) => void,
  ): Promise<Questions[Ask][1]> {
    return new Promise((resolve, reject) => {
      this.#waiting.push({ resolve: resolve as Waiting["resolve"], reject, onProgress });
      const message: ToWorker = { request: JSON.stringify({ ask, about }) };
      this.#worker ??= this.#start(this.#waiting);
      this.#worker.then((worker) => worker.postMessage(message), reject);
    });
  }

  /** Ends any work in hand. Its answers never arrive. */
  cancel(reason: Error = new Cancelled()): void {
    if (this.#waiting.length === 0) return;
    void this.#worker?.then((worker) => worker.terminate());
    for (const { reject } of this.#waiting.splice(0)) reject(reason);
    // The old worker keeps the old, empty list, so nothing that it has already sent is heard.
    this.#waiting = [];
    this.#worker = undefined;
  }

  async #start(waiting: Waiting[]): Promise<Worker> {
    const worker = new Worker(script);
    const fail = (cause: string): void => {
      if (waiting === this.#waiting) this.cancel(new Error(`that was too much for me (${cause})`));
    };
    worker.addEventListener("error", (event) => fail(event.message));
    worker.addEventListener("message", ({ data }: MessageEvent<FromWorker>) => {
      if ("progress" in data) waiting[0]?.onProgress?.(data.progress);
      else if ("answer" in data) waiting.shift()?.resolve(data.answer);
      else if ("refusal" in data) waiting.shift()?.reject(new Error(data.refusal));
      else fail(data.crash);
    });
    worker.postMessage({ engine: await engine } satisfies ToWorker);
    return worker;
  }
}

/** A lane on which only the latest question matters. */
class LatestLane extends Lane {
  override ask: Lane["ask"] = (...question) => {
    this.cancel();
    return super.ask(...question);
  };
}

/** For what is answered at once. */
export const rules = new Lane();
/** For searches: hints, new puzzles and whether a tour can be finished. */
export const searches = new LatestLane();
/** For whether an activity can be done at all, which no move changes. */
export const checks = new LatestLane();
export const counts = new LatestLane();
/** For files to save. Each one arrives, wherever the player has gone meanwhile. */
export const files = new Lane();

export function cancelLongWork(): void {
  for (const lane of [searches, checks, counts]) lane.cancel();
}

/** Short enough to copy from a printed sheet. */
export function randomSeed(): number {
  return Math.floor(Math.random() * 1_000_000);
}
