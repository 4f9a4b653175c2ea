// Times the npm package in Node, and inkstyle.html in Chromium. `scripts/benchmark web` runs it, with a corpus and a zip.

import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { chromium } from "playwright-core";

const [corpus, zip] = process.argv.slice(2);
const samples = readFileSync(corpus, "utf8").trim().split("\n").map((line) => JSON.parse(line));

/**
 * Prints the milliseconds that `work` takes, as a mean over `count` items.
 * @template T
 * @param {string} name
 * @param {() => T} work
 */
async function timed(name, work, count = 1) {
  const start = performance.now();
  const result = await work();
  console.log(`| ${name} | ${Number(((performance.now() - start) / count).toPrecision(3))} ms | | |`);
  return result;
}

const { loadReader, loadRecognizer } = await import(resolve("target/web/package/index.js"));
const [characters, words] = ["character", "text"].map((kind) => samples.filter((sample) => sample.kind === kind));
const recognizer = await timed("`loadRecognizer`", loadRecognizer);
await timed("`recognize`, a character", () => characters.map(({ strokes }) => recognizer.recognize(strokes)), characters.length);
const reader = await timed("`loadReader`", loadReader);
await timed("`transcribe`, a word", () => words.map(({ strokes }) => reader.transcribe(strokes)), words.length);

const browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium" });
const page = await browser.newPage();
page.setDefaultTimeout(600_000);
await timed("`inkstyle.html`, opening", async () => {
  await page.goto(`file://${resolve("target/web/inkstyle.html")}`);
  await page.locator("#choose-files:enabled").waitFor();
});
await timed("Reading the UNIPEN characters from a zip", async () => {
  await page.locator("#files").setInputFiles(zip);
  await page.locator("#run:enabled").waitFor();
});
await timed("Analysing them, to the report", async () => {
  await page.locator("#run").click();
  await page.frameLocator("iframe").locator("#map-characters").waitFor();
});
await browser.close();
