// What pages ask of the browser: to hand a file over, and to remember choices.

/**
 * @param {string} name
 * @param {string[] | Uint8Array<ArrayBuffer>} content Its lines, or its bytes.
 */
export function download(name, content, type = "application/octet-stream") {
  const href = URL.createObjectURL(new Blob(Array.isArray(content) ? content.map((line) => `${line}\n`) : [content], { type }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/**
 * What `remember` kept under this key, or null.
 * @param {string} key
 * @returns {any}
 */
export function recalled(key) {
  try {
    return JSON.parse(localStorage.getItem(`inkstyle ${key}`) ?? "null");
  } catch {
    return null;
  }
}

/**
 * Gives a warning to show if the browser would not keep it, as when storage is turned off or full.
 * @param {string} key
 * @param {unknown} value
 */
export function remember(key, value) {
  try {
    localStorage.setItem(`inkstyle ${key}`, JSON.stringify(value));
    return "";
  } catch {
    return " This browser will not remember your choices, so download them before you leave.";
  }
}
