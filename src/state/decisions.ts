/** Stewards' decisions. An undone one stays, as part of the audit trail. */
import type { Constraint, IgnoredValue, Override } from "../../core/decision.js";
import type { FacetKey } from "../../core/facet.js";
import type { Comparison } from "../../resolvers/resolver.js";
import { Collection, descending } from "./collection.js";
import { facetTerm } from "./terms.js";

export type Ruling = Constraint | Override | IgnoredValue;

export interface Signature {
  by: string;
  atMs: number;
}

export interface Decision extends Signature {
  ruling: Ruling;
  /** Rises with each decision, so that the newer override wins whatever the clocks say. */
  number: number;
  note: string | null;
  reviewId: string | null;
  /** What the engine said of the two sides when the steward decided. */
  shown: Comparison | null;
  /** For an override, a digest of its facets' own values then. */
  replaced: string | null;
  undone: Signature | null;
}

export const IN_FORCE = "inForce";

export function facetsOf(ruling: Ruling): FacetKey[] {
  if (ruling.verdict === "ignore") return [];
  return ruling.verdict === "override" ? ruling.facets : [...ruling.left, ...ruling.right];
}

export const decisions = new Collection<Decision>("decisions", ({ ruling, number, undone }) => ({
  sort: descending(number),
  terms: [...(undone ? [] : [IN_FORCE]), ...facetsOf(ruling).map(facetTerm)],
}));
