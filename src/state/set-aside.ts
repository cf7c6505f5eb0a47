/** Facets that made the resolver throw. Each is left out of its shard until it changes. */
import { type FacetRef, facetKey } from "../../core/facet.js";
import type { Store } from "../store/store.js";
import { Collection } from "./collection.js";

export interface SetAside extends FacetRef {
  revision: number;
}

/** By the facet's index term. */
export const setAside = new Collection<SetAside>("setAside");

export async function currentlySetAside(store: Store): Promise<SetAside[]> {
  const listed = (await setAside.all(store)).map(({ body }) => body);
  const facets = listed.length > 0 ? await store.getFacets(listed.map(facetKey)) : [];
  return listed.filter(({ revision }, at) => facets[at]?.revision === revision);
}
