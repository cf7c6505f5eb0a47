import type { EntityId } from "../../core/entity.js";
import type { StoredFacet } from "../store/store.js";

/** The entity that holds a facet in its own shard; undefined for a tombstone or one not yet resolved. */
export function entityOf(facet: StoredFacet | undefined): EntityId | undefined {
  return facet?.shard ? facet.entities[facet.shard] : undefined;
}
