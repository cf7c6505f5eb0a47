import { describe, expect, it } from "vitest";
import { getOverview } from "../../src/services/overview.js";
import { storeSample } from "../../src/services/sampling.js";
import { samples } from "../../src/state/samples.js";
import { freshStore } from "../store/support.js";
import { backends } from "../support/services.js";

const HOUR_MS = 3_600_000;

describe.each(backends)("the overview's samples, on $name", (backend) => {
  it("write over those of a range ago, and keep each step's highest backlog", async () => {
    const { store } = await freshStore(backend);
    const lastMs = Math.floor(Date.now() / 15_000) * 15_000 - 15_000;
    const take = (ms, backlog) => storeSample({ store }, { at: new Date(ms).toISOString(), backlog });
    await take(lastMs - 1440 * HOUR_MS, 900);
    await take(lastMs - 720 * HOUR_MS, 900);
    await take(lastMs, 70);
    await take(lastMs + 1, 3);
    expect(await samples.all(store)).toHaveLength(3);
    await take(lastMs - 2.5 * HOUR_MS, 5);
    const backlogs = async (range) =>
      (await getOverview({ store }, range)).samples.map(({ backlog }) => backlog);
    expect([await backlogs("hour"), await backlogs("day")]).toEqual([
      [70, 0],
      [5, 70, 0],
    ]);
  });
});
