/** A model as integer scores, and the sum that turns the columns' scores into log odds of a match. */
import type { Column } from "../profiles/columns.js";
import { addRatios, BIT, NONE, scoreOf } from "./bits.js";
import { levelsOf } from "./comparer.js";
import { type FieldModel, type Parameters, unitOf } from "./model.js";

/** Beside the strongest of street, town and postcode, the others count for this much. */
const CORRELATED_SHARE = 0.3;
/** A field that differs outright for one entity more often than this cannot contradict a match. */
const MAX_RELIABLE_DIFFERENCE = 0.06;

export class ColumnWeights {
  /** Whether a plain difference here is rare enough to stand against a good score. */
  readonly isReliable: boolean;
  private readonly scores: Int32Array;
  /** 1 for the levels on which a rare value counts for more. */
  private readonly takesRarity: Uint8Array;
  private readonly usualRarity: number;

  constructor(column: Column, field: FieldModel) {
    const levels = levelsOf(column).map((level) => ({ ...level, ...field.levels[level.name] }));
    this.scores = Int32Array.from(levels, ({ m, u }) => scoreOf(m / u));
    this.takesRarity = Uint8Array.from(levels, ({ fit }) => Number(fit === "equal" || fit === "close"));
    this.usualRarity = -scoreOf(levels[0].u);
    const differing = levels.reduce((sum, { fit, m }) => sum + (fit === "different" ? m : 0), 0);
    this.isReliable = differing <= MAX_RELIABLE_DIFFERENCE;
  }

  needsRarity(level: number): boolean {
    return this.takesRarity[level] === 1;
  }

  /** `rarity` is that of the commoner of the two values. */
  score(level: number, rarity: number): number {
    if (this.takesRarity[level] === 0) return this.scores[level];
    const adjusted = this.scores[level] + rarity - this.usualRarity;
    // A near miss never beats the value itself.
    return level === 0 ? adjusted : Math.min(adjusted, this.scores[0] + rarity - this.usualRarity);
  }
}

export interface RelationWeights {
  name: string;
  prior: number;
  /** By unit, the scores of the chances that it is shared and that it is not. */
  shared: Int32Array;
  unshared: Int32Array;
}

export class Weights {
  readonly prior: number;
  readonly columns: ColumnWeights[];
  /** The independent pieces of evidence, each with its columns. */
  readonly units: { name: string; columns: number[] }[];
  readonly relations: RelationWeights[];
  // What the last `total` found, for explanations and training.
  readonly unitScores: Int32Array;
  readonly relationScores: Int32Array;
  evidence = 0;

  constructor(columns: Column[], parameters: Parameters) {
    this.prior = Math.round(parameters.priorBits * BIT);
    this.columns = columns.map((column) => new ColumnWeights(column, parameters.fields[column.name]));
    this.units = [...new Set(columns.map(unitOf))].map((name) => ({
      name,
      columns: [...columns.keys()].filter((at) => unitOf(columns[at]) === name),
    }));
    const floored = (chance: number): number => scoreOf(Math.max(chance, 2 ** -60));
    this.relations = Object.entries(parameters.relations).map(([name, { priorBits, shares }]) => ({
      name,
      prior: Math.round(priorBits * BIT),
      shared: Int32Array.from(this.units, (unit) => floored(shares[unit.name])),
      unshared: Int32Array.from(this.units, (unit) => floored(1 - shares[unit.name])),
    }));
    this.unitScores = new Int32Array(this.units.length);
    this.relationScores = new Int32Array(this.relations.length);
  }

  /** The odds of one entity, against strangers and every relation together. */
  total(columnScores: Int32Array): number {
    const { units, unitScores, relations } = this;
    let evidence = 0;
    for (let unit = 0; unit < units.length; unit++) {
      const { columns } = units[unit];
      const score = columns.length === 1 ? columnScores[columns[0]] : countOnce(columns, columnScores);
      unitScores[unit] = score;
      if (score !== NONE) evidence += score;
    }
    this.evidence = evidence;
    let others = 0;
    for (let at = 0; at < relations.length; at++) {
      const { prior, shared, unshared } = relations[at];
      let score = prior;
      for (let unit = 0; unit < units.length; unit++) {
        if (unitScores[unit] !== NONE) score += addRatios(shared[unit] + unitScores[unit], unshared[unit]);
      }
      this.relationScores[at] = score;
      others = addRatios(others, score);
    }
    return this.prior + evidence - others;
  }
}

/** The strongest agreement and the strongest difference in full, and the rest in part. */
function countOnce(columns: number[], scores: Int32Array): number {
  let best = 0;
  let worst = 0;
  let sum = 0;
  let any = false;
  for (const column of columns) {
    const score = scores[column];
    if (score === NONE) continue;
    any = true;
    sum += score;
    if (score > best) best = score;
    if (score < worst) worst = score;
  }
  return any ? best + worst + Math.round(CORRELATED_SHARE * (sum - best - worst)) : NONE;
}
