// Cuts a ZIP into small ones, of one file each, so that an upload can stop and go on between them.
// Nothing is unpacked here: the host's reader does that.

const [END, END_64, ENTRY] = [0x06054b50, 0x06064b50, 0x02014b50];
const [END_BYTES, LOCATOR_BYTES, ENTRY_BYTES, LONGEST_COMMENT] = [22, 20, 46, 0xffff];
const IN_EXTRA = 0xffffffff;

/** @type {(blob: Blob, from: number, to?: number) => Promise<DataView<ArrayBuffer>>} */
const read = async (blob, from, to) => new DataView(await blob.slice(from, to).arrayBuffer());

/**
 * Each file's name, and a ZIP of it, with or without its contents. Throws if this is no ZIP.
 * @param {Blob} zip
 */
export async function membersOf(zip) {
  const [start, size] = await directoryOf(zip);
  const directory = await read(zip, start, start + size);
  const entries = [];
  for (let at = 0; at < size; ) {
    if (directory.getUint32(at, true) !== ENTRY) throw new RangeError("no entry");
    const [name, extra, comment] = [28, 30, 32].map((n) => directory.getUint16(at + n, true));
    const next = at + ENTRY_BYTES + name + extra + comment;
    const entry = new DataView(directory.buffer.slice(at, next));
    const path = new TextDecoder().decode(new Uint8Array(entry.buffer, ENTRY_BYTES, name));
    entries.push({ path, entry, offset: takeOffset(entry, ENTRY_BYTES + name) });
    at = next;
  }
  entries.sort((one, other) => one.offset - other.offset);
  return entries.map(({ path, entry, offset }, place, all) => ({
    path: path.replaceAll("\\", "/"),
    whole: zipOf(zip.slice(offset, all[place + 1]?.offset ?? start), entry),
    bare: zipOf(new Blob(), entry),
  }));
}

/** @param {Blob} zip */
async function directoryOf(zip) {
  const tail = await read(zip, Math.max(0, zip.size - END_BYTES - LOCATOR_BYTES - LONGEST_COMMENT));
  let end = tail.byteLength - END_BYTES;
  while (tail.getUint32(end, true) !== END) end--;
  const place = [tail.getUint32(end + 16, true), tail.getUint32(end + 12, true)];
  if (!place.includes(IN_EXTRA)) return place;
  const at = Number(tail.getBigUint64(end - LOCATOR_BYTES + 8, true));
  const large = await read(zip, at, at + 56);
  if (large.getUint32(0, true) !== END_64) throw new RangeError("no directory");
  return [48, 40].map((field) => Number(large.getBigUint64(field, true)));
}

/**
 * Where the entry's file began. The entry is changed to say that it is the first.
 * @param {DataView} entry
 * @param {number} extra where its extra fields begin
 */
function takeOffset(entry, extra) {
  const offset = entry.getUint32(42, true);
  if (offset !== IN_EXTRA) {
    entry.setUint32(42, 0, true);
    return offset;
  }
  let at = extra;
  while (entry.getUint16(at, true) !== 1) at += 4 + entry.getUint16(at + 2, true);
  at += 4 + 8 * [20, 24].filter((size) => entry.getUint32(size, true) === IN_EXTRA).length;
  const far = Number(entry.getBigUint64(at, true));
  entry.setBigUint64(at, 0n, true);
  return far;
}

/** @type {(contents: Blob, entry: DataView<ArrayBuffer>) => Blob} */
function zipOf(contents, entry) {
  const end = new DataView(new ArrayBuffer(END_BYTES));
  end.setUint32(0, END, true);
  end.setUint16(8, 1, true);
  end.setUint16(10, 1, true);
  end.setUint32(12, entry.byteLength, true);
  end.setUint32(16, contents.size, true);
  return new Blob([contents, entry, end]);
}
