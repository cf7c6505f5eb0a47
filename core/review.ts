import type { FacetKey } from "./facet.js";

export const REVIEW_REASONS = ["uncertain", "ambiguous", "collision"] as const;
export type ReviewReason = (typeof REVIEW_REASONS)[number];

/** A question for a steward about two clusters, or more for a collision. */
export interface Review {
  /** A digest of its reason and its anchors (and, for a collision, its field and value). */
  id: string;
  reason: ReviewReason;
  probability: number;
  /** The pairs of facets that its answer is expected to put right, which ranks it. */
  stake: number;
  /** Each cluster by its least facet key, in key order. */
  sides: { anchor: FacetKey; facets: number }[];
  /** For a collision, the identifier that the sides share. */
  field?: string;
}
