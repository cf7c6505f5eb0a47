/** What a shard holds in memory. It is built from the store alone, so losing it loses nothing. */
import { type FacetKey, facetKey } from "../../core/facet.js";
import { own } from "../../core/json.js";
import { createResolver } from "../../resolvers/engine.js";
import type { Cluster, Model, Resolution, Resolver } from "../../resolvers/resolver.js";
import { type Config, type EntityConfig, matchingConfig } from "../config/schema.js";
import { pages } from "../state/collection.js";
import { type Decision, facetsOf } from "../state/decisions.js";
import { typeOfShard, UNMAPPED_SHARD } from "../state/lanes.js";
import { Rulings } from "../state/rulings.js";
import type { Store, StoredFacet } from "../store/store.js";
import type { ShardRules } from "./difference.js";

const NOTHING: Resolution = { touched: [], reviews: [], retractedReviews: [] };

export class ShardState implements ShardRules {
  readonly config: EntityConfig | undefined;
  /** Undefined for unmapped records, which are never matched, and for a type that is no longer configured. */
  readonly resolver: Resolver | undefined;
  private readonly entityType: string;

  private constructor(
    readonly shard: string,
    private readonly rulings: Rulings,
    config: Config,
    model: Model | undefined,
  ) {
    this.entityType = typeOfShard(shard) ?? "";
    this.config = own(config.entities, this.entityType);
    this.resolver = this.config && createResolver(matchingConfig(config, this.entityType), model);
  }

  /** `touched` is every facet of the shard. */
  static async load(
    store: Store,
    shard: string,
    config: Config,
    model: Model | undefined,
    pause: () => Promise<void>,
  ): Promise<{ state: ShardState; resolution: Resolution }> {
    const state = new ShardState(shard, await Rulings.load(store), config, model);
    const touched: FacetKey[] = [];
    for await (const facets of pages((paging) => store.listFacets({ ...paging, shard }))) {
      for (const facet of facets) {
        const key = facetKey(facet);
        touched.push(key);
        state.resolver?.put(key, facet.fields);
      }
      await pause();
    }
    state.resolver?.rule(state.rulings.forEngine(state.entityType));
    return { state, resolution: { ...(state.resolver?.resolve() ?? NOTHING), touched } };
  }

  /** `touched` takes in every facet that changed, since its golden record may change where its cluster does not. */
  apply(facets: Map<FacetKey, StoredFacet | undefined>, decided: Decision[]): Resolution {
    const { resolver, rulings } = this;
    for (const [key, facet] of facets) {
      if (facet?.shard === this.shard) resolver?.put(key, facet.fields);
      else resolver?.remove(key);
    }
    for (const decision of decided) rulings.update(decision);
    if (decided.length > 0) resolver?.rule(rulings.forEngine(this.entityType));
    const resolution = resolver?.resolve() ?? NOTHING;
    return {
      ...resolution,
      touched: new Set([
        ...facets.keys(),
        ...decided.flatMap(({ ruling }) => facetsOf(ruling)),
        ...resolution.touched,
      ]),
    };
  }

  clusterOf(key: FacetKey, facet: StoredFacet | undefined): Cluster | undefined {
    if (this.shard !== UNMAPPED_SHARD) return this.resolver?.clusterOf(key);
    return facet?.shard === UNMAPPED_SHARD ? { members: [key], links: [] } : undefined;
  }

  overridesOn(keys: FacetKey[]): ReturnType<Rulings["overridesOn"]> {
    return this.rulings.overridesOn(keys);
  }
}
