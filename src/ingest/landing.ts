/** One load. Each batch is durable before the next is taken, and each record gets an outcome. */
import { randomUUID } from "node:crypto";
import { LIMITS } from "../limits.js";
import type { Queue } from "../queue/queue.js";
import { chunks, combine, transact } from "../state/collection.js";
import { ACTIVE, activeConfig, readConfig } from "../state/configs.js";
import { announcedLanes } from "../state/lanes.js";
import { type Load, loads } from "../state/loads.js";
import type { Store } from "../store/store.js";
import { Admission, type Admitted } from "./admission.js";
import { type Arrival, isArrival, type Rejection } from "./arrival.js";
import { FacetDraft } from "./draft.js";
import { Stager } from "./staging.js";
import { describeNeed, missingTargets, unmetNeeds } from "./strict-edges.js";

export interface LandingOptions {
  file?: string;
  asOfMs?: number;
  /** Told of each record once its outcome is durable. */
  onOutcome?: (outcome: Admitted | Rejection) => void;
}

/** Gives a batch, having seen the facets that it will be judged against. It may be called again. */
export type BatchMaker = (draft: FacetDraft) => Promise<(Arrival | Rejection)[]>;

const DEFERRED_BATCH_SIZE = 1000;

export class Landing {
  load: Load;
  private readonly waiting: Arrival[] = [];
  private readonly waitingIds = new Set<string>();
  private readonly missingTargets = new Map<number, string>();

  constructor(
    private readonly store: Store,
    private readonly queue: Pick<Queue, "wake">,
    private readonly source: string,
    private readonly options: LandingOptions = {},
  ) {
    const counts = { accepted: 0, unchanged: 0, stale: 0, held: 0, quarantined: 0, rejected: 0, removed: 0 };
    this.load = { id: randomUUID(), source, file: options.file ?? null, startedMs: Date.now(), counts };
  }

  /** A record whose strict edge has no target yet waits for `finish`, as do later ones with its id. */
  async add(items: (Arrival | Rejection)[]): Promise<void> {
    const needs = await unmetNeeds(this.store, await this.stager(), this.source, items.filter(isArrival));
    const needy = new Map(needs.map((need) => [need.arrival, need]));
    const ready = items.filter((item) => {
      if (!isArrival(item)) return true;
      const need = needy.get(item);
      if (!this.waitingIds.has(item.record.externalId)) {
        if (!need) return true;
        if (this.waiting.length >= LIMITS.deferredRecords) {
          this.missingTargets.set(
            item.index,
            `${describeNeed(need)} ${LIMITS.deferredRecords} records already wait for the end of this load.`,
          );
          return true;
        }
      }
      this.waiting.push(item);
      this.waitingIds.add(item.record.externalId);
      return false;
    });
    if (ready.length > 0) await this.land(async () => ready);
  }

  async finish(): Promise<void> {
    const waiting = this.waiting.splice(0);
    await this.checkStrictEdges(waiting);
    for (const batch of chunks(waiting, DEFERRED_BATCH_SIZE)) await this.land(async () => batch);
  }

  /** Settles now, with nothing more to come, which of these records lack a strict edge's target. */
  async checkStrictEdges(arrivals: Arrival[]): Promise<void> {
    if (arrivals.length === 0) return;
    const stager = await this.stager();
    const needs = await unmetNeeds(this.store, stager, this.source, arrivals);
    for (const { index } of arrivals) this.missingTargets.delete(index);
    for (const [index, cause] of missingTargets(stager, this.source, arrivals, needs))
      this.missingTargets.set(index, cause);
  }

  /** `removals` are a snapshot's tombstones, which are counted apart from what was sent. */
  async land(makeBatch: BatchMaker, removals = false): Promise<void> {
    const { store, source } = this;
    const { commit, outcomes, load } = await transact(store, async () => {
      const { version, config } = await readConfig(store);
      const draft = new FacetDraft(store, source);
      const items = await makeBatch(draft);
      const admission = new Admission(draft, new Stager(config, source), {
        source,
        loadId: this.load.id,
        nowMs: Date.now(),
        asOfMs: this.options.asOfMs ?? null,
        missingTargets: this.missingTargets,
      });
      const written = await admission.admit(store, items.filter(isArrival));
      const outcomes = [...items.flatMap((item) => (isArrival(item) ? [] : [item])), ...admission.outcomes];
      const counts = { ...this.load.counts };
      for (const outcome of outcomes) {
        const name = "outcome" in outcome ? outcome.outcome : "rejected";
        if (!removals) counts[name]++;
        else if (name === "accepted") counts.removed++;
      }
      const load = { ...this.load, counts };
      // Facets staged under a configuration that has just been replaced would escape its replay.
      const commit = combine(written, {
        expect: [activeConfig.at(ACTIVE, version)],
        documents: [loads.document(load.id, load)],
      });
      return { commit, outcomes, load };
    });
    this.load = load;
    for (const lane of announcedLanes(commit)) this.queue.wake(lane);
    if (!removals) for (const outcome of outcomes) this.options.onOutcome?.(outcome);
  }

  private async stager(): Promise<Stager> {
    return new Stager((await readConfig(this.store)).config, this.source);
  }
}
