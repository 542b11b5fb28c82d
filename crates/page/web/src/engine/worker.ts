// Runs the WebAssembly away from the page, so that the page never freezes.

import { answer, initSync } from "../../generated/engine.js";
import type { FromWorker, ToWorker } from "./protocol";

const PROGRESS_STEP = 0.005;
let reported = 0;

function send(message: FromWorker): void {
  postMessage(message);
}

Object.assign(globalThis, {
  reportProgress(done: number): void {
    if (Math.abs(done - reported) < PROGRESS_STEP) return;
    reported = done;
    send({ progress: done });
  },
});

function reply(request: string): FromWorker {
  try {
    const result = answer(request);
    const { json, file } = result;
    result.free();
    const facts = JSON.parse(json) as object;
    return { answer: file.length > 0 ? { ...facts, file } : facts };
  } catch (error) {
    // A panic or a lack of memory is thrown as some subclass.
    const isRefusal = error instanceof Error && error.constructor === Error;
    return isRefusal ? { refusal: error.message } : { crash: String(error) };
  }
}

addEventListener("message", ({ data }: MessageEvent<ToWorker>) => {
  if ("engine" in data) initSync({ module: data.engine });
  else send(reply(data.request));
});
