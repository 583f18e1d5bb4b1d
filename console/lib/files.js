// Files for the user to keep.

import { h } from "./dom.js";

/** @param {string} name @param {BlobPart[]} parts */
export function saveFile(name, ...parts) {
  const address = URL.createObjectURL(new Blob(parts, { type: "application/octet-stream" }));
  h("a", { href: address, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(address), 60_000);
}

/** A spreadsheet takes no text in it for a formula. @param {(string | number | null | undefined)[][]} rows */
export function csv(rows) {
  const cell = (/** @type {string | number | null | undefined} */ it) =>
    typeof it === "string"
      ? `"${/^\s*[=+\-@]/.test(it) ? "'" : ""}${it.replaceAll('"', '""')}"`
      : (it ?? "");
  return rows.map((row) => `${row.map(cell).join(",")}\n`).join("");
}
