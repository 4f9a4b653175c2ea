import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { downloaded, folder, inkstyle, jsonLines, visit } from "./harness.js";

test("the curator's choice among two copies survives a reload and is carried out", async () => {
  const strokes = [[[0, 0], [4, 9], [8, 0], [9, 5], [2, 7]]];
  const samples = [["first", "wrong"], ["</script>", "right"]].map(([id, label]) => ({ id, label, writer: "ann", kind: "text", strokes }));
  writeFileSync(join(folder, "ink.jsonl"), samples.map((sample) => JSON.stringify(sample)).join("\n"));
  inkstyle("audit", "ink.jsonl", "--sheet", "audit.html");
  await visit(pathToFileURL(join(folder, "audit.html")).href, async (page) => {
    assert.match(await page.locator("#labels + p").innerText(), /Labels were not checked/);
    assert.match(await page.locator(".card").innerText(), /wrong.*ann.*right.*ann.*The labels differ/s);
    assert.ok(await page.getByLabel("Keep both").isChecked());
    await page.getByLabel("Keep the second").check();
    await page.reload();
    inkstyle("convert", "ink.jsonl", "-o", "clean.jsonl", "--apply", await downloaded(page, "Download the list", "list.txt"));
  });
  assert.deepEqual(jsonLines("clean.jsonl").map(({ label }) => label), ["right"]);
});
