// The files that a user drops or chooses, each with its path.

/** @typedef {[path: string, file: File]} Named */

/**
 * @param {FileSystemEntry} entry
 * @returns {Promise<Named[]>}
 */
async function within(entry) {
  if (entry.isFile) return [[entry.fullPath.slice(1), await new Promise((resolve, reject) => /** @type {FileSystemFileEntry} */ (entry).file(resolve, reject))]];
  const [reader, files] = [/** @type {FileSystemDirectoryEntry} */ (entry).createReader(), /** @type {Named[][]} */ ([])];
  // A folder is listed a hundred entries at a time.
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const some = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (some.length === 0) return files.flat();
    files.push(...(await Promise.all(some.map(within))));
  }
}

/**
 * @param {FileList | null} files
 * @returns {Named[]}
 */
export function chosen(files) {
  return [...(files ?? [])].map((file) => [file.webkitRelativePath || file.name, file]);
}

/** @param {DataTransfer} transfer */
export async function dropped(transfer) {
  const [entries, files] = [[...transfer.items].map((item) => item.webkitGetAsEntry()).filter((entry) => entry !== null), chosen(transfer.files)];
  if (!entries.some((entry) => entry.isDirectory)) return files;
  try {
    return (await Promise.all(entries.map(within))).flat();
  } catch {
    throw new Error("this browser cannot open a folder that is dropped on a page from a file; use “Choose a folder”, or drop a zip");
  }
}
