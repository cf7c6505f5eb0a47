/** The commit that removes all that is left of a record whose tombstone has been resolved. */
import { type FacetKey, type FacetRef, facetKey } from "../../core/facet.js";
import { combine } from "../state/collection.js";
import { setAside } from "../state/set-aside.js";
import { facetTerm } from "../state/terms.js";
import { versions } from "../state/versions.js";
import type { Commit, DocumentRef, Store } from "../store/store.js";
import { eraseFromHistory } from "./history.js";

const MAX_PARTS = 1_000_000;

/** The record, and every part that it has ever had: a part's tombstone carries its parent's term. */
async function familyOf(store: Store, key: FacetKey): Promise<Set<FacetKey>> {
  const family = new Set([key]);
  for (const member of family) {
    for (const part of await store.findFacets([facetTerm(member)], MAX_PARTS)) family.add(part.key);
  }
  return family;
}

export async function tracesOf(store: Store, ref: FacetRef): Promise<Commit> {
  const erased = await familyOf(store, facetKey(ref));
  const deleteDocuments: DocumentRef[] = [];
  for (const term of [...erased].map(facetTerm)) {
    deleteDocuments.push(
      setAside.ref(term),
      ...(await versions.all(store, term)).map(({ key }) => versions.ref(key)),
    );
  }
  return combine({ deleteFacets: [...erased], deleteDocuments }, await eraseFromHistory(store, erased));
}
