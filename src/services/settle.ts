import { LIMITS } from "../limits.js";
import { Progress, RESOLVING } from "../state/progress.js";
import type { Context } from "./context.js";

/** Waits until all that was accepted before the call is resolved. False if it gave up first. */
export function settle({ store }: Pick<Context, "store">, signal?: AbortSignal): Promise<boolean> {
  return new Progress(store, RESOLVING).reached(LIMITS.waitMs, signal);
}
