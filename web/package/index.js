// inkstyle's recogniser and reader. index.d.ts describes them.

import init, * as core from "./core.js";

/** @type {Promise<unknown> | undefined} */
let starting;

/** @param {import("./index.d.ts").Source} source */
async function bytesOf(source) {
  if (source instanceof ArrayBuffer || source instanceof Uint8Array) return new Uint8Array(source);
  // Node cannot fetch a file. Its module is asked for by name, so that a bundler does not look for it.
  const files = Reflect.get(globalThis, "process")?.getBuiltinModule?.("node:fs/promises");
  if (files && !/^(https?|data|blob):/.test(String(source))) return new Uint8Array(await files.readFile(source));
  const response = await fetch(source);
  if (!response.ok) throw new Error(`${source} could not be fetched: ${response.status}`);
  return new Uint8Array(await response.arrayBuffer());
}

/**
 * @param {import("./index.d.ts").Source} model
 * @param {import("./index.d.ts").Source} [profile]
 * @returns {Promise<[Uint8Array, Uint8Array | undefined]>}
 */
async function opened(model, profile) {
  starting ??= bytesOf(new URL("./core_bg.wasm", import.meta.url)).then((bytes) => init({ module_or_path: bytes }));
  starting.catch(() => (starting = undefined));
  const [bytes, learnt] = await Promise.all([bytesOf(model), profile ? bytesOf(profile) : undefined, starting]);
  return [bytes, learnt];
}

/** @param {import("./index.d.ts").Ink} ink */
function asJson(ink) {
  /** @param {number[] | import("./index.d.ts").Point} point */
  const named = (point) => (Array.isArray(point) ? { x: point[0], y: point[1], time: point[2], pressure: point[3] } : point);
  return JSON.stringify(ink.map((stroke) => (Array.isArray(stroke) ? stroke.map(named) : stroke)));
}

/** @param {string} label */
function checked(label) {
  if (typeof label !== "string" || !label.trim()) throw new TypeError("a label is the text that the ink says");
  return label.trim();
}

/** @type {typeof import("./index.d.ts").loadRecognizer} */
export async function loadRecognizer({ model = new URL("./recognizer.inkstyle", import.meta.url), profile } = {}) {
  const own = new core.Recognizer(...(await opened(model, profile)));
  return {
    recognize: (ink, { top = 5, classes } = {}) => JSON.parse(own.recognize(asJson(ink), top, classes === undefined ? undefined : [...classes])),
    learn: (ink, label) => own.learn(asJson(ink), checked(label)),
    unlearn: (ink, label) => own.unlearn(asJson(ink), checked(label)),
    saveProfile: () => own.profile(),
    free: () => own.free(),
  };
}

/** @type {typeof import("./index.d.ts").loadReader} */
export async function loadReader({ model = new URL("./reader.inkstyle", import.meta.url), profile, lexicon } = {}) {
  const own = new core.Reader(...(await opened(model, profile)), lexicon);
  return {
    transcribe: (ink, { top = 5 } = {}) => JSON.parse(own.transcribe(asJson(ink), top)),
    learn: (ink, label) => own.learn(asJson(ink), checked(label)),
    saveProfile: () => own.profile(),
    free: () => own.free(),
  };
}
