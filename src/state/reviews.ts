import type { EntityId } from "../../core/entity.js";
import type { Review } from "../../core/review.js";
import { Collection, descending } from "./collection.js";
import { facetTerm } from "./terms.js";

export interface StoredReview extends Review {
  shard: string;
}

/** The pairs of facets that a decision is expected to put right. */
function stake({ sides, probability }: Review): number {
  const facets = sides.reduce((sum, side) => sum + side.facets, 0);
  const pairs = sides.reduce((sum, side) => sum + side.facets * (facets - side.facets), 0) / 2;
  return pairs * probability;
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
