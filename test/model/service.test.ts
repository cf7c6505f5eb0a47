import { rmSync } from "node:fs";
import fc from "fast-check";
import { describe, it } from "vitest";
import { backends } from "../support/services.js";
import { withStore } from "../support/store.js";
import { history } from "./histories.js";
import { play } from "./play.js";

/** For the long mode: HISTORIES=10000 SEED=2 npx vitest run test/model -t sqlite */
const seed = Number(process.env.SEED ?? 1);
const QUICK = { sqlite: 60, neo4j: 4 };

describe.each(backends)("on $name", (backend) => {
  it("any history ends in what a rebuild from nothing gives", { timeout: 0 }, async () => {
    const property = fc.asyncProperty(history, async (played) => {
      const place = await backend.fresh();
      await withStore(place, (store) => play(store, played));
      rmSync(place.dataDir, { recursive: true });
    });
    const numRuns = Number(process.env.HISTORIES ?? QUICK[backend.name]);
    await fc.assert(property, { seed, numRuns, endOnFailure: !process.env.SHRINK });
  });
});
