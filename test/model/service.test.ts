import fc from "fast-check";
import { describe, it } from "vitest";
import { backendSettings, openStore } from "../../src/backend.js";
import { backends } from "../support/services.js";
import { history } from "./histories.js";
import { play } from "./play.js";

/** For the long mode: HISTORIES=10000 SEED=2 npx vitest run test/model -t sqlite */
const seed = Number(process.env.SEED ?? 1);
const QUICK = { sqlite: 100, neo4j: 5 };

describe.each(backends)("on $name", (backend) => {
  it("any history ends in what a rebuild from nothing gives", { timeout: 0 }, async () => {
    const property = fc.asyncProperty(history, async (played) => {
      const { env, dataDir } = await backend.fresh();
      const store = await openStore(backendSettings(env, dataDir), { blocking: true });
      await store.migrate();
      await play(store, played).finally(() => store.close());
    });
    const numRuns = Number(process.env.HISTORIES ?? QUICK[backend.name.toLowerCase()]);
    await fc.assert(property, { seed, numRuns, endOnFailure: !process.env.SHRINK });
  });
});
