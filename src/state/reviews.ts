import type { EntityId } from "../../core/entity.js";
import type { Review } from "../../core/review.js";
import { Collection, descending } from "./collection.js";
import { facetTerm } from "./terms.js";

export interface StoredReview extends Review {
  shard: string;
}

/** Two sides that are both well attested and still apart are one less often than their score says. */
const SMALL_SIDE_COUNTED = 2;
/** A collision scores next to nothing, and should still rank by its size. */
const LEAST_PROBABILITY = 0.01;

/** The pairs of facets that a decision is expected to put right. */
function stake({ sides, probability }: Review): number {
  const [largest, ...others] = sides.map(({ facets }) => facets).sort((a, b) => b - a);
  const rest = others.reduce((sum, facets) => sum + Math.min(facets, SMALL_SIDE_COUNTED), 0);
  return largest * rest * Math.max(probability, LEAST_PROBABILITY);
}

/** The reviews that one steward has been handed. Entities are claimed too: deciding on one changes its other reviews. */
export interface Claim {
  holder: string;
  name: string;
  untilMs: number;
  reviews: string[];
  entities: EntityId[];
}

/** One document with every live claim, so that handing out is one compare-and-set. */
export const claims = new Collection<Claim[]>("claims");
export const LIVE = "live";

export const reviews = new Collection<StoredReview>("reviews", (review) => ({
  sort: descending(Math.min(stake(review), 1e9) * 1e6),
  terms: [
    `shard:${review.shard}`,
    `reason:${review.reason}`,
    ...review.sides.map(({ anchor }) => facetTerm(anchor)),
  ],
}));
