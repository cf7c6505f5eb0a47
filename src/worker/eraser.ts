/** Removes erased records' traces, but only once the shards and the binder can make no more of them. */

import { facetRef } from "../../core/facet.js";
import { lastTraces, tracesInRules } from "../erasure/traces.js";
import { eraseFromPulls } from "../pulls/erasure.js";
import { eraseFromLoads } from "../sources/erasure.js";
import { combine } from "../state/commits.js";
import { finish, readWork, type Work } from "../state/lanes.js";
import { Progress, RESOLVING } from "../state/progress.js";
import type { StreamEntry } from "../store/store.js";
import type { Lane, LaneWorker } from "./lane.js";

const MAX_BATCH = 1000;
/** Short, so that a worker can stop. The next tick goes on waiting. */
const PATIENCE_MS = 500;

export class Eraser implements LaneWorker {
  private batch: { entries: StreamEntry<Work>[]; resolving: Progress; rulesErased: boolean } | undefined;

  constructor(private readonly lane: Lane) {}

  async step(): Promise<boolean> {
    const { lane } = this;
    const { store, name } = lane;
    if (!this.batch) {
      const entries = await readWork(store, await store.readCounters(), name, MAX_BATCH);
      if (entries.length === 0) return false;
      this.batch = { entries, resolving: new Progress(store, RESOLVING), rulesErased: false };
    }
    const { entries, resolving, rulesErased } = this.batch;
    if (!(await resolving.reached(PATIENCE_MS))) return false;
    this.batch = undefined;
    const keys = entries.flatMap(({ body }) => (body.kind === "erase" ? [body.key] : []));
    if (rulesErased) {
      // One commit for all of them, since the store then rewrites its files to leave nothing behind.
      // The log forgets their keys in it, but moves on only afterwards, when the files are clean.
      const amendments = entries.map((entry) => ({ ...entry, body: { kind: "erased" } satisfies Work }));
      await lane.commit(async () => combine(await lastTraces(store, keys), { amendments }));
      await lane.commit(async () => finish(name, entries));
    } else {
      for (const ref of keys.map(facetRef)) {
        await lane.commit(async () =>
          combine(await eraseFromLoads(store, ref), await eraseFromPulls(store, ref)),
        );
      }
      await lane.commit(() => tracesInRules(store, keys));
      this.batch = { entries, resolving: new Progress(store, RESOLVING), rulesErased: true };
    }
    return true;
  }
}
