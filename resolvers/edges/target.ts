/** Which entity an edge's hints mean. */
import type { EdgeStatus, Lookup } from "../../core/edge.js";
import { type EntityId, entityNumber } from "../../core/entity.js";

export interface Holder {
  id: EntityId;
  type: string;
}

export interface Binding {
  status: EdgeStatus;
  to: EntityId | null;
  candidates: EntityId[];
}

const MAX_CANDIDATES = 20;

export function bindingTo(ids: EntityId[]): Binding {
  if (ids.length === 1) return { status: "resolved", to: ids[0], candidates: [] };
  const candidates = ids.toSorted((a, b) => entityNumber(a) - entityNumber(b)).slice(0, MAX_CANDIDATES);
  return { status: ids.length === 0 ? "pending" : "ambiguous", to: null, candidates };
}

/**
 * The entity that matches most hints wins. A tie between entity types goes to the type that matches
 * the first hint written; within a type it is ambiguous.
 */
export function bindHints(
  lookups: Lookup[],
  declarer: EntityId,
  holdersOf: (term: string) => Holder[],
): Binding {
  const matches = new Map<EntityId, Holder & { hints: Set<number> }>();
  for (const { hint, term } of lookups) {
    for (const { id, type } of holdersOf(term)) {
      if (id !== declarer)
        matches.set(id, { id, type, hints: (matches.get(id)?.hints ?? new Set<number>()).add(hint) });
    }
  }
  const all = [...matches.values()];
  const most = all.reduce((count, { hints }) => Math.max(count, hints.size), 0);
  let tied = all.filter(({ hints }) => hints.size === most);
  for (const { hint } of lookups) {
    const types = new Set(tied.filter(({ hints }) => hints.has(hint)).map(({ type }) => type));
    if (types.size > 0) tied = tied.filter(({ type }) => types.has(type));
  }
  return bindingTo(tied.map(({ id }) => id));
}
