// The package as users get it: installed from `npm pack`, beside signature_pad.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { join, resolve } from "node:path";
import { after, test } from "node:test";
import { gzipSync } from "node:zlib";
import { folder, inkstyle, jsonLines, visit, write } from "../browser/harness.js";

const { version } = JSON.parse(readFileSync("web/package/package.json", "utf8"));
writeFileSync(join(folder, "package.json"), '{"type": "module"}');
execFileSync("npm", ["install", "--offline", "--silent", resolve(`target/web/inkstyle-${version}.tgz`)], { cwd: folder });
cpSync("node_modules/signature_pad", join(folder, "node_modules/signature_pad"), { recursive: true });
writeFileSync(join(folder, "entry.js"), 'export * from "inkstyle";');
const { loadReader, loadRecognizer } = await import(join(folder, "entry.js"));
inkstyle("demo", "--writers", "3");
const corpus = jsonLines("out/corpus.jsonl");
const [letter, word] = [corpus.find(({ label }) => label === "R"), corpus.at(-1)];

const TYPES = { html: "text/html", js: "text/javascript" };
const server = createServer(async ({ url }, response) => {
  const body = await readFile(join(folder, url)).catch(() => "");
  response.writeHead(200, { "Content-Type": TYPES[url.split(".").at(-1)] ?? "application/octet-stream" }).end(body);
}).listen(0, "127.0.0.1");
await once(server, "listening");
after(() => server.close());
const site = `http://127.0.0.1:${server.address().port}`;

test("in Node it answers as the command does, learns, and shares its profile with the command", async () => {
  writeFileSync(join(folder, "letter.jsonl"), JSON.stringify({ strokes: letter.strokes }));
  const native = (...options) => JSON.parse(inkstyle("recognize", "latin", "letter.jsonl", "--json", ...options)).candidates[0];
  const recognizer = await loadRecognizer();
  const [best] = recognizer.recognize(letter.strokes).candidates;
  assert.ok(best.label === "R" && Math.abs(best.probability - native().probability) < 1e-3);
  assert.match(recognizer.recognize(letter.strokes, { classes: "0123456789" }).candidates[0].label, /\d/);
  for (const sample of corpus.filter(({ label }) => label === "R").slice(0, 3)) recognizer.learn(sample.strokes, "Я");
  writeFileSync(join(folder, "me.inkstyle"), recognizer.saveProfile());
  const again = await loadRecognizer({ profile: join(folder, "me.inkstyle") });
  assert.deepEqual([again.recognize(letter.strokes).candidates[0].label, native("--profile", "me.inkstyle").label], ["Я", "Я"]);
  assert.throws(() => recognizer.recognize([]), /there is no ink/);
  await assert.rejects(loadRecognizer({ model: new Uint8Array(40) }), /inkstyle/);
});

test("the developer's guide reads its 7", () => {
  const [, program] = /```js\n(.*?)```/s.exec(readFileSync("docs/guides/developer.md", "utf8"));
  assert.equal(execFileSync("node", ["--input-type=module"], { cwd: folder, input: program, encoding: "utf8" }), "7\n");
});

test("it reads words, with a lexicon and after learning", async () => {
  const reader = await loadReader();
  assert.equal(reader.transcribe(word.strokes).candidates[0].label, word.label);
  reader.learn(word.strokes, word.label);
  const held = await loadReader({ profile: reader.saveProfile(), lexicon: ["tree", `${word.label}s`] });
  assert.equal(held.transcribe(word.strokes).candidates[0].label, `${word.label}s`);
});

test("the recogniser with its model is at most 2.5 MB gzipped", () => {
  const sizes = ["index.js", "core.js", "core_bg.wasm", "recognizer.inkstyle"].map((name) => gzipSync(readFileSync(join(folder, "node_modules/inkstyle", name))).length);
  assert.ok(sizes.reduce((sum, size) => sum + size) <= 2.5e6, String(sizes));
});

test("its types check a program", () => {
  writeFileSync(join(folder, "use.ts"), 'import { loadReader } from "inkstyle";\nexport const text: string = (await loadReader()).transcribe([[[0, 0]], { points: [{ x: 1, y: 2 }] }]).candidates[0].label;');
  assert.equal(execFileSync(resolve("node_modules/.bin/tsc"), ["--strict", "--noEmit", "--module", "nodenext", "--target", "es2022", "use.ts"], { cwd: folder, encoding: "utf8" }), "");
});

test("the manual's page reads what is written on signature_pad, and a worker can do the same", () => {
  const example = /```html\n(.*?)```/s.exec(readFileSync("docs/javascript.md", "utf8"))[1];
  writeFileSync(join(folder, "index.html"), example.replace("<canvas", '<canvas class="surface"'));
  writeFileSync(join(folder, "worker.js"), 'import { loadRecognizer } from "./node_modules/inkstyle/index.js";\nonmessage = async ({ data }) => postMessage((await loadRecognizer()).recognize(data));');
  return visit(`${site}/index.html`, async (page) => {
    await page.waitForLoadState("networkidle");
    await write(page, word);
    await page.locator("output", { hasText: word.label }).waitFor();
    const inWorker = (strokes) => new Promise((resolve) => Object.assign(new Worker("worker.js", { type: "module" }), { onmessage: ({ data }) => resolve(data) }).postMessage(strokes));
    assert.equal((await page.evaluate(inWorker, letter.strokes)).candidates[0].label, "R");
  });
});
