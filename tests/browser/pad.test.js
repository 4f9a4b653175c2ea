import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { after, test } from "node:test";
import { downloaded, folder, INKSTYLE, inkstyle, jsonLines, onlyChromium, press, visit, write } from "./harness.js";

async function serve(results, ...options) {
  const server = spawn(INKSTYLE, ["serve", results, ...(options.includes("--port") ? [] : ["--port", "0"]), ...options], { cwd: folder });
  after(() => server.kill());
  return [String((await once(server.stdout, "data"))[0]).trim(), server];
}

inkstyle("demo", "--writers", "24");
inkstyle("train", "out/corpus.jsonl", "-o", "letters.inkstyle", "--where", "label=a", "--where", "label=7", "--where", "label=T");
const [address] = await serve("out", "--recognizer", "letters.inkstyle", "--profile", "me.inkstyle");
const [plain] = await serve("out");
const ink = jsonLines("out/corpus.jsonl").filter(({ writer }) => writer === "synthetic-002");
const inkOf = (label) => ink.find((sample) => sample.label === label);

const says = (page, text) => page.locator("#pad-status", { hasText: text }).waitFor();
const reads = (page, label) => page.waitForFunction((text) => document.querySelector("#pad-guesses button")?.textContent.startsWith(`${text} `), label);
const strokesShown = (page) => page.locator(".surface path").count();

async function keep(page, written, label = written) {
  await page.locator("#pad-label").fill(label);
  await write(page, inkOf(written));
  await page.keyboard.press("Enter");
}

test("writing on the pad gives a place, styles and expectations, and ink to download", () =>
  visit(plain, async (page) => {
    for (let count = 1; count <= 4; count++) {
      await write(page, inkOf(await page.locator("#pad-label").inputValue()));
      await press(page, "Keep");
      await page.waitForFunction((left) => document.querySelectorAll("#pad-answers section:last-child .tile").length === left, 62 - count);
    }
    assert.equal(await page.locator("#map-characters .you").count(), 1);
    await page.locator("#pad-kind").selectOption("text");
    await write(page, ink.at(-1));
    await reads(page, ink.at(-1).label);
    await page.locator("#pad-guesses button").first().click();
    await page.locator("#map-text .you").waitFor({ state: "attached" });
    const nearest = await page.locator("#pad-answers .chips a").first().textContent();
    assert.equal(Number(nearest.slice(-3)) % 4, 2, "the nearest writer is of the same family");

    const saved = await downloaded(page, "Download the ink", "ink.jsonl");
    const [byMouse] = jsonLines(saved)[0].strokes;
    assert.deepEqual([byMouse[0].length, byMouse.at(-1)[2] > byMouse[0][2]], [3, true]);
    assert.equal(JSON.parse(inkstyle("place", "out", saved, "--json")).nearest[0], nearest);
  }));

test("kept and unfinished ink outlast a reload, and Back and Forward", () =>
  visit(plain, async (page) => {
    await keep(page, "a");
    await write(page, inkOf("T"));
    await reads(page, "T");
    await page.reload();
    await says(page, "1 sample kept");
    await page.goto(`${plain}?elsewhere`);
    await page.goBack();
    await says(page, "1 sample kept");
    assert.deepEqual([await strokesShown(page), await page.locator(".kept .tile").count()], [2, 1]);
    await press(page, "Undo stroke");
    assert.equal(await strokesShown(page), 1);
    assert.deepEqual(jsonLines(await downloaded(page, "Download the ink", "kept.jsonl")).map(({ label }) => label), ["a"]);
  }));

test("each sample keeps its writer, and the next person sees none of the last one's ink", () =>
  visit(plain, async (page) => {
    await page.locator("#pad-writer").fill("<i>ann");
    await keep(page, "a");
    await page.locator("#map-characters .you").waitFor({ state: "attached" });
    await press(page, "Next person");
    await page.locator("#map-characters .you").waitFor({ state: "detached" });
    assert.equal(await page.locator("#pad .tile").count(), 0);
    await page.locator("#pad-writer").fill("bob");
    await keep(page, "b");
    await says(page, "1 sample kept, and 1 by others");
    assert.deepEqual(jsonLines(await downloaded(page, "Download the ink", "two.jsonl")).map(({ writer, label }) => writer + label), ["<i>anna", "bobb"]);
  }));

test("the recogniser learns what is kept, and forgets what is dropped, in the saved profile too", () =>
  visit(address, async (page) => {
    writeFileSync(join(folder, "w.jsonl"), JSON.stringify({ ...inkOf("W"), writer: "you" }));
    const saved = () => JSON.parse(inkstyle("recognize", "letters.inkstyle", "w.jsonl", "--profile", "me.inkstyle", "--json")).candidates.map(({ label }) => label);
    await Promise.all([page.waitForResponse("**/api/learn"), keep(page, "W", "<i>")]);
    await write(page, inkOf("W"));
    await reads(page, "<i>");
    assert.equal(saved()[0], "<i>");
    await Promise.all([page.waitForResponse("**/api/unlearn"), press(page, "Drop the last kept")]);
    assert.ok(!saved().includes("<i>"));
  }));

test("nothing moves under the pointer, and the prompt is named", () =>
  visit(plain, async (page) => {
    const places = () => page.locator("#pad > .controls:not(#pad-guesses) > *, .surface").evaluateAll((all) => all.map((one) => one.getBoundingClientRect()).map(({ left, top }) => [left.toFixed(1), (top + scrollY).toFixed(1)]));
    await page.locator("#pad-label").fill("l");
    assert.equal(await page.locator("#pad-name").textContent(), "Write the small L");
    const before = await places();
    await write(page, inkOf("7"));
    await reads(page, "7");
    assert.match(await page.locator("#pad-guesses button").first().textContent(), /% sure$/);
    assert.deepEqual(await places(), before);
    await press(page, "Keep");
    await says(page, "1 sample kept");
    assert.deepEqual(await places(), before);
  }));

test("the pen wins over a palm, a cancelled stroke and the eraser leave nothing, and tilt and hover are kept", onlyChromium, () =>
  visit(plain, async (page) => {
    await page.locator(".surface").scrollIntoViewIfNeeded();
    const [box, input] = [await page.locator(".surface").boundingBox(), await page.context().newCDPSession(page)];
    const touch = (type, x) => input.send("Input.dispatchTouchEvent", { type, touchPoints: x ? [{ x: box.x + x, y: box.y + 150 }] : [] });
    const pen = (type, x, buttons) => input.send("Input.dispatchMouseEvent", { type, x: box.x + x, y: box.y + x, button: buttons || type === "mouseReleased" ? "left" : "none", buttons, clickCount: 1, pointerType: "pen", force: 0.25, tiltX: 30 });
    await touch("touchStart", 200);
    await touch("touchMove", 260);
    await touch("touchCancel");
    assert.equal(await strokesShown(page), 0);
    await touch("touchStart", 300);
    for (const start of [20, 80]) {
      for (const [type, step, buttons] of [["mouseMoved", -10, 0], ["mousePressed", 0, 1], ["mouseMoved", 20, 1], ["mouseReleased", 20, 0]]) await pen(type, start + step, buttons);
    }
    await touch("touchEnd");
    await touch("touchStart", 300);
    await touch("touchEnd");
    await page.locator(".surface").dispatchEvent("pointerdown", { pointerType: "pen", button: 5, buttons: 32 });
    await press(page, "Keep");
    const [{ strokes, channels, hover, pointer }] = jsonLines(await downloaded(page, "Download the ink", "pen.jsonl"));
    assert.deepEqual([pointer, strokes.length, strokes[0][0][3], channels[0].tilt_x[0], hover.map(({ before }) => before)], ["pen", 2, 0.25, 30, [1]]);
  }, { hasTouch: true }));

test("the pad says why ink has no place, and recovers when its server is back", async () => {
  inkstyle("analyze", "out/corpus.jsonl", "--where", "kind=text", "--no-letters", "-o", "words");
  const [own, server] = await serve("words");
  await visit(own, async (page, faults) => {
    assert.equal(await page.locator("#pad-kind").inputValue(), "text");
    await page.locator("#pad-kind").selectOption("character");
    await keep(page, "a");
    await page.getByText("You are not on the map yet: the map needs a word").waitFor();
    server.kill();
    await once(server, "exit");
    await keep(page, "b");
    await says(page, "The server does not answer");
    await serve("words", "--port", new URL(own).port);
    await says(page, /^2 samples kept\.$/);
    faults.length = 0;
  });
});

test("the pad keeps what another run taught its profile", async () => {
  const learn = (writer) =>
    fetch(`${address}api/learn`, { method: "POST", headers: { origin: new URL(address).origin }, body: JSON.stringify({ ...inkOf("7"), writer }) });
  await learn("you");
  writeFileSync(join(folder, "mine.jsonl"), ink.map((sample) => JSON.stringify({ ...sample, writer: "you" })).join("\n"));
  inkstyle("recognize", "letters.inkstyle", "mine.jsonl", "--adapt", "--profile", "me.inkstyle");
  assert.ok((await (await learn("you")).json()).prototypes >= 62);
  assert.match(await (await learn("another")).text(), /another/);
});

test("the server answers only its own page, on its own routes", async () => {
  const { origin, port } = new URL(address);
  const status = (path, headers, body) =>
    new Promise((resolve, reject) => {
      const options = { host: "127.0.0.1", port, path, headers, method: body ? "POST" : "GET", agent: false };
      request(options, (response) => resolve(response.resume().statusCode)).on("error", reject).end(body);
    });
  const sample = JSON.stringify(ink[0]);
  assert.equal(await status("/api/place", { origin }, sample), 200);
  assert.equal(await status("/", { host: `elsewhere.example:${port}` }), 403);
  assert.equal(await status("/api/learn", { origin: "http://elsewhere.example" }, sample), 403);
  assert.equal(await status("/api/learn", {}, sample), 403);
  for (const path of ["/model.inkstyle", "/corpus.jsonl", "/../out/summary.json"]) assert.equal(await status(path, {}), 404);
  assert.equal(await status("/api/place", { origin }, ".VERSION 1.0\n.INCLUDE out/corpus.jsonl\n"), 422);
  assert.equal(await status("/api/place", { origin }, " ".repeat((8 << 20) + 1)), 413);
});
