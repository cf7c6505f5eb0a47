/** Pairs reduced to their level in each column, so that training compares their texts only once. */

import type { Parts } from "../parts.js";
import { NONE } from "../scoring/bits.js";
import { NO_LEVEL } from "../scoring/comparer.js";
import type { Scorer } from "../scoring/scorer.js";
import { emptySide } from "../scoring/side.js";
import type { Weights } from "../scoring/weights.js";

export class Observations {
  readonly count: number;
  readonly width: number;
  /** Rows of one entry per column. */
  readonly levels: Int8Array;
  readonly rarities: Int32Array;
  /** The two values that are on each level. */
  private readonly values: Int32Array;
  private readonly columnScores: Int32Array;

  constructor({ scorer, sides, profiles }: Parts, pairs: number[]) {
    this.count = pairs.length / 2;
    this.width = profiles.columns.length;
    this.levels = new Int8Array(this.count * this.width);
    this.rarities = new Int32Array(this.count * this.width);
    this.values = new Int32Array(2 * this.count * this.width);
    this.columnScores = new Int32Array(this.width);
    const [left, right] = [emptySide(), emptySide()];
    for (let pair = 0; pair < this.count; pair++) {
      scorer.score(sides.load(pairs[2 * pair], left), sides.load(pairs[2 * pair + 1], right));
      this.levels.set(scorer.bestLevels, pair * this.width);
      this.values.set(scorer.bestValues, 2 * pair * this.width);
    }
  }

  /** To be called whenever the scorer has other frequencies. */
  readRarities(scorer: Scorer): void {
    const { levels, values, width } = this;
    for (let at = 0; at < levels.length; at++) {
      if (levels[at] !== NO_LEVEL)
        this.rarities[at] = scorer.rarity(at % width, levels[at], values[2 * at], values[2 * at + 1]);
    }
  }

  /** Scores a pair, and leaves the parts of that score in `weights`. */
  weigh(pair: number, weights: Weights): void {
    for (let column = 0, at = pair * this.width; column < this.width; column++, at++) {
      const level = this.levels[at];
      this.columnScores[column] =
        level === NO_LEVEL ? NONE : weights.columns[column].score(level, this.rarities[at]);
    }
    weights.total(this.columnScores);
  }
}
