/** The queue of the embedded back end: every lane is worked by this process. */
import { EventEmitter, once } from "node:events";
import { inTime, unanswered } from "./deadline.js";
import type { LaneHandler, Queue } from "./queue.js";
import { ServedLane } from "./served-lane.js";

export class InProcessQueue implements Queue {
  private readonly lanes = new Map<string, ServedLane>();
  private readonly arrivals = new EventEmitter().setMaxListeners(0);

  serves(lane: string): boolean {
    return this.lanes.has(lane);
  }

  wake(lane: string): void {
    this.lanes.get(lane)?.wake();
  }

  async ask(lane: string, question: unknown, timeoutMs: number): Promise<unknown> {
    return inTime(timeoutMs, unanswered(lane), (signal) => this.answer(lane, question, signal));
  }

  /** Waits for the lane to be served, until `signal` says that nobody is listening. */
  async answer(lane: string, question: unknown, signal?: AbortSignal): Promise<unknown> {
    const served: ServedLane =
      this.lanes.get(lane) ?? (await once(this.arrivals, `lane:${lane}`, { signal }))[0];
    return served.answer(question);
  }

  serve(name: string, handler: LaneHandler): void {
    if (this.serves(name)) throw new Error(`The lane ${name} is already served by this process`);
    const lane = new ServedLane(handler);
    this.lanes.set(name, lane);
    this.arrivals.emit(`lane:${name}`, lane);
    // Its log may hold work from before it had a worker.
    lane.wake();
  }

  async leave(name: string): Promise<void> {
    await this.lanes.get(name)?.close();
    this.lanes.delete(name);
  }

  async ping(): Promise<void> {}

  async close(): Promise<void> {
    await Promise.all([...this.lanes.values()].map((lane) => lane.close()));
  }
}
