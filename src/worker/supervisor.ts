/**
 * Keeps the lanes that this process owns drained. The queue only makes it prompt: each tick looks at
 * the logs themselves, so a lost wake-up costs a second.
 */
import type { Logger } from "../log.js";
import type { Queue } from "../queue/queue.js";
import { readConfig } from "../state/configs.js";
import { EDGES_LANE, ERASURE_LANE, hasWork, REPLAY_LANE } from "../state/lanes.js";
import { allShards } from "../state/shards.js";
import type { Store } from "../store/store.js";
import type { Crew } from "./crew.js";
import type { Duty } from "./duty.js";
import { Leases } from "./leases.js";
import type { Question } from "./questions.js";

const TICK_MS = 1000;

export interface SupervisorOptions {
  store: Store;
  queue: Queue;
  crew: Crew;
  log: Logger;
  alone: boolean;
  duties: Duty[];
  /** Which shards to resolve; all by default. */
  takes?(shard: string): boolean;
}

export class Supervisor {
  private readonly leases: Leases;
  /** By lane: aborts when this worker is to leave it. */
  private readonly served = new Map<string, AbortController>();
  private ticking: Promise<void> | undefined;
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly options: SupervisorOptions) {
    this.leases = new Leases(options.store, options.alone);
  }

  async start(): Promise<void> {
    this.timer = setInterval(() => this.tick(), TICK_MS);
    await this.tick();
  }

  /** For work that one of this worker's lanes has left for another, which may be new. */
  wake(lane: string): void {
    this.options.queue.wake(lane);
    if (this.options.alone && this.timer && !this.served.has(lane)) void this.tick();
  }

  /** Ends each batch at its next commit. What is still logged waits for the next worker. */
  async stop(): Promise<void> {
    clearInterval(this.timer);
    this.timer = undefined;
    await this.ticking;
    await Promise.all([...this.served.keys()].map((lane) => this.leave(lane)));
    await this.leases.surrender().catch((err) => this.options.log.warn({ err }, "cannot hand over"));
  }

  private tick(): Promise<void> {
    this.ticking ??= this.supervise()
      .catch((err) => this.options.log.warn({ err }, "cannot check for work"))
      .finally(() => {
        this.ticking = undefined;
      });
    return this.ticking;
  }

  private async supervise(): Promise<void> {
    const { store, queue, duties, takes = () => true } = this.options;
    const counters = await store.readCounters();
    const shards = allShards((await readConfig(store)).config, counters).filter(takes);
    const dutyLanes = duties.map(({ lane }) => lane);
    await this.leases.renew([REPLAY_LANE, ...shards, EDGES_LANE, ERASURE_LANE, ...dutyLanes]);
    for (const [lane, { signal }] of this.served) {
      if (!this.leases.epochs.has(lane) && !signal.aborted) void this.leave(lane);
    }
    for (const lane of this.leases.epochs.keys()) {
      if (!this.served.has(lane)) this.serve(lane);
      else if (hasWork(counters, lane) || dutyLanes.includes(lane)) queue.wake(lane);
    }
  }

  private serve(lane: string): void {
    const { store, queue, crew, log, duties } = this.options;
    const lease = new AbortController();
    const { signal } = lease;
    const steps = async (): Promise<void> => {
      while (!signal.aborted && (await crew.step(lane, this.leases.epochs.get(lane) ?? 0)));
    };
    const work = duties.find((duty) => duty.lane === lane)?.start({ store, queue, log, signal }) ?? steps;
    this.served.set(lane, lease);
    queue.serve(lane, {
      drain: () =>
        work().catch((err) => {
          if (!signal.aborted) log.error({ err, lane }, "a batch failed, and will be tried again");
          throw err;
        }),
      answer: (question) => crew.answer(lane, question as Question),
    });
  }

  private async leave(lane: string): Promise<void> {
    this.served.get(lane)?.abort();
    await this.options.crew.interrupt(lane).catch(() => {});
    await this.options.queue.leave(lane);
    await this.options.crew.release(lane).catch(() => {});
    this.served.delete(lane);
  }
}
