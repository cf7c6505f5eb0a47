/** How much a worker takes on at a time. No result depends on these. */
export const BATCHING = {
  /** Facets that a shard resolves together. A larger batch rewrites each entity fewer times. */
  shardFacets: 50_000,
  /** Facets, or reviews, that start one commit. */
  partSize: 1000,
};
