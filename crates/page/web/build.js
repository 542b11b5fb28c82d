// `node build.js FILE` folds the scripts, the styles and the WebAssembly into one HTML file.

import { readFile, writeFile } from "node:fs/promises";
import { gzipSync } from "node:zlib";

import { build } from "esbuild";

/**
 * @param {string} entry
 * @param {Record<string, string>} define
 * @returns {Promise<string>}
 */
async function bundle(entry, define = {}) {
  const { outputFiles } = await build({
    entryPoints: [entry],
    bundle: true,
    minify: true,
    write: false,
    target: ["chrome111", "firefox115", "safari16.4"],
    define,
  });
  return outputFiles.map((file) => file.text).join("");
}

const [file] = process.argv.slice(2);
if (file === undefined) throw new Error("usage: node build.js FILE");

const worker = await bundle("src/engine/worker.ts");
const script = await bundle("src/main.ts", { WORKER_SOURCE: JSON.stringify(worker) });
const engine = gzipSync(await readFile("generated/engine_bg.wasm"), { level: 9 });
const licences = ["../../../LICENSE-MIT", "../../draw/fonts/LICENSE", "generated/notices.txt"];
const texts = await Promise.all(licences.map((name) => readFile(name, "utf8")));
const notices = texts.join("\n").replaceAll("&", "&amp;").replaceAll("<", "&lt;");

/** @type {Record<string, string>} */
const parts = {
  style: `<style>${await bundle("src/styles/index.css")}</style>`,
  engine: `<script id="engine" type="application/gzip">${engine.toString("base64")}</script>`,
  notices: `<template id="licences">\n${notices}</template>`,
  script: `<script>${script}</script>`,
};
const template = await readFile("src/index.html", "utf8");
await writeFile(
  file,
  template.replace(/<!-- (\w+) -->/g, (comment, name) => parts[String(name)] ?? comment),
);
