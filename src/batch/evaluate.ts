/** Scores found entities against true ones, over the records that the truth labels. */
import { Problem } from "../../core/errors.js";
import { type FacetKey, type FacetRef, facetKey, facetRef } from "../../core/facet.js";
import { compareText } from "../../core/order.js";
import type { Member } from "./batch.js";

export interface Scores {
  precision: number;
  recall: number;
  f1: number;
}

/** An entity on one side that is several on the other. */
export interface Mistake {
  entity: string;
  wrongPairs: number;
  /** Largest first, each with a few of its records. */
  parts: { entity: string; size: number; examples: FacetRef[] }[];
}

export interface Evaluation {
  records: number;
  /** Records that were resolved but that the truth does not label, and so count for nothing. */
  unlabelled: number;
  trueEntities: number;
  foundEntities: number;
  pairwise: Scores;
  bCubed: Scores;
  falseMerges: Mistake[];
  misses: Mistake[];
}

const EXAMPLES_PER_PART = 3;
const PARTS_PER_MISTAKE = 5;

/** The records of each entity on one side, split by their entity on the other. */
type Crossing = Map<string, Map<string, FacetKey[]>>;

const pairsAmong = (count: number): number => (count * (count - 1)) / 2;

function entitiesByKey(members: Iterable<Member>, side: string): Map<FacetKey, string> {
  const entities = new Map<FacetKey, string>();
  for (const member of members) {
    if (entities.size === entities.set(facetKey(member), member.entity).size) {
      throw new Problem("invalid_request", `The ${side} lists ${member.source}/${member.externalId} twice.`);
    }
  }
  return entities;
}

function cross(keys: FacetKey[], outer: Map<FacetKey, string>, inner: Map<FacetKey, string>): Crossing {
  const crossing: Crossing = new Map();
  for (const key of keys) {
    const [entity, other] = [outer.get(key) as string, inner.get(key) as string];
    const parts = crossing.get(entity) ?? new Map<string, FacetKey[]>();
    crossing.set(entity, parts);
    if (parts.get(other)?.push(key) === undefined) parts.set(other, [key]);
  }
  return crossing;
}

/** How pure one side's entities are: precision for the found ones, and recall for the true ones. */
function purity(
  crossing: Crossing,
  worst: number,
): { pairwise: number; bCubed: number; mistakes: Mistake[] } {
  let [records, pairs, rightPairs, shares] = [0, 0, 0, 0];
  const wrong: { entity: string; wrongPairs: number }[] = [];
  for (const [entity, parts] of crossing) {
    const sizes = [...parts.values()].map((keys) => keys.length);
    const size = sizes.reduce((sum, each) => sum + each, 0);
    const right = sizes.reduce((sum, each) => sum + pairsAmong(each), 0);
    records += size;
    pairs += pairsAmong(size);
    rightPairs += right;
    shares += (2 * right + size) / size;
    if (parts.size > 1) wrong.push({ entity, wrongPairs: pairsAmong(size) - right });
  }
  wrong.sort((a, b) => b.wrongPairs - a.wrongPairs || compareText(a.entity, b.entity));
  const mistakes = wrong.slice(0, worst).map((mistake) => {
    const parts = [...(crossing.get(mistake.entity) ?? [])]
      .sort((a, b) => b[1].length - a[1].length)
      .slice(0, PARTS_PER_MISTAKE)
      .map(([entity, keys]) => ({
        entity,
        size: keys.length,
        examples: keys.slice(0, EXAMPLES_PER_PART).map(facetRef),
      }));
    return { ...mistake, parts };
  });
  return { pairwise: pairs === 0 ? 1 : rightPairs / pairs, bCubed: shares / records, mistakes };
}

function scores(precision: number, recall: number): Scores {
  return {
    precision,
    recall,
    f1: precision + recall === 0 ? 0 : (2 * precision * recall) / (precision + recall),
  };
}

/** `worst` is how many false merges and misses to list. */
export function evaluate(truth: Iterable<Member>, found: Iterable<Member>, worst = 5): Evaluation {
  const [trueOf, foundOf] = [entitiesByKey(truth, "truth"), entitiesByKey(found, "result")];
  const keys = [...trueOf.keys()];
  if (keys.length === 0) throw new Problem("invalid_request", "The truth labels no records.");
  const absent = keys.filter((key) => !foundOf.has(key));
  if (absent.length > 0) {
    const { source, externalId } = facetRef(absent[0]);
    const fault = `The result lacks ${absent.length} of the truth's records, such as ${source}/${externalId}.`;
    throw new Problem("invalid_request", fault);
  }
  const [byFound, byTruth] = [cross(keys, foundOf, trueOf), cross(keys, trueOf, foundOf)];
  const [precision, recall] = [purity(byFound, worst), purity(byTruth, worst)];
  return {
    records: keys.length,
    unlabelled: foundOf.size - keys.length,
    trueEntities: byTruth.size,
    foundEntities: byFound.size,
    pairwise: scores(precision.pairwise, recall.pairwise),
    bCubed: scores(precision.bCubed, recall.bCubed),
    falseMerges: precision.mistakes,
    misses: recall.mistakes,
  };
}
