/** The commit that removes all that is left of records whose tombstones have been resolved. */

import type { FacetKey } from "../../core/facet.js";
import { combine } from "../state/collection.js";
import { readConfig } from "../state/configs.js";
import { setAside } from "../state/set-aside.js";
import { facetTerm } from "../state/terms.js";
import { type PastVersion, versions } from "../state/versions.js";
import type { Commit, Document, Store } from "../store/store.js";
import { eraseFromDecisions } from "./decisions.js";
import { eraseFromHistory } from "./history.js";
import { eraseFromModels } from "./models.js";
import { orphanedTexts, valuesIn } from "./values.js";

const MAX_PARTS = 1_000_000;

/** The records, and every part that they have ever had: a part's tombstone carries its parent's term. */
async function familiesOf(store: Store, keys: FacetKey[]): Promise<Set<FacetKey>> {
  const family = new Set(keys);
  for (const member of family) {
    for (const part of await store.findFacets([facetTerm(member)], MAX_PARTS)) family.add(part.key);
  }
  return family;
}

export async function tracesOf(store: Store, keys: FacetKey[]): Promise<Commit> {
  const erased = await familiesOf(store, keys);
  const terms = [...erased].map(facetTerm);
  const past: Document<PastVersion>[] = [];
  for (const term of terms) past.push(...(await versions.all(store, term)));
  const values = await valuesIn(
    (await readConfig(store)).config,
    past.map(({ body }) => body),
  );
  const orphaned = await orphanedTexts(store, values);
  return combine(
    {
      deleteFacets: [...erased],
      deleteDocuments: [
        ...past.map(({ key }) => versions.ref(key)),
        ...terms.map((term) => setAside.ref(term)),
      ],
    },
    await eraseFromHistory(store, erased),
    await eraseFromDecisions(store, erased, (text) => orphaned.has(text)),
    await eraseFromModels(store, values),
  );
}
