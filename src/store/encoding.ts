/** The stored forms that both back ends share. Whatever is encoded here decodes to an equal value. */
import { ENTITY_ID, type EntityId, entityNumber } from "../../core/entity.js";
import type { Facet } from "../../core/facet.js";
import type { StoredFacet } from "./store.js";

const ESCAPED = "\uFDD0";

/** A name as UTF-8 can hold it. Left alone, names that differ in a lone surrogate would become one. */
export function storable(name: string): string {
  return name.isWellFormed() && !name.startsWith(ESCAPED) ? name : ESCAPED + JSON.stringify(name);
}

export function unstored(text: string): string {
  return text.startsWith(ESCAPED) ? JSON.parse(text.slice(1)) : text;
}

/** 0, which no entity has, for text that is no id. */
export function storedNumber(id: EntityId): number {
  return ENTITY_ID.test(id) ? entityNumber(id) : 0;
}

/** A facet as JSON, without the parts that are stored beside it. */
export function facetBody(facet: Facet): string {
  const {
    raw: _raw,
    revision: _revision,
    lastSeenMs: _seen,
    entities: _held,
    ...body
  } = facet as StoredFacet;
  return JSON.stringify(body);
}

export type FacetColumns = [body: string, raw: string, revision: number, lastSeenMs: number];

export function decodeFacet(
  [body, raw, revision, lastSeenMs]: [...FacetColumns, ...unknown[]],
  memberships: [shard: string, id: EntityId][],
): StoredFacet {
  const facet: StoredFacet = JSON.parse(body);
  facet.raw = unstored(raw);
  facet.revision = revision;
  facet.lastSeenMs = lastSeenMs;
  facet.entities = Object.fromEntries(memberships);
  return facet;
}

/** An entity's version is stored beside its body, since it can rise alone. */
export function withVersion<T extends { version: number }>(body: string, version: number): T {
  const value: T = JSON.parse(body);
  value.version = version;
  return value;
}
