/** One source's facets as a commit will leave them, with the log entries that announce the changes. */
import { type Facet, type FacetKey, facetKey, type RecordVersion, type Staging } from "../../core/facet.js";
import { stringifyJson } from "../../core/json.js";
import { combine, tally } from "../state/collection.js";
import { announce } from "../state/lanes.js";
import type { Commit, Counters, Graph } from "../store/store.js";
import { contentHash, type SourceRecord } from "./record.js";
import { type StagedRecord, tombstoneStaging } from "./staging.js";

function count(counters: Counters, facet: Facet | undefined, amount: number): void {
  if (!facet || facet.deleted) return;
  tally(counters, `facets:source:${facet.source}`, amount);
  tally(counters, `facets:shard:${facet.shard}`, amount);
}

export class FacetDraft {
  private readonly stored = new Map<string, Facet | undefined>();
  private readonly written = new Map<string, Facet>();

  constructor(
    private readonly store: Graph,
    private readonly source: string,
  ) {}

  /** Every facet that is to be read or written must be loaded first. */
  async load(externalIds: string[]): Promise<void> {
    const missing = [...new Set(externalIds)].filter((externalId) => !this.stored.has(externalId));
    if (missing.length === 0) return;
    const facets = await this.store.getFacets(missing.map((externalId) => this.key(externalId)));
    for (const [at, externalId] of missing.entries()) this.stored.set(externalId, facets[at]);
  }

  get(externalId: string): Facet | undefined {
    return this.written.get(externalId) ?? this.stored.get(externalId);
  }

  key(externalId: string): FacetKey {
    return facetKey({ source: this.source, externalId });
  }

  /** The id of a part that a record of its own already has. */
  takenPart({ staging }: StagedRecord, externalId: string): string | undefined {
    return staging.parts.find((partId) => {
      const holder = this.get(partId);
      return holder && !holder.deleted && holder.parent !== externalId;
    });
  }

  /** Makes a version current. Its parts follow it, and those that it no longer has go. */
  put(
    externalId: string,
    version: RecordVersion,
    { staging, parts }: StagedRecord,
    lastSeenMs: number,
  ): void {
    const putPart = (record: SourceRecord, type: string, partStaging: Staging): void => {
      const content = {
        raw: stringifyJson(record),
        type,
        deleted: record.deleted === true,
        hash: contentHash(record),
      };
      this.write(record.externalId, { ...version, ...content }, partStaging, lastSeenMs);
    };
    for (const partId of this.get(externalId)?.parts ?? []) {
      const type = this.get(partId)?.type ?? "";
      if (!staging.parts.includes(partId))
        putPart({ externalId: partId, deleted: true }, type, tombstoneStaging(type, externalId));
    }
    for (const part of parts) putPart(part.record, part.record.type, part.staging);
    this.write(externalId, version, staging, lastSeenMs);
  }

  write(externalId: string, version: RecordVersion, staging: Staging, lastSeenMs: number): void {
    const { raw, type, deleted, timestampMs, orderMs, sequence, hash, receivedMs, loadId } = version;
    const { entityType, shard, fields, edges, terms, parts, parent } = staging;
    const revision = (this.stored.get(externalId)?.revision ?? 0) + 1;
    // biome-ignore format: one line for each of the three things that a facet is made of
    this.written.set(externalId, {
      source: this.source, externalId, revision, lastSeenMs,
      raw, type, deleted, timestampMs, orderMs, sequence, hash, receivedMs, loadId,
      entityType, shard, fields, edges, terms, parts, parent,
    });
  }

  commit(): Commit {
    const counters: Counters = {};
    const keysByShard = new Map<string, FacetKey[]>();
    for (const [externalId, facet] of this.written) {
      const before = this.stored.get(externalId);
      count(counters, before, -1);
      count(counters, facet, 1);
      for (const shard of new Set([before?.shard, facet.shard])) {
        if (!shard) continue;
        if (!keysByShard.has(shard)) keysByShard.set(shard, []);
        keysByShard.get(shard)?.push(facetKey(facet));
      }
    }
    const entries = [...keysByShard].map(([shard, keys]) => announce(shard, { kind: "facets", keys }));
    return combine({ facets: [...this.written.values()], counters }, ...entries);
  }
}
