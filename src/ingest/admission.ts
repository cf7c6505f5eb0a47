/** Decides what becomes of each record of a batch, and what to write for it. */
import type { ErrorCode } from "../../core/errors.js";
import type { Facet, FacetKey, RecordVersion } from "../../core/facet.js";
import { combine } from "../state/collection.js";
import { erasedAmong } from "../state/erasures.js";
import { UNMAPPED_SHARD } from "../state/lanes.js";
import { type PastVersion, versionDocument, versions } from "../state/versions.js";
import type { Commit, Document, Documents } from "../store/store.js";
import type { Arrival, Rejection } from "./arrival.js";
import type { FacetDraft } from "./draft.js";
import { amend, judge, type Verdict } from "./ordering.js";
import { timestampMs } from "./record.js";
import type { StagedRecord, Stager } from "./staging.js";

export interface Admitted {
  index: number;
  externalId: string;
  outcome: Verdict["outcome"];
  tie?: true;
  /** Its type, if no entity type takes it. */
  unmapped?: string;
}

export interface Occasion {
  source: string;
  loadId: string;
  nowMs: number;
  asOfMs: number | null;
  /** Why a record's strict edge has no target, by its index. */
  missingTargets: Map<number, string>;
}

function refuseErased({ index, record: { externalId } }: Arrival): Rejection {
  return {
    index,
    externalId,
    code: "erased",
    message: "This record was erased, and is refused until an admin lifts the erasure.",
  };
}

export class Admission {
  readonly outcomes: (Admitted | Rejection)[] = [];
  private readonly past = new Map<string, Document<PastVersion>>();
  private readonly seen = new Set<FacetKey>();
  private readonly staged = new Map<Arrival, StagedRecord>();

  constructor(
    private readonly draft: FacetDraft,
    private readonly stager: Stager,
    private readonly occasion: Occasion,
  ) {}

  async admit(store: Documents, arrivals: Arrival[]): Promise<Commit> {
    await this.draft.load(arrivals.map(({ record }) => record.externalId));
    await this.draft.load(arrivals.flatMap((arrival) => this.partsInPlay(arrival)));
    const erased = await erasedAmong(
      store,
      arrivals.map(({ record }) => this.draft.key(record.externalId)),
    );
    for (const [at, arrival] of arrivals.entries())
      this.outcomes.push(erased[at] ? refuseErased(arrival) : this.admitOne(arrival));
    // A version that is sent again keeps the time that it was first received.
    const kept = await versions.getMany(store, [...this.past.keys()]);
    const documents = [...this.past.values()].filter((_, at) => !kept[at]);
    const commit = this.draft.commit();
    for (const { externalId } of commit.facets ?? []) this.seen.delete(this.draft.key(externalId));
    const seen = this.seen.size > 0 ? { keys: [...this.seen], atMs: this.occasion.nowMs } : undefined;
    return combine(commit, { documents, seen });
  }

  private stage(arrival: Arrival): StagedRecord {
    const staged = this.staged.get(arrival) ?? this.stager.stage(arrival.record);
    this.staged.set(arrival, staged);
    return staged;
  }

  /** Most of a daily file is unchanged, and is not staged. */
  private partsInPlay(arrival: Arrival): string[] {
    const stored = this.draft.get(arrival.record.externalId);
    return [
      ...(stored?.parts ?? []),
      ...(stored?.hash === arrival.hash ? [] : this.stage(arrival).staging.parts),
    ];
  }

  private admitOne(arrival: Arrival): Admitted | Rejection {
    const { index, record } = arrival;
    const { externalId } = record;
    const refuse = (code: ErrorCode, message: string): Rejection => ({ index, code, message, externalId });
    const held = this.draft.get(externalId);
    if (held?.parent && !held.deleted) {
      return refuse(
        "part_conflict",
        `"${externalId}" is a part of the record "${held.parent}". Change that record instead.`,
      );
    }
    const current = held?.parent ? undefined : held;
    if (current && !current.deleted && (record.type ?? current.type) !== current.type) {
      return refuse(
        "type_conflict",
        `"${externalId}" is of type ${current.type} in this source, not ${record.type}. Two tables' ids have probably met: ` +
          "send each table as its own source, or prefix its ids. To change a record's type, delete it first.",
      );
    }
    const sent = this.versionOf(arrival, current);
    const { outcome, version, tie } =
      arrival.amends && current ? amend(current, sent) : judge(current, sent, this.occasion.asOfMs);
    if (outcome === "accepted") {
      const missing = this.occasion.missingTargets.get(index);
      if (missing) return refuse("missing_target", missing);
      const taken = this.draft.takenPart(this.stage(arrival), externalId);
      if (taken)
        return refuse(
          "part_conflict",
          `Its part "${taken}" has the id of another record. Rename the part or that record.`,
        );
      if (current) this.keep(current);
      this.draft.put(externalId, version, this.stage(arrival), this.occasion.nowMs);
    } else if (outcome === "stale") {
      this.keep({ ...version, source: this.occasion.source, externalId, revision: 0 });
    } else if (current) {
      if (version !== current) this.draft.write(externalId, version, current, this.occasion.nowMs);
      for (const id of [externalId, ...current.parts]) this.seen.add(this.draft.key(id));
    }
    const facet = this.draft.get(externalId);
    const unmapped = facet?.shard === UNMAPPED_SHARD && facet.parts.length === 0 ? facet.type : undefined;
    return { index, externalId, outcome, tie, unmapped };
  }

  private versionOf({ raw, record, hash }: Arrival, current: Facet | undefined): RecordVersion {
    const dated = record.timestamp ? timestampMs(record.timestamp) : null;
    return {
      raw,
      type: record.type ?? current?.type ?? "",
      deleted: record.deleted === true,
      timestampMs: dated,
      orderMs: dated,
      sequence: record.sequence ?? null,
      hash,
      receivedMs: this.occasion.nowMs,
      loadId: this.occasion.loadId,
    };
  }

  private keep(version: PastVersion): void {
    const document = versionDocument(version);
    if (!this.past.has(document.key)) this.past.set(document.key, document);
  }
}
