import type { EdgeDeclaration } from "./edge.js";
import type { FieldValues } from "./value.js";

export interface FacetRef {
  source: string;
  externalId: string;
}

/** A `FacetRef` as one string. Keys sort as (source, externalId) do. */
export type FacetKey = string;

/** Sorts below every character that a source's name may hold. */
const SEPARATOR = "\u001f";

export function facetKey({ source, externalId }: FacetRef): FacetKey {
  return source + SEPARATOR + externalId;
}

export function facetRef(key: FacetKey): FacetRef {
  const at = key.indexOf(SEPARATOR);
  return { source: key.slice(0, at), externalId: key.slice(at + 1) };
}

/** One version of a record, as it landed. */
export interface RecordVersion {
  /** The record's JSON text as it was sent. */
  raw: string;
  type: string;
  deleted: boolean;
  /** The source's last-changed time in epoch milliseconds; null for an undated record. */
  timestampMs: number | null;
  /** The time that orders versions. An undated one inherits it from the version that it replaces. */
  orderMs: number | null;
  sequence: number | null;
  /** Of the content, whatever its key order. */
  hash: string;
  receivedMs: number;
  loadId: string;
}

/** What the configuration makes of a record. */
export interface Staging {
  entityType: string;
  /** The shard that resolves it; null for a tombstone, and for a facet with a `fault`. */
  shard: string | null;
  fields: FieldValues;
  edges: EdgeDeclaration[];
  /** Index terms of its identifiers, by which a strict edge finds it before it is resolved. */
  terms: string[];
  /** The external ids of the facets derived from this one. */
  parts: string[];
  /** For a part or a nested child, the external id of the record that it derives from. */
  parent: string | null;
  /** Why the mapping cannot read the record. It is in quarantine until one of them changes. */
  fault?: string;
}

/** A source's current view of one thing. Earlier versions are documents. */
export interface Facet extends FacetRef, RecordVersion, Staging {
  /** Counts the writes to this facet from 1, for compare-and-set. */
  revision: number;
  /** When the source last sent this version, changed or not. */
  lastSeenMs: number;
}
