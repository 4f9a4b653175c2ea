import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { after, test } from "node:test";
import { downloaded, folder, INKSTYLE, inkstyle, jsonLines, visit } from "./harness.js";

inkstyle("demo", "--writers", "24");
inkstyle("train", "out/corpus.jsonl", "-o", "letters.inkstyle", "--where", "label=a", "--where", "label=7", "--where", "label=T");
const server = spawn(INKSTYLE, ["serve", "out", "--recognizer", "letters.inkstyle", "--profile", "me.inkstyle"], { cwd: folder });
after(() => server.kill());
const address = String((await once(server.stdout, "data"))[0]).trim();
const ink = jsonLines("out/corpus.jsonl").filter(({ writer }) => writer === "synthetic-002");
const inkOf = (label) => ink.find((sample) => sample.label === label);

async function write(page, { strokes }, pointerType = "mouse") {
  await page.locator(".surface").scrollIntoViewIfNeeded();
  const box = await page.locator(".surface").boundingBox();
  const [left, top] = [0, 1].map((axis) => Math.min(...strokes.flat().map((point) => point[axis])));
  const input = await page.context().newCDPSession(page);
  for (const stroke of strokes) {
    const points = stroke.filter((_, index) => index % 2 === 0 || index === stroke.length - 1);
    const events = [["mousePressed", points[0]], ...points.slice(1).map((point) => ["mouseMoved", point]), ["mouseReleased", points.at(-1)]];
    for (const [type, [x, y]] of events) {
      const place = { x: box.x + 20 + (x - left) / 4, y: box.y + 20 + (y - top) / 4 };
      await input.send("Input.dispatchMouseEvent", { type, ...place, button: "left", buttons: type === "mouseReleased" ? 0 : 1, clickCount: 1, pointerType, force: 0.25 });
    }
  }
}

test("writing on the pad gives a place, styles and expectations, and ink to download", () =>
  visit(address, async (page) => {
    for (let count = 1; count <= 4; count++) {
      await write(page, inkOf(await page.locator("#pad-label").inputValue()), "pen");
      await page.getByRole("button", { name: "Keep", exact: true }).click();
      await page.waitForFunction((left) => document.querySelectorAll("#pad-answers section:last-child .tile").length === left, 62 - count);
    }
    const nearest = await page.locator("#pad-answers .chips a").first().textContent();
    assert.equal(Number(nearest.slice(-3)) % 4, 2, "the nearest writer is of the same family");
    assert.equal(await page.locator("#map-characters .you").count(), 1);

    await page.locator("#pad-kind").selectOption("text");
    await write(page, ink.at(-1));
    await page.getByRole("button", { name: "Keep", exact: true }).click();
    await page.locator("#map-text .you").waitFor({ state: "attached" });

    const saved = await downloaded(page, "Download the ink", "ink.jsonl");
    const [byPen, , , , byMouse] = jsonLines(saved).map(({ strokes }) => strokes[0]);
    assert.deepEqual([byPen[0][3], byMouse[0].length, byMouse.at(-1)[2] > byMouse[0][2]], [0.25, 3, true]);
    assert.equal(JSON.parse(inkstyle("place", "out", saved, "--json")).nearest[0], nearest);
  }));

test("the recogniser reads as you write and learns from corrections", () =>
  visit(address, async (page) => {
    const firstGuess = (label) => page.waitForFunction((text) => document.querySelector("#pad-guesses button")?.textContent.startsWith(text), label);
    await write(page, inkOf("7"));
    await firstGuess("7");
    await page.getByRole("button", { name: "Clear" }).click();
    for (let lesson = 0; lesson < 3; lesson++) {
      await write(page, inkOf("W"));
      await page.locator("#pad-label").fill("<i>");
      await Promise.all([page.waitForResponse("**/api/learn"), page.getByRole("button", { name: "Keep", exact: true }).click()]);
    }
    await write(page, inkOf("W"));
    await firstGuess("<i>");
    assert.ok(existsSync(join(folder, "me.inkstyle")));
  }));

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
