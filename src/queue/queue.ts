/**
 * Carries wake-ups and questions to whoever works a lane. The work itself is in the store's logs,
 * so a queue that loses its jobs loses nothing. A lane's name is letters, digits, `_` and `-`.
 */
export interface LaneHandler {
  /** Works until the lane's log is empty. Calls never overlap, and one that throws is repeated. */
  drain(): Promise<void>;
  /** Questions and answers are plain JSON. It may be called during a `drain`. */
  answer(question: unknown): Promise<unknown>;
}

export interface Queue {
  /** Has `drain` start after this call; wake-ups that wait are folded. Never throws or blocks. */
  wake(lane: string): void;
  /** Throws the problem `unavailable` if no worker answers in time. */
  ask(lane: string, question: unknown, timeoutMs: number): Promise<unknown>;
  /** Makes this process a worker of the lane. Its own questions then skip the queue. */
  serve(lane: string, handler: LaneHandler): void;
  /** Stops working the lane, once the calls under way are over. */
  leave(lane: string): Promise<void>;
  ping(): Promise<void>;
  /** Waits for calls under way. */
  close(): Promise<void>;
}
