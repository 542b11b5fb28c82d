// Taking work away: as a link, or as a file.

import { files } from "../engine/lane";
import type { FileRequest } from "../engine/protocol";
import type { Link } from "../state/link";
import { meanwhile } from "./actions";
import { button, field, row } from "./controls";
import { html } from "./dom";
import { say } from "./voice";
import { waitFor } from "./waiting";
import { plural, sentence } from "./words";

const TYPES = { svg: "image/svg+xml", png: "image/png", pdf: "application/pdf" };
/** How long a browser is given to start saving a file. */
const SAVING_MILLISECONDS = 60_000;
const FROM_DISK =
  " But this page was opened from a file, so the link works only on this computer. " +
  "For others to use it, put the page on a website first.";

export async function download(stem: string, request: FileRequest): Promise<void> {
  const name = `${stem}.${request.format}`;
  const { file, pages, notes } = await waitFor(`Making ${name}…`, files, (onProgress) =>
    files.ask("file", request, onProgress),
  );
  const href = URL.createObjectURL(new Blob([file], { type: TYPES[request.format] }));
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), SAVING_MILLISECONDS);
  const length = "worksheet" in request.content ? `, with ${plural(pages, "page")}` : "";
  say("good", [`Saved ${name}${length}.`, ...notes.map(sentence)].join(" "));
}

export function pictureButtons(stem: string, what: () => Omit<FileRequest, "format">): HTMLElement {
  const saver = (label: string, format: FileRequest["format"]): HTMLElement =>
    button(label, () => meanwhile(() => download(stem, { ...what(), format })));
  return row(saver("Save a picture", "png"), saver("SVG", "svg"), saver("PDF", "pdf"));
}

/** `link` is the screen's state as it stands. */
export function linkButton(link: () => Link): HTMLElement {
  const copy = async (): Promise<void> => {
    const address = new URL(`#${link().toString()}`, location.href).href;
    const isLocal = location.protocol === "file:";
    try {
      await navigator.clipboard.writeText(address);
      if (isLocal) say("plain", `Copied.${FROM_DISK}`);
      else say("good", "Copied. The link opens this just as it is now.");
    } catch {
      const input = html("input", { type: "text", readonly: true, value: address });
      say("plain", `Copy the link from here.${isLocal ? FROM_DISK : ""}`, field("Link", input));
      input.select();
    }
  };
  return button("Copy a link", () => meanwhile(copy));
}
