// Taking work away: as a link, or as a file.

import { files } from "../engine/lane";
import type { FileRequest, Questions } from "../engine/protocol";
import { MAX_TITLE_LENGTH } from "../state/link";
import { inTurn, meanwhile } from "./actions";
import { Message, button, field, foldedPanel, row } from "./controls";
import { html } from "./dom";

const TYPES = { svg: "image/svg+xml", png: "image/png", pdf: "application/pdf" };
/** How long a browser is given to start saving a file. */
const SAVING_MILLISECONDS = 60_000;

export async function download(name: string, request: FileRequest): Promise<Questions["file"][1]> {
  const made = await files.ask("file", request);
  const href = URL.createObjectURL(new Blob([made.file], { type: TYPES[request.format] }));
  html("a", { href, download: `${name}.${request.format}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), SAVING_MILLISECONDS);
  return made;
}

export function titleField(title: string, change: (title: string) => void): HTMLElement {
  const input = html("input", { type: "text", value: title, maxlength: MAX_TITLE_LENGTH });
  input.addEventListener("input", () => inTurn(() => change(input.value)));
  return field("Title, if you like", input);
}

export function pictureButtons(name: string, what: () => Omit<FileRequest, "format">): HTMLElement {
  const saver = (label: string, format: FileRequest["format"]): HTMLElement =>
    button(label, () => meanwhile(() => download(name, { ...what(), format })));
  return row(saver("Save a picture", "png"), saver("SVG", "svg"), saver("PDF", "pdf"));
}

/** `link` is the screen's state as it stands. */
export function sharePanel(link: () => string, ...before: HTMLElement[]): HTMLElement {
  const message = new Message();
  const copy = async (): Promise<void> => {
    const address = new URL(`#${link()}`, location.href).href;
    try {
      await navigator.clipboard.writeText(address);
      message.say("good", "Copied. The link opens the board as it was just then.");
    } catch {
      const input = html("input", { type: "text", readonly: true, value: address });
      message.say("plain", "Copy the link from here.", field("Link", input));
      input.select();
    }
  };
  const copier = button("Copy a link", () => meanwhile(copy));
  return foldedPanel("Save and share", ...before, row(copier), message.element);
}
