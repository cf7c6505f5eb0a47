/** The commit that makes some facets' stored edges agree with their declarations and today's entities. */
import { isDeepStrictEqual } from "node:util";
import { digest } from "../../core/digest.js";
import type { Edge, EdgeDeclaration } from "../../core/edge.js";
import type { EntityId } from "../../core/entity.js";
import { type FacetKey, facetKey } from "../../core/facet.js";
import { canonicalJson, type Json } from "../../core/json.js";
import { type Binding, bindHints, bindingTo, type Holder } from "../../resolvers/edges/target.js";
import { namedFacet } from "../ingest/strict-edges.js";
import { collect, tally } from "../state/collection.js";
import { eventEntry } from "../state/events.js";
import { entityOf } from "../state/membership.js";
import { facetTerm } from "../state/terms.js";
import type { Commit, Counters, Graph } from "../store/store.js";

interface Declared {
  facet: FacetKey;
  from: EntityId;
  declaration: EdgeDeclaration;
}

/** The order of hints counts, since it settles ties. */
function edgeId({ facet, declaration: { rel, to, properties } }: Declared): string {
  return digest(canonicalJson([facet, rel, to as Json, Object.keys(to.hint ?? {}), properties]));
}

async function targetFinder(store: Graph, declared: Declared[]): Promise<(edge: Declared) => Binding> {
  const terms = [
    ...new Set(declared.flatMap(({ declaration }) => declaration.lookups.map(({ term }) => term))),
  ];
  const keys = [...new Set(declared.flatMap(({ declaration }) => namedFacet(declaration) ?? []))];
  const holders = new Map<string, Holder[]>(terms.map((term) => [term, []]));
  for (const holder of terms.length > 0 ? await store.findEntities(terms) : [])
    holders.get(holder.term)?.push(holder);
  const named = new Map(
    (keys.length > 0 ? await store.getFacets(keys) : []).map((facet, at) => [keys[at], facet]),
  );
  return ({ from, declaration }) => {
    const key = namedFacet(declaration);
    if (!key) return bindHints(declaration.lookups, from, (term) => holders.get(term) ?? []);
    const facet = named.get(key);
    const id = entityOf(facet);
    return bindingTo(id && (declaration.to.type ?? facet?.entityType) === facet?.entityType ? [id] : []);
  };
}

function countEdge(counters: Counters, { status }: Edge, amount: number): void {
  tally(counters, `edges:${status}`, amount);
}

export async function edgeDifference(store: Graph, keys: FacetKey[]): Promise<Commit> {
  const stored = new Map(
    (await collect((paging) => store.listEdges({ ...paging, facets: keys }))).map((edge) => [edge.id, edge]),
  );
  const declared = (await store.getFacets(keys)).flatMap((facet) => {
    const from = entityOf(facet);
    return facet && from
      ? facet.edges.map((declaration) => ({ facet: facetKey(facet), from, declaration }))
      : [];
  });
  const findTarget = await targetFinder(store, declared);
  const atMs = Date.now();
  const counters: Counters = {};
  const edges: Edge[] = [];
  const changed = new Set<EntityId>();
  for (const [id, edge] of new Map(declared.map((edge) => [edgeId(edge), edge]))) {
    const { facet, from, declaration } = edge;
    const before = stored.get(id);
    stored.delete(id);
    const binding = findTarget(edge);
    const named = namedFacet(declaration);
    const terms = named
      ? [facetTerm(named)]
      : [...new Set(declaration.lookups.map(({ term }) => term))].sort();
    const moved = before?.from !== from || before.to !== binding.to || before.status !== binding.status;
    if (
      !moved &&
      isDeepStrictEqual([before.candidates, before.terms.toSorted()], [binding.candidates, terms])
    )
      continue;
    const sinceMs = before?.status === binding.status ? before.sinceMs : atMs;
    const after = {
      id,
      facet,
      rel: declaration.rel,
      target: declaration.to,
      properties: declaration.properties,
      from,
      ...binding,
      terms,
      sinceMs,
    };
    edges.push(after);
    countEdge(counters, after, 1);
    if (before) countEdge(counters, before, -1);
    if (moved) changed.add(from).add(before?.from ?? from);
  }
  for (const edge of stored.values()) {
    countEdge(counters, edge, -1);
    changed.add(edge.from);
  }
  const bumpEntities = (changed.size > 0 ? await store.getEntities([...changed]) : []).flatMap((entity) =>
    entity ? [{ id: entity.id, version: entity.version }] : [],
  );
  const appends = bumpEntities.map(({ id, version }) =>
    eventEntry({ kind: "updated", entityId: id, version: version + 1, atMs, successors: [], edges: true }),
  );
  return { edges, deleteEdges: [...stored.keys()], bumpEntities, appends, counters };
}
