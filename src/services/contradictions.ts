import type { Constraint } from "../../core/decision.js";
import type { FacetKey } from "../../core/facet.js";

/** Each matched facet's group, named by one of its facets. */
function matchGroups(constraints: Constraint[]): (key: FacetKey) => FacetKey {
  const parents = new Map<FacetKey, FacetKey>();
  const rootOf = (key: FacetKey): FacetKey => {
    let root = key;
    for (let parent = parents.get(root); parent !== undefined; parent = parents.get(root)) root = parent;
    if (root !== key) parents.set(key, root);
    return root;
  };
  for (const { verdict, left, right } of constraints) {
    if (verdict !== "match") continue;
    const root = rootOf(left[0]);
    for (const key of [...left, ...right]) if (rootOf(key) !== root) parents.set(rootOf(key), root);
  }
  return rootOf;
}

/** The decisions in force that this one cannot stand with, through any chain of matches. */
export function contradicted(inForce: Constraint[], proposed: Constraint): Constraint[] {
  const groupOf = matchGroups([...inForce, proposed]);
  const bridged = ({ left, right }: Constraint): Set<FacetKey> => {
    const groups = new Set(left.map(groupOf));
    return new Set(right.map(groupOf).filter((group) => groups.has(group)));
  };
  if (proposed.verdict === "match")
    return inForce.filter((other) => other.verdict === "distinct" && bridged(other).size > 0);
  const groups = bridged(proposed);
  return inForce.filter(({ verdict, left }) => verdict === "match" && groups.has(groupOf(left[0])));
}
