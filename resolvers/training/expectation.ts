/** The expectation step: how much of each pair belongs to each class, added up by level. */
import type { Column } from "../profiles/columns.js";
import { NONE, probabilityOf, ratioOf, scoreOf } from "../scoring/bits.js";
import { levelsOf, NO_LEVEL } from "../scoring/comparer.js";
import type { Parameters } from "../scoring/model.js";
import { Weights } from "../scoring/weights.js";
import type { Observations } from "./observations.js";

/** Too little of a pair to be worth adding up. */
const NEGLIGIBLE = 1e-4;

export interface RelationTally {
  pairs: number;
  /** By unit: the pairs that had a value on both sides, and those that shared it. */
  compared: Float64Array;
  shared: Float64Array;
}

export class Tally {
  matches = 0;
  /** By column and level. */
  readonly same: Float64Array[];
  readonly strangers: Float64Array[];
  /** By column, the strangers who agreed on a value that the model takes for rare. */
  readonly rareAgreements: Float64Array;
  readonly relations: RelationTally[];
  readonly weights: Weights;
  private readonly rareRarities: number[];
  private readonly relationOdds: Float64Array;

  constructor(columns: Column[], parameters: Parameters) {
    this.weights = new Weights(columns, parameters);
    const { units, relations } = this.weights;
    this.same = columns.map((column) => new Float64Array(levelsOf(column).length));
    this.strangers = this.same.map((levels) => levels.slice());
    this.rareAgreements = new Float64Array(columns.length);
    this.rareRarities = columns.map(({ name }) => -scoreOf(parameters.fields[name].rareValue));
    this.relations = relations.map(() => ({
      pairs: 0,
      compared: new Float64Array(units.length),
      shared: new Float64Array(units.length),
    }));
    this.relationOdds = new Float64Array(relations.length);
  }

  /** `isMatch` is a steward's word for all of these pairs, where there is one. */
  add(observations: Observations, isMatch?: boolean): this {
    const { weights, relationOdds } = this;

    for (let pair = 0; pair < observations.count; pair++) {
      if (isMatch) {
        this.addLevels(observations, pair, 1, 0);
        continue;
      }
      observations.weigh(pair, weights);
      const sameOdds = isMatch === false ? 0 : ratioOf(weights.prior + weights.evidence);
      let total = 1 + sameOdds;
      for (let at = 0; at < relationOdds.length; at++) {
        relationOdds[at] = ratioOf(weights.relationScores[at]);
        total += relationOdds[at];
      }
      this.addLevels(observations, pair, sameOdds / total, 1 / total);
      for (let at = 0; at < relationOdds.length; at++) this.addRelated(at, relationOdds[at] / total);
    }
    return this;
  }

  private addLevels(
    { levels, rarities, width }: Observations,
    pair: number,
    same: number,
    strangers: number,
  ): void {
    this.matches += same;
    for (let column = 0, at = pair * width; column < width; column++, at++) {
      const level = levels[at];
      if (level === NO_LEVEL) continue;
      this.same[column][level] += same;
      this.strangers[column][level] += strangers;
      if (level === 0 && rarities[at] >= this.rareRarities[column]) this.rareAgreements[column] += strangers;
    }
  }

  private addRelated(relation: number, share: number): void {
    if (share < NEGLIGIBLE) return;
    const { unitScores, relations } = this.weights;
    const { shared, unshared } = relations[relation];
    const tally = this.relations[relation];
    tally.pairs += share;
    for (let unit = 0; unit < unitScores.length; unit++) {
      if (unitScores[unit] === NONE) continue;
      tally.compared[unit] += share;
      tally.shared[unit] += share * probabilityOf(shared[unit] + unitScores[unit] - unshared[unit]);
    }
  }
}
