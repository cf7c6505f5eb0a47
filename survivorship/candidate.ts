import type { FacetKey } from "../core/facet.js";
import type { Json } from "../core/json.js";

/** One facet's value for a field. */
export interface Candidate {
  facet: FacetKey;
  source: string;
  /** The source's own timestamp; arrival time never counts. */
  timestampMs: number | null;
  /** How many of the entity's fields its facet fills. */
  completeness: number;
  /** Its place among its facet's values for the field. */
  position: number;
  sent: Json;
  /** What the source wrote, where its mapping changed that. */
  original?: Json;
  /** As the golden record would show it; undefined if it cannot be shown. */
  value: Json | undefined;
  /** Equal for spellings of one value; null if it could not be parsed. */
  key: string | null;
  /** From 0 to 1. It is costly to judge and seldom decides, so it is asked for only then. */
  quality(): number;
  problem?: string;
}

/** Negative when the first candidate is the better. */
export type Ranking = (a: Candidate, b: Candidate) => number;

/** Builds a ranking, given all of a field's candidates. */
export type Strategy = (all: Candidate[]) => Ranking;

/** Ranks by a score, highest first. Infinite scores are allowed. */
export function highest(score: (candidate: Candidate) => number): Ranking {
  return (a, b) => score(b) - score(a) || 0;
}
