/**
 * Keeps the lanes that this process owns drained. The queue only makes it prompt: each tick looks at
 * the logs themselves, so a lost wake-up costs a second.
 */

import type { Logger } from "../log.js";
import { backoffMs } from "../outbound/backoff.js";
import type { Queue } from "../queue/queue.js";
import { rerunner } from "../rerun.js";
import { readConfig } from "../state/configs.js";
import { allShards, EDGES_LANE, ERASURE_LANE, hasWork, REPLAY_LANE, typeOfShard } from "../state/lanes.js";
import type { Store } from "../store/store.js";
import type { Crew } from "./crew.js";
import type { Duty } from "./duty.js";
import { Leases } from "./leases.js";
import type { Question } from "./questions.js";

const TICK_MS = 1000;
const MAX_RETRY_MS = 10_000;

export interface SupervisorOptions {
  store: Store;
  queue: Queue;
  crew: Crew;
  log: Logger;
  alone: boolean;
  duties: Duty[];
  /** The entity types to resolve; all by default. */
  entityTypes?: string[];
}

export class Supervisor {
  private readonly leases: Leases;
  private readonly served = new Map<string, { drain: () => Promise<void>; stop: () => Promise<void> }>();
  /** Lanes to be drained whatever their logs say: newly taken, or after a failure. */
  private readonly unsettled = new Set<string>();
  private readonly tick = rerunner(() =>
    this.supervise().catch((err) => this.options.log.warn({ err }, "cannot check for work")),
  );
  private timer: NodeJS.Timeout | undefined;
  private stopping = false;

  constructor(private readonly options: SupervisorOptions) {
    this.leases = new Leases(options.store, options.alone);
  }

  async start(): Promise<void> {
    this.timer = setInterval(this.tick, TICK_MS);
    await this.tick();
  }

  /** For work that one of this worker's lanes has left for another. */
  wake(lane: string): void {
    const served = this.served.get(lane);
    if (served) void served.drain();
    else {
      this.options.queue.wake(lane);
      void this.tick();
    }
  }

  /** Finishes the batches under way. What is still logged waits for the next worker. */
  async stop(): Promise<void> {
    this.stopping = true;
    clearInterval(this.timer);
    await this.tick();
    await Promise.all([...this.served.values()].map(({ stop }) => stop()));
    await this.leases.surrender().catch((err) => this.options.log.warn({ err }, "cannot hand over"));
  }

  private async supervise(): Promise<void> {
    if (this.stopping) return;
    const { store, crew, duties, entityTypes } = this.options;
    const counters = await store.readCounters();
    const shards = allShards((await readConfig(store)).config, counters).filter((shard) => {
      const type = typeOfShard(shard);
      return type === null || (entityTypes?.includes(type) ?? true);
    });
    await this.leases.renew([
      REPLAY_LANE,
      ...shards,
      EDGES_LANE,
      ERASURE_LANE,
      ...duties.map(({ lane }) => lane),
    ]);
    for (const [lane, { stop }] of this.served) {
      if (this.leases.epochs.has(lane)) continue;
      this.served.delete(lane);
      void Promise.allSettled([stop(), crew.release(lane)]);
    }
    for (const lane of this.leases.epochs.keys()) {
      if (!this.served.has(lane)) this.serve(lane);
      const due =
        this.unsettled.delete(lane) || hasWork(counters, lane) || duties.some((duty) => duty.lane === lane);
      if (due) this.wake(lane);
    }
  }

  private serve(lane: string): void {
    const { store, queue, crew, log, duties } = this.options;
    const lease = new AbortController();
    const { signal } = lease;
    const duty = duties.find((other) => other.lane === lane)?.start({ store, queue, log, signal });
    const work = async (): Promise<void> => {
      if (duty) return signal.aborted ? undefined : duty();
      while (!signal.aborted && (await crew.step(lane, this.leases.epochs.get(lane) ?? 0)));
    };
    let failures = 0;
    let retryAtMs = 0;
    const drain = rerunner(async () => {
      try {
        // A shard that failed loads itself anew, which is too much work to repeat at every wake-up.
        if (performance.now() >= retryAtMs) {
          await work();
          failures = 0;
        }
      } catch (err) {
        if (!signal.aborted) log.error({ err, lane }, "a batch failed, and will be tried again");
        retryAtMs = performance.now() + backoffMs(++failures, TICK_MS / 2, MAX_RETRY_MS);
      }
      if (failures > 0) this.unsettled.add(lane);
    });
    queue.serve(lane, { drain, answer: (question) => crew.answer(lane, question as Question) });
    const stop = async (): Promise<void> => {
      lease.abort();
      await drain();
    };
    this.served.set(lane, { drain, stop });
    this.unsettled.add(lane);
  }
}
