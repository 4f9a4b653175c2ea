import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, truncateSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { test } from "node:test";
import { downloaded, folder, inkstyle, jsonLines, press, visit, write } from "../browser/harness.js";

const address = `file://${resolve("target/web/inkstyle.html")}`;
inkstyle("demo", "--writers", "12");
const corpus = jsonLines("out/corpus.jsonl");
const zipfile = (...words) => execFileSync("python3", ["-m", "zipfile", ...words], { cwd: folder });
const choose = async (page, ...paths) => {
  await page.locator("#choose-files:enabled").waitFor();
  await page.locator("#files").setInputFiles(paths.map((path) => resolve(folder, path)));
};

test("a zip of upside-down ink and a table of writers give the command's findings, to explore and to download", () =>
  visit(address, async (page) => {
    const flipped = corpus.map((sample) => JSON.stringify({ ...sample, strokes: sample.strokes.map((stroke) => stroke.map(([x, y]) => [x, -y])) }));
    writeFileSync(join(folder, "flipped.jsonl"), flipped.join("\n"));
    zipfile("-c", "study.zip", "flipped.jsonl");
    writeFileSync(join(folder, "people.csv"), ["writer,school", ...[...new Set(corpus.map(({ writer }) => writer))].map((writer, at) => `${writer},${"AB"[at % 2]}`)].join("\n"));
    await choose(page, "study.zip");
    await page.getByText("by 12 writers").waitFor();
    await page.locator("#y-axis").selectOption("up");
    await page.locator("#run:enabled").waitFor();
    await page.locator("#table").setInputFiles(join(folder, "people.csv"));
    await page.locator("#groups").selectOption("school");
    await press(page, "Analyse");
    const report = page.frameLocator("iframe");
    await report.locator("#panel").getByRole("link", { name: "synthetic-003" }).click();
    await report.getByRole("heading", { name: "Their movement" }).waitFor();
    await report.getByRole("button", { name: "Close" }).click();
    await report.locator("#pad-label").fill("g");
    await write(page, corpus.find(({ label }) => label === "g"), report);
    await press(report, "Keep");
    await report.locator("#map-characters .you").waitFor({ state: "attached" });

    zipfile("-e", await downloaded(page, "Download the results", "results.zip"), "results");
    const ours = JSON.parse(readFileSync(join(folder, "results/summary.json"), "utf8"));
    const theirs = JSON.parse(inkstyle("analyze", "study.zip", "--y-axis", "up", "--writers-table", "people.csv", "--groups", "school", "-o", "native", "--json"));
    const findings = ({ writers, characters, text }) => [writers, characters.classes, characters.map.verdict, text.strokes, text.discriminant_correct];
    assert.deepEqual(findings(ours), findings(theirs));
    assert.ok(Math.abs(ours.characters.prototypes / theirs.characters.prototypes - 1) < 0.03);
  }));

test("the demo can be cancelled and run again", () =>
  visit(address, async (page) => {
    await press(page, "Try the demo");
    await press(page, "Analyse");
    await press(page, "Cancel");
    assert.equal(await page.locator("#fault:visible, #done:visible").count(), 0);
    await press(page, "Analyse");
    await page.frameLocator("iframe").getByRole("heading", { name: "Writing styles of 60 writers" }).waitFor({ timeout: 120_000 });
  }));

test("too much input and no ink each get a plain answer", () =>
  visit(address, async (page) => {
    writeFileSync(join(folder, "huge.csv"), "");
    truncateSync(join(folder, "huge.csv"), 600e6);
    await choose(page, "huge.csv");
    await page.getByText("the limit in a browser is 500 MB").waitFor();
    await choose(page, "out/report.html");
    await page.getByText("No ink was found").waitFor();
  }));

test("the pad reads a character with no study, and the page makes a page for collecting", () =>
  visit(address, async (page) => {
    await write(page, corpus.find(({ label }) => label === "R"));
    await page.locator("#pad-guesses button").first().filter({ hasText: /^R / }).waitFor();
    await downloaded(page, "Download the collecting page", "write-here.html");
    await visit(`file://${folder}/write-here.html`, (other) => other.getByLabel("I agree").waitFor());
  }));
