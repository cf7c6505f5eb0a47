import type { Logger } from "../log.js";
import type { Context } from "../services/context.js";

export interface DutyContext extends Context {
  log: Logger;
  /** Aborts when the worker stops or loses the lane. */
  signal: AbortSignal;
}

/**
 * Background work that waits on the outside world or on the clock. One worker at a time owns its lane.
 * It keeps its progress in the store, with compare-and-set, since the owner may change at any moment.
 */
export interface Duty {
  lane: string;
  /** Gives a round of work. Rounds never overlap; one runs each second and after each wake of the lane. */
  start(context: DutyContext): () => Promise<void>;
}
