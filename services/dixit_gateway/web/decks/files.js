// From what was picked or dropped to the pieces that are uploaded, one picture each.

import { membersOf } from "./zip.js";

/** @typedef {{path: string, file: File}} Picked */
/**
 * `name` tells the host how to read the `body`. A piece without one could not be read here.
 * @typedef {{path: string, name: string, body?: Blob, captions?: boolean}} Piece
 */

const CAPTIONS = /(^|\/)captions?(\.(csv|tsv|txt|xls[xmb]?|ods|numbers))+$/i;
const HIDDEN = /(^|\/)\.(?!\.?\/)/;

/**
 * Folders too. It must be called during the drop.
 * @param {DataTransfer} dropped
 */
export async function droppedFiles(dropped) {
  const found = Array.from(dropped.items, (item) => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    return entry?.isDirectory ? filesUnder(entry) : file ? [{ path: file.name, file }] : [];
  });
  return (await Promise.all(found)).flat();
}

/** @type {(entry: any) => Promise<Picked[]>} */
async function filesUnder(entry) {
  if (entry.isFile) {
    const file = await new Promise((give, fail) => entry.file(give, fail));
    return [{ path: entry.fullPath.slice(1), file }];
  }
  const reader = entry.createReader();
  const found = [];
  for (;;) {
    const some = await new Promise((give, fail) => reader.readEntries(give, fail));
    if (!some.length) return found;
    for (const inner of some) found.push(...(await filesUnder(inner)));
  }
}

/**
 * What the host would skip, such as a film or a hidden picture, is sent by its name alone.
 * @param {Picked} picked
 * @param {string[]} suffixes those of pictures
 * @returns {Promise<Piece[]>}
 */
export async function piecesOf({ path, file }, suffixes) {
  /** @type {(path: string, name: string, whole: Blob, bare: Blob) => Piece} */
  const piece = (path, name, whole, bare) => {
    const shown = !HIDDEN.test(path);
    const captions = shown && CAPTIONS.test(path);
    const picture = shown && suffixes.some((suffix) => path.toLowerCase().endsWith(suffix));
    return { path, name, captions, body: captions || picture ? whole : bare };
  };
  if (!/\.zip$/i.test(path)) return [piece(path, path, file, new Blob())];
  try {
    return (await membersOf(file))
      .filter((member) => !/\/$|^__MACOSX\//.test(member.path))
      .map((member) => piece(member.path, path, member.whole, member.bare));
  } catch {
    return [{ path, name: path }];
  }
}
