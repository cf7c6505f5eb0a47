/** The stored forms that both back ends share. Whatever is encoded here decodes to an equal value. */
import { ENTITY_ID, type Entity, type EntityId, entityNumber } from "../../core/entity.js";
import type { Facet } from "../../core/facet.js";
import type { StoredFacet } from "./store.js";

const ESCAPE = "\uFDD1";
const UNSTORABLE = /[\p{Cs}\uFDD1]/gu;
const ESCAPED = /\uFDD1(\w{4})/g;

/** Text as UTF-8 can hold it. Left alone, keys that differ in a lone surrogate would become one. */
export function storable(text: string): string {
  if (text.isWellFormed() && !text.includes(ESCAPE)) return text;
  return text.replace(UNSTORABLE, (unit) => ESCAPE + unit.charCodeAt(0).toString(16));
}

export function unstored(text: string): string {
  return text.replace(ESCAPED, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16)));
}

/** 0, which no entity has, for text that is no id. */
export function storedNumber(id: EntityId): number {
  return ENTITY_ID.test(id) ? entityNumber(id) : 0;
}

/** A facet as JSON, without the parts that are stored beside it. */
export function facetBody(facet: Facet): string {
  const beside = { raw: undefined, revision: undefined, lastSeenMs: undefined, entities: undefined };
  return JSON.stringify({ ...facet, ...beside });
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
export function decodeEntity(body: string, version: number): Entity {
  const entity: Entity = JSON.parse(body);
  entity.version = version;
  return entity;
}
