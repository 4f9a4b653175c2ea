// Puts inkstyle.html together, from the page's sources and the bindings in a folder.

import { readFileSync, writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";

const [bindings, output] = process.argv.slice(2);
const own = (/** @type {string} */ path) => readFileSync(new URL(path, import.meta.url), "utf8");
const shared = (/** @type {string} */ path) => own(`../crates/inkstyle-report/assets/${path}`);
const modules = [...["browser.js", "dom.js", "pad/shelf.js", "pad/surface.js", "pad/pad.js"].map(shared), ...["engine.js", "files.js", "main.js"].map((name) => own(`page/${name}`))];
/** @type {Record<string, string>} */
const parts = {
  version: JSON.parse(own("package/package.json")).version,
  style: ["page.css", "pad/pad.css"].map(shared).join(""),
  core: gzipSync(readFileSync(`${bindings}/core_bg.wasm`), { level: 9 }).toString("base64"),
  worker: readFileSync(`${bindings}/core.js`, "utf8") + own("page/worker.js"),
  script: modules.join("\n").replace(/^import .*$/gm, ""),
};
writeFileSync(output, own("page/page.html").replace(/\{\{(\w+)\}\}/g, (_, name) => parts[name]));
