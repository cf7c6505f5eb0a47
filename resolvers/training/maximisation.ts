/** The maximisation step. Every estimate is pulled toward the built-in one, and little data moves it little. */
import { type Column, isStreet } from "../profiles/columns.js";
import { levelsOf, SHARED_SERIAL } from "../scoring/comparer.js";
import { type FieldModel, type Parameters, type Relation, unitOf } from "../scoring/model.js";
import type { RelationTally, Tally } from "./expectation.js";

/** The built-in figures count for as much as this many pairs. */
const BUILT_IN_PAIRS = 40;
/** With this many matches found, the prior is halfway from the built-in one to the data's. */
const HALFWAY_MATCHES = 60;
/** With this many, half of the margin against contradictions has given way to learned weights. */
const HALFWAY_CONTRADICTION_MATCHES = 1000;
/** So few matches among the random pairs could be luck. */
const CHANCE_RANDOM_MATCHES = 10;
const MAX_PRIOR_BITS = -1;
const MAX_SIZE_BITS = 1;
/** Learning how often relatives share these would let them pass for one entity, or one entity for them. */
const FIXED_ROLES = ["middle", "generation", "gender", "title", "location"];
/** Twins and juniors are rare everywhere, so their shares move slowly and not far upward. */
const RARELY_SHARED_ROLES = ["given", "birth"];
const RARELY_SHARED_PAIRS = 200;
const MAX_RARE_SHARE_GROWTH = 2;
/** Nothing in the data tells a firm that moved from two branches, so moves stay below the built-in rate. */
const MAX_MOVE_RATE = 0.6;

export interface Counts {
  candidates: Tally;
  random: Tally;
  randomPairs: number;
  population: number;
  /** How many pairs the candidates were picked from. */
  allPairs: number;
  isFirstRound: boolean;
}

export const sum = (numbers: ArrayLike<number>): number => Array.from(numbers).reduce((a, b) => a + b, 0);

/** A rate from a count. Where none was seen and few were to be expected, it stays at `usual`. */
export function rate(count: number, outOf: number, usual: number): number {
  return outOf < 1 ? usual : Math.min(1, (count + Math.min(1, outOf * usual)) / outOf);
}

const shrunk = (count: number, outOf: number, usual: number, pairs = BUILT_IN_PAIRS): number =>
  (count + pairs * usual) / (outOf + pairs);

function levelsFor(column: Column, at: number, counts: Counts, isSite: boolean): FieldModel["levels"] {
  const { candidates, random, randomPairs, allPairs, isFirstRound } = counts;
  const matches = sum(candidates.same[at]);
  const strangers = sum(random.strangers[at]);
  const comparablePairs = (allPairs * strangers) / Math.max(1, randomPairs);
  const estimates = levelsOf(column).map((level, i) => {
    if (level === SHARED_SERIAL) return [level.name, { m: level.m, u: level.u }];
    let m = shrunk(candidates.same[at][i], matches, level.m);
    // Like names anchor the first round, while the other fields' weights are still guesses.
    if (isFirstRound && column.role === "title") return [level.name, { m, u: level.u }];
    // A rare level hardly shows among random pairs, but the candidates put a floor under it.
    const floor = comparablePairs < 1 ? 0 : Math.min(1, candidates.strangers[at][i] / comparablePairs);
    const u = Math.max(rate(random.strangers[at][i], strangers, level.u), floor);
    const isElsewhere = level.fit !== "equal" && level.fit !== "close";
    if (isSite && isElsewhere) m = Math.min(m, MAX_MOVE_RATE * level.m);
    if (i === column.ladder.levels.length - 1) m = Math.min(m, u);
    return [level.name, { m, u }];
  });
  return Object.fromEntries(estimates);
}

function sharesFor(
  columns: Column[],
  units: string[],
  usual: Relation,
  tally: RelationTally,
): Relation["shares"] {
  const shares = units.map((unit, at) => {
    const role = columns.find((column) => unitOf(column) === unit)?.role ?? "";
    const [count, outOf, share] = [tally.shared[at], tally.compared[at], usual.shares[unit]];
    if (share === 0 || FIXED_ROLES.includes(role)) return [unit, share];
    if (!RARELY_SHARED_ROLES.includes(role)) return [unit, shrunk(count, outOf, share)];
    return [unit, Math.min(MAX_RARE_SHARE_GROWTH * share, shrunk(count, outOf, share, RARELY_SHARED_PAIRS))];
  });
  return Object.fromEntries(shares);
}

export function maximise(
  columns: Column[],
  builtIn: Parameters,
  current: Parameters,
  counts: Counts,
): Parameters {
  const { candidates, random, allPairs, randomPairs, population } = counts;
  const { matches } = candidates;
  // Blocking skips most pairs of a very large entity, but then the random pairs show them.
  const matchRate = Math.max(
    (matches + 0.01) / allPairs,
    (random.matches - CHANCE_RANDOM_MATCHES) / Math.max(1, randomPairs),
  );
  const learnedBits = Math.min(MAX_PRIOR_BITS, Math.log2(matchRate));
  const trust = matches / (matches + HALFWAY_MATCHES);
  const priorBits = trust * learnedBits + (1 - trust) * Math.min(learnedBits, builtIn.priorBits);

  const units = candidates.weights.units.map(({ name }) => name);
  const relations = Object.entries(builtIn.relations).map(([name, usual], at): [string, Relation] => {
    const tally = candidates.relations[at];
    const perMatch = shrunk(tally.pairs, matches, 2 ** (usual.priorBits - builtIn.priorBits));
    return [
      name,
      { priorBits: priorBits + Math.log2(perMatch), shares: sharesFor(columns, units, usual, tally) },
    ];
  });
  const isSite = (column: Column): boolean =>
    "chain" in builtIn.relations && (columns.some(isStreet) ? isStreet(column) : column.role === "location");
  const fields = columns.map((column, at): [string, FieldModel] => [
    column.name,
    { ...current.fields[column.name], levels: levelsFor(column, at, counts, isSite(column)) },
  ]);
  return {
    ...current,
    priorBits,
    contradictionBits: shrunk(0, matches, builtIn.contradictionBits, HALFWAY_CONTRADICTION_MATCHES),
    usualSize: 1 + matchRate * population,
    sizeBits: Math.min(MAX_SIZE_BITS, builtIn.sizeBits),
    fields: Object.fromEntries(fields),
    relations: Object.fromEntries(relations),
  };
}
