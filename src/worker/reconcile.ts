/** Brings the store into line with a shard's clusters and reviews, in parts made of whole merges and splits. */

import type { EntityId } from "../../core/entity.js";
import { type FacetKey, facetKey } from "../../core/facet.js";
import type { Resolution } from "../../resolvers/resolver.js";
import { chunks, combine, pages } from "../state/collection.js";
import { reviews } from "../state/reviews.js";
import type { Commit, Store } from "../store/store.js";
import { BATCHING } from "./batching.js";
import { Difference } from "./difference.js";
import { gather, type ShardView } from "./gather.js";
import { type ReviewChange, reviewDifference } from "./review-sync.js";
import type { ShardState } from "./shard-state.js";

/** Where the parts go: to the store, or to a report of what would change. */
export interface Destination {
  store: Store;
  /** The plan may be called again, if another writer came between. */
  commit(plan: () => Promise<Commit>): Promise<void>;
  newIds(count: number): Promise<EntityId[]>;
}

export class Reconciliation {
  private readonly done = new Set<FacetKey>();
  private readonly listed: ShardView["listed"] = new Map();

  constructor(
    private readonly destination: Destination,
    private readonly state: ShardState,
    private readonly known: ShardView["known"] = new Map(),
  ) {}

  /** `closing` commits with the last part, so that a small batch is one commit. */
  async changes({ touched, reviews: raised, retractedReviews }: Resolution, closing: Commit): Promise<void> {
    const changes = [
      ...new Map<string, ReviewChange[1]>([
        ...retractedReviews.map((id): ReviewChange => [id, null]),
        ...raised.map((review): ReviewChange => [review.id, review]),
      ]),
    ];
    const lastReviews = changes.splice(-BATCHING.partSize);
    let seeds: FacetKey[] = [];
    for (const key of touched) {
      if (this.done.has(key) || seeds.push(key) < BATCHING.partSize) continue;
      await this.part(seeds, []);
      seeds = [];
    }
    for (const chunk of chunks(changes, BATCHING.partSize)) await this.part(seeds.splice(0), chunk);
    await this.part(seeds, lastReviews, closing);
  }

  /** For a resolution from scratch: whatever is stored and not part of it goes. */
  async everything(resolution: Resolution, closing: Commit): Promise<void> {
    const { store } = this.destination;
    const { shard } = this.state;
    const held = new Set(resolution.touched);
    for await (const entities of pages((paging) => store.listEntities({ ...paging, shard }))) {
      for (const { id, facets } of entities) {
        const first = facetKey(facets[0]);
        held.add(first);
        this.listed.set(first, [...(this.listed.get(first) ?? []), id]);
      }
    }
    const stored = await reviews.all(store, `shard:${shard}`);
    await this.changes(
      { touched: held, reviews: resolution.reviews, retractedReviews: stored.map(({ body }) => body.id) },
      closing,
    );
  }

  private async part(seeds: FacetKey[], reviewChanges: ReviewChange[], closing: Commit = {}): Promise<void> {
    const { destination, state, known, listed } = this;
    const { store } = destination;
    const view: ShardView = {
      store,
      shard: state.shard,
      known,
      listed,
      clusterOf: (key, facet) => state.clusterOf(key, facet),
    };
    await destination.commit(async () => {
      const part = await gather(view, seeds);
      for (const key of part.facets.keys()) this.done.add(key);
      const entities = await new Difference(state, part).commit((count) => destination.newIds(count));
      return combine(entities, await reviewDifference(store, state.shard, reviewChanges), closing);
    });
  }
}
