/** The maximisation step. Every estimate is pulled toward the built-in one, and little data moves it little. */
import type { Column } from "../profiles/columns.js";
import { levelsOf, SHARED_SERIAL } from "../scoring/comparer.js";
import { type FieldModel, type Parameters, type Relation, unitOf } from "../scoring/model.js";
import type { Tally } from "./expectation.js";

/** The built-in figures count for as much as this many pairs. */
const BUILT_IN_PAIRS = 40;
/** With this many matches found, the prior is halfway from the built-in one to the data's. */
const HALFWAY_MATCHES = 8;
const MAX_PRIOR_BITS = -1;
/** Learning how often relatives share these would let them pass for one person, or one person for them. */
const FIXED_ROLES = ["given", "middle", "generation", "birth", "gender", "title", "location"];

export interface Counts {
  candidates: Tally;
  random: Tally;
  randomPairs: number;
  /** How many pairs the candidates were picked from. */
  allPairs: number;
}

export const sum = (numbers: ArrayLike<number>): number => Array.from(numbers).reduce((a, b) => a + b, 0);

/** A rate from a count. Where none was seen and few were to be expected, it stays at `usual`. */
export function rate(count: number, outOf: number, usual: number): number {
  return outOf < 1 ? usual : Math.min(1, (count + Math.min(1, outOf * usual)) / outOf);
}

function levelsFor(column: Column, at: number, counts: Counts): FieldModel["levels"] {
  const { candidates, random, randomPairs, allPairs } = counts;
  const levels = levelsOf(column);
  const matches = sum(candidates.same[at]);
  const strangers = sum(random.strangers[at]);
  const comparablePairs = (allPairs * strangers) / Math.max(1, randomPairs);
  const estimates = levels.map((level, i) => {
    if (level === SHARED_SERIAL) return [level.name, { m: level.m, u: level.u }];
    const m = (candidates.same[at][i] + BUILT_IN_PAIRS * level.m) / (matches + BUILT_IN_PAIRS);
    // A rare level hardly shows among random pairs, but the candidates put a floor under it.
    const u = Math.max(
      rate(random.strangers[at][i], strangers, level.u),
      comparablePairs < 1 ? 0 : Math.min(1, candidates.strangers[at][i] / comparablePairs),
    );
    const isLast = i === column.ladder.levels.length - 1;
    return [level.name, { m: isLast ? Math.min(m, u) : m, u }];
  });
  return Object.fromEntries(estimates);
}

export function maximise(
  columns: Column[],
  builtIn: Parameters,
  current: Parameters,
  counts: Counts,
): Parameters {
  const { candidates, allPairs } = counts;
  const { matches } = candidates;
  const learned = Math.min(MAX_PRIOR_BITS, Math.log2((matches + 0.01) / allPairs));
  const trust = matches / (matches + HALFWAY_MATCHES);
  const priorBits = trust * learned + (1 - trust) * Math.min(learned, builtIn.priorBits);

  const fixed = columns.filter(({ role }) => FIXED_ROLES.includes(role)).map(unitOf);
  const relations = Object.entries(builtIn.relations).map(([name, usual], at): [string, Relation] => {
    const { pairs, compared, shared } = candidates.relations[at];
    const shares = candidates.weights.units.map(({ name: unit }, i) => {
      const share = (shared[i] + BUILT_IN_PAIRS * usual.shares[unit]) / (compared[i] + BUILT_IN_PAIRS);
      return [unit, fixed.includes(unit) ? usual.shares[unit] : share];
    });
    const usualPairs = BUILT_IN_PAIRS * 2 ** (usual.priorBits - builtIn.priorBits);
    const perMatch = (pairs + usualPairs) / (matches + BUILT_IN_PAIRS);
    return [name, { priorBits: priorBits + Math.log2(perMatch), shares: Object.fromEntries(shares) }];
  });
  const fields = columns.map((column, at): [string, FieldModel] => [
    column.name,
    { ...current.fields[column.name], levels: levelsFor(column, at, counts) },
  ]);
  return {
    ...current,
    priorBits,
    fields: Object.fromEntries(fields),
    relations: Object.fromEntries(relations),
  };
}
