/** Follows work through the lanes, to tell when all that was accepted by some moment is done. */
import { setTimeout } from "node:timers/promises";
import type { Documents } from "../store/store.js";
import { cursorOf, EDGES_LANE, ERASURE_LANE, headOf, loggedLanes, REPLAY_LANE } from "./lanes.js";
import { isShard } from "./shards.js";

type Stage = (lane: string) => boolean;

const MAX_POLL_MS = 100;

/** Each stage leaves work only for later ones, so waiting for them in turn ends under any load. */
export const RESOLVING: Stage[] = [
  (lane) => lane === REPLAY_LANE,
  isShard,
  // A shard that trains leaves the others of its type a new model.
  isShard,
  (lane) => lane === EDGES_LANE,
];

export const ERASING: Stage[] = [(lane) => lane === ERASURE_LANE];

export class Progress {
  private readonly stages: Stage[];
  private goals: { lane: string; head: number }[] = [];

  constructor(
    private readonly store: Documents,
    stages: Stage[],
  ) {
    this.stages = [...stages];
  }

  /** False if it gave up first; a later call goes on from there. */
  async reached(timeoutMs: number, signal?: AbortSignal): Promise<boolean> {
    const startedMs = performance.now();
    for (;;) {
      const counters = await this.store.readCounters();
      while (this.goals.every(({ lane, head }) => cursorOf(counters, lane) >= head)) {
        const stage = this.stages.shift();
        if (!stage) return true;
        this.goals = loggedLanes(counters)
          .filter(stage)
          .map((lane) => ({ lane, head: headOf(counters, lane) }));
      }
      const waitedMs = performance.now() - startedMs;
      if (waitedMs >= timeoutMs || signal?.aborted) return false;
      await setTimeout(Math.min(MAX_POLL_MS, waitedMs / 10));
    }
  }
}
