/** The queue of the embedded back end: every lane is worked by this process. */
import { EventEmitter, once } from "node:events";
import { answerInTime, Lane } from "./lane.js";
import type { LaneHandler, Queue } from "./queue.js";

export class InProcessQueue implements Queue {
  private readonly lanes = new Map<string, Lane>();
  private readonly arrivals = new EventEmitter().setMaxListeners(0);

  serves(lane: string): boolean {
    return this.lanes.has(lane);
  }

  wake(lane: string): void {
    this.lanes.get(lane)?.wake();
  }

  async ask(lane: string, question: unknown, timeoutMs: number): Promise<unknown> {
    const served = this.lanes.get(lane);
    if (served) return answerInTime(lane, served.answer(question), timeoutMs);
    const waiting = new AbortController();
    const arrival = once(this.arrivals, `lane:${lane}`, { signal: waiting.signal });
    const answer = arrival.then(([late]: Lane[]) => late.answer(question));
    return answerInTime(lane, answer, timeoutMs).finally(() => waiting.abort());
  }

  serve(name: string, handler: LaneHandler): void {
    if (this.serves(name)) throw new Error(`The lane ${name} is already served by this process`);
    const lane = new Lane(handler);
    this.lanes.set(name, lane);
    this.arrivals.emit(`lane:${name}`, lane);
    // Its log may hold work from before it had a worker.
    lane.wake();
  }

  async ping(): Promise<void> {}

  async close(): Promise<void> {
    await Promise.all([...this.lanes.values()].map((lane) => lane.close()));
  }
}
