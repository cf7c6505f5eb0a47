import { Collection, descending } from "./collection.js";

export interface LoadCounts {
  accepted: number;
  unchanged: number;
  stale: number;
  held: number;
  quarantined: number;
  rejected: number;
  /** Facets that a snapshot tombstoned. */
  removed: number;
}

export interface Load {
  id: string;
  source: string;
  /** The name of the file that it came from, if the sender gave one. */
  file: string | null;
  startedMs: number;
  counts: LoadCounts;
}

export const loads = new Collection<Load>("loads", ({ source, startedMs }) => ({
  sort: descending(startedMs),
  terms: [`source:${source}`],
}));
