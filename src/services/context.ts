import type { Queue } from "../queue/queue.js";
import { transact } from "../state/commits.js";
import { announcedLanes } from "../state/lanes.js";
import type { Commit, Store } from "../store/store.js";

/** What every service works with. */
export interface Context {
  store: Store;
  queue: Queue;
}

/** Landing asks the workers nothing. */
export interface LoadContext {
  store: Store;
  queue: Pick<Queue, "wake">;
}

/** Commits a plan, and wakes the lanes that it left work for. */
export async function submit<Plan extends { commit: Commit }>(
  { store, queue }: Context,
  plan: () => Promise<Plan>,
): Promise<Plan> {
  const planned = await transact(store, plan);
  for (const lane of announcedLanes(planned.commit)) queue.wake(lane);
  return planned;
}

export function isoTime(ms: number): string;
export function isoTime(ms: number | null): string | null;
export function isoTime(ms: number | null): string | null {
  return ms === null ? null : new Date(ms).toISOString();
}
