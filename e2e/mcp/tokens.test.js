import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { encode } from "gpt-tokenizer/encoding/o200k_base";
import { Rig, repo } from "../rig.js";

const samples = JSON.parse(readFileSync(join(repo, "backend/recall/tokens/testdata/samples.json"), "utf8"));

test("the counts that the Go tests expect are a real tokeniser's", () => {
  for (const { name, text, tokens } of samples) assert.equal(tokens, encode(text).length, name);
});

test("a context's count is a real tokeniser's, in any script", async (t) => {
  const rig = Rig.for(t, { embedder: false, curator: false });
  for (const { name, text } of samples.filter(({ name }) => name !== "context")) {
    await rig.cairn("remember", `${name}: ${text}`);
    const { context, tokens } = await rig.cairn("recall", name);
    const real = encode(context).length;
    assert.ok(real > 0 && Math.abs(tokens - real) <= 0.05 * real, `${name}: ${tokens} tokens, and there are ${real}`);
  }
});
