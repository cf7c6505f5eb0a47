import { setTimeout } from "node:timers/promises";
import { LIMITS } from "../limits.js";
import { cursorOf, EDGES_LANE, headOf, loggedLanes, REPLAY_LANE } from "../state/lanes.js";
import type { Context } from "./context.js";

const MAX_POLL_MS = 100;

/** Each stage leaves work only for later ones, so waiting for them in turn ends under any load. */
const STAGES: ((lane: string) => boolean)[] = [
  (lane) => lane === REPLAY_LANE,
  (lane) => lane !== REPLAY_LANE && lane !== EDGES_LANE,
  (lane) => lane === EDGES_LANE,
];

/** Waits until all that was accepted before the call is resolved. False if it gave up first. */
export async function settle({ store }: Context, signal?: AbortSignal): Promise<boolean> {
  const startedMs = performance.now();
  let counters = await store.readCounters();
  for (const inStage of STAGES) {
    const goals = loggedLanes(counters)
      .filter(inStage)
      .map((lane) => ({ lane, head: headOf(counters, lane) }));
    while (goals.some(({ lane, head }) => cursorOf(counters, lane) < head)) {
      const waitedMs = performance.now() - startedMs;
      if (waitedMs > LIMITS.waitMs || signal?.aborted) return false;
      await setTimeout(Math.min(MAX_POLL_MS, waitedMs / 10));
      counters = await store.readCounters();
    }
  }
  return true;
}
