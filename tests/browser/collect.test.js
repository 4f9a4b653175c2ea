import assert from "node:assert/strict";
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { downloaded, folder, inkstyle, jsonLines, press, visit, write } from "./harness.js";

inkstyle("demo", "--writers", "25");
const corpus = jsonLines("out/corpus.jsonl");
const inkOf = (label) => corpus.find((sample) => sample.label === label);
const HOSTILE = "</script><img src=x>";

function pageFor(plan, ...options) {
  writeFileSync(join(folder, "plan.txt"), plan);
  inkstyle("collect", "--prompts", "plan.txt", "-o", "collect.html", ...options);
  return `file://${folder}/collect.html`;
}

async function start(page, code) {
  await page.getByLabel("Your code").fill(code);
  await page.getByLabel("I agree").check();
  await press(page, "Start");
}

test("a participant consents, writes, is interrupted, goes on, and gets one file named by their code", () =>
  visit(pageFor(`\ufeff[Title]\r\n${HOSTILE}\r\n[consent]\r\nI may stop.\r\n[questions]\r\nhand: Which hand? (right, left)\r\n[prompts]\r\na\r\n${HOSTILE}\r\n[pages]\r\nDraw a house.`), async (page) => {
    await press(page, "Start");
    assert.equal(await page.locator(".surface").count(), 0, "nothing starts without consent");
    await page.getByLabel("Which hand?").selectOption("left");
    await start(page, "P07");
    await write(page, inkOf("a"));
    await page.keyboard.press("Enter");
    await write(page, inkOf("T"));
    await page.reload();
    await page.getByText("2 of 3").waitFor();
    assert.deepEqual([await page.locator("#prompt").textContent(), await page.locator(".surface path").count(), await page.locator("img").count()], [HOSTILE, 2, 0]);
    await press(page, "Next");
    await write(page, inkOf("A"));
    await press(page, "Next");
    const [download] = await Promise.all([page.waitForEvent("download"), press(page, "Download my file")]);
    assert.equal(download.suggestedFilename(), "P07.jsonl");
    const samples = jsonLines(await downloaded(page, "Download my file", "P07.jsonl"));
    assert.deepEqual(samples.map(({ writer, kind, label }) => [writer, kind, label]), [["P07", "character", "a"], ["P07", "text", HOSTILE], ["P07", "text", undefined]]);
    assert.deepEqual(samples[0].attributes, { device: "mouse", hand: "left" });

    await press(page, "Next person");
    await start(page, "P08");
    assert.equal(await page.locator(".surface path").count(), 0);
    await write(page, inkOf("a"));
    await press(page, "Next");
    await press(page, "Stop here");
    await press(page, "Next person");
    await page.getByText("For the organiser").click();
    await downloaded(page, "Download all of it", "all.jsonl");
    inkstyle("convert", "P07.jsonl", "all.jsonl", "-o", "both.jsonl");
    assert.deepEqual(jsonLines("both.jsonl").map(({ writer }) => writer), ["P07", "P07", "P07", "P08"]);
  }));

test("the files of 25 participants are analysed with no option, and one handed in twice counts once", () =>
  visit(pageFor("[consent]\nYes.\n[prompts]\na"), async (page) => {
    await start(page, "first");
    await write(page, inkOf("a"));
    await press(page, "Next");
    const [{ attributes, once, time_unit }] = jsonLines(await downloaded(page, "Download my file", "first.jsonl"));
    mkdirSync(join(folder, "class"));
    for (const writer of new Set(corpus.map(({ writer }) => writer))) {
      const own = corpus.filter((sample) => sample.writer === writer).filter((_, at) => at % 5 === 0);
      writeFileSync(join(folder, `class/${writer}.jsonl`), own.map((sample) => JSON.stringify({ ...sample, attributes, once, time_unit })).join("\n"));
    }
    const analysed = () => JSON.parse(inkstyle("analyze", "class", "-o", "class-out", "--json"));
    const first = analysed();
    copyFileSync(join(folder, "class/synthetic-003.jsonl"), join(folder, "class/synthetic-003 (1).txt"));
    assert.deepEqual([first.writers, first.skipped, analysed().characters.samples], [25, 0, first.characters.samples]);
  }));

test("rounds are shuffled by the seed, and a bad plan is explained", () => {
  const order = (...options) => JSON.parse(/id="plan"[^>]*>(.*?)<\/script>/.exec(readFileSync(new URL(pageFor([..."abcdefgh"].join("\n"), ...options)), "utf8"))[1]).prompts.map(({ text }) => text).join("");
  const shuffled = order("--repeats", "2", "--shuffle");
  assert.deepEqual([order(), shuffled, [...shuffled.slice(8)].sort().join("")], ["abcdefgh", order("--repeats", "2", "--shuffle"), "abcdefgh"]);
  assert.notEqual(shuffled, order("--repeats", "2", "--shuffle", "--seed", "1"));
  assert.throws(() => pageFor("a\n[promts]\nb"), /line 2 of the prompts: there is no section \[promts\]/);
  assert.throws(() => pageFor("[title]\nNothing"), /from 1 to 5000 prompts/);
});
