/** Puts whole records in a batch, by the service's own rules for mappings, parts and versions. */
import { facetKey, type RecordVersion } from "../../core/facet.js";
import type { Arrival } from "../ingest/arrival.js";
import { judge } from "../ingest/ordering.js";
import { type SourceRecord, timestampMs } from "../ingest/record.js";
import { Stager } from "../ingest/staging.js";
import type { Batch } from "./batch.js";

export class Records {
  private readonly stagers = new Map<string, Stager>();
  /** Only for the records that have a place in time, or parts: a million plain ones need neither. */
  private readonly versions = new Map<string, RecordVersion>();
  private readonly parts = new Map<string, string[]>();

  constructor(private readonly batch: Batch) {}

  /** Takes a version of a record, unless a later one came before it. */
  land(source: string, { record, raw, hash }: Arrival): void {
    const key = facetKey({ source, externalId: record.externalId });
    const time = record.timestamp ? timestampMs(record.timestamp) : null;
    const { type = "", sequence = null } = record;
    const sent = {
      raw,
      type,
      deleted: record.deleted === true,
      timestampMs: time,
      orderMs: time,
      sequence,
      hash,
    };
    const { outcome, version } = judge(this.versions.get(key), { ...sent, receivedMs: 0, loadId: "" }, null);
    if (outcome !== "accepted") return;
    this.put(source, record, time);
    if (version.orderMs !== null || version.sequence !== null) this.versions.set(key, version);
  }

  /** Makes a record current. Its parts follow it, and those that it no longer has go. */
  put(source: string, record: SourceRecord, time: number | null): void {
    const { batch } = this;
    const ref = { source, externalId: record.externalId };
    const stager = this.stagers.get(source) ?? new Stager(batch.config, source);
    this.stagers.set(source, stager);
    const { staging, parts } = stager.stage(record);
    if (record.deleted) batch.remove(ref);
    else batch.put(ref, staging.entityType, staging.fields, time);
    for (const externalId of this.parts.get(facetKey(ref)) ?? []) batch.remove({ source, externalId });
    for (const part of parts) {
      batch.put(
        { source, externalId: part.record.externalId },
        part.staging.entityType,
        part.staging.fields,
        time,
      );
    }
    if (parts.length > 0) this.parts.set(facetKey(ref), staging.parts);
  }
}
