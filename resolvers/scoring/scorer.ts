/** Scores two sides under a model. A score depends on their values alone, and not on which is first. */
import type { Profiles } from "../profiles/profiles.js";
import { Derived, IS_LIST } from "../profiles/values.js";
import { BIT, blend, NONE, scoreOf } from "./bits.js";
import { Comparer, NO_LEVEL } from "./comparer.js";
import type { Parameters } from "./model.js";
import { rarityBy, wordWeightBy } from "./rarity.js";
import type { Side } from "./side.js";
import { Weights } from "./weights.js";

// The places of `NAME_PARTS`.
const GIVEN = 0;
const FAMILY = 1;
const MIDDLE = 2;

/** Keeps the sums in a blend exact. */
const MAX_COUNT = 1024;
/** Or a giant would swallow whatever touched it. */
const MAX_SIZE_SCORE = 7 * BIT;

export class Scorer {
  readonly comparers: Comparer[];
  parameters!: Parameters;
  weights!: Weights;
  // What the last `score` found in each column: its score, and its best level with the two values on it.
  readonly columnScores: Int32Array;
  readonly bestLevels: Int32Array;
  readonly bestValues: Int32Array;
  private readonly rarities: Derived[];
  private rarityOf: ((key: string) => number)[] = [];
  private readonly isPerson: boolean;
  private readonly pairScores: Int32Array;
  private readonly pairCounts: Int32Array;
  private best = NONE;

  constructor(
    private readonly profiles: Profiles,
    parameters: Parameters,
    maxValues: number,
  ) {
    const { columns, values, layout } = profiles;
    this.comparers = columns.map((column, at) => new Comparer(column, values[at]));
    this.rarities = columns.map(
      (_, at) => new Derived(values[at], (id) => this.rarityOf[at](values[at].keyOf(id))),
    );
    this.isPerson = layout.nameFields.length > 0;
    this.columnScores = new Int32Array(columns.length);
    this.bestLevels = new Int32Array(columns.length);
    this.bestValues = new Int32Array(2 * columns.length);
    this.pairScores = new Int32Array(maxValues ** 2);
    this.pairCounts = new Int32Array(maxValues ** 2);
    this.adopt(parameters);
  }

  adopt(parameters: Parameters): void {
    const { columns } = this.profiles;
    this.parameters = parameters;
    this.weights = new Weights(columns, parameters);
    this.rarityOf = columns.map((column) => rarityBy(column, parameters.fields[column.name]));
    for (const [at, { name }] of columns.entries()) {
      this.rarities[at].forget();
      this.comparers[at].weighWordsBy(wordWeightBy(parameters.fields[name]));
    }
  }

  /** Log odds that the two are one entity. */
  score(a: Side, b: Side): number {
    for (let column = 0; column < this.comparers.length; column++) {
      this.columnScores[column] = this.scoreColumn(column, a, b);
    }
    return this.weights.total(this.columnScores) + this.sizeScore(a, b);
  }

  /** The prior is for entities of the usual size. A larger one is that much likelier to own one more. */
  sizeScore(a: Side, b: Side): number {
    const { usualSize, sizeBits } = this.parameters;
    if (a.profiles <= usualSize && b.profiles <= usualSize) return 0;
    const excess = Math.max(1, a.profiles / usualSize) * Math.max(1, b.profiles / usualSize);
    return Math.min(MAX_SIZE_SCORE, Math.round(sizeBits * scoreOf(excess)));
  }

  /** That of the commoner of two values, where their level takes it into account. */
  rarity(column: number, level: number, x: number, y: number): number {
    const rarities = this.rarities[column];
    return this.weights.columns[column].needsRarity(level) ? Math.min(rarities.of(x), rarities.of(y)) : 0;
  }

  /** The most that a cell can score against any other. */
  ceiling(column: number, cell: number): number {
    const values = this.profiles.values[column];
    if (values.flags[cell] & IS_LIST)
      return Math.max(...values.partsOf(cell).map((id) => this.ceiling(column, id)));
    return this.weights.columns[column].ceiling(this.rarities[column].of(cell));
  }

  /** The level of two single values, allowing for a name that stands in another of its side's columns. */
  level(column: number, x: number, y: number, a: Side, b: Side): number {
    const comparer = this.comparers[column];
    const level = comparer.level(x, y);
    if (level !== comparer.different || column > FAMILY || !this.isPerson) return level;
    const { hashes } = comparer.values;
    const other = column === GIVEN ? FAMILY : GIVEN;
    const [xCrosses, yCrosses] = [this.hasName(b, other, hashes[x]), this.hasName(a, other, hashes[y])];
    // Both name ladders end with swapped, misplaced and different.
    if (xCrosses && yCrosses) return level - 2;
    const isMiddle = this.hasName(b, MIDDLE, hashes[x]) || this.hasName(a, MIDDLE, hashes[y]);
    return xCrosses || yCrosses || isMiddle ? level - 1 : level;
  }

  private hasName(side: Side, column: number, hash: number): boolean {
    const { hashes } = this.profiles.values[column];
    for (let at = side.starts[column]; at < side.starts[column + 1]; at++) {
      if (hashes[side.cells[at]] === hash) return true;
    }
    return false;
  }

  private scoreColumn(column: number, a: Side, b: Side): number {
    this.bestLevels[column] = NO_LEVEL;
    this.best = NONE;
    const { pairScores, pairCounts } = this;
    let pairs = 0;
    for (let i = a.starts[column]; i < a.starts[column + 1]; i++) {
      for (let j = b.starts[column]; j < b.starts[column + 1]; j++) {
        const score = this.scoreCells(column, a.cells[i], b.cells[j], a, b);
        if (score === NONE) continue;
        pairScores[pairs] = score;
        pairCounts[pairs++] = Math.min(a.counts[i], MAX_COUNT) * Math.min(b.counts[j], MAX_COUNT);
      }
    }
    return pairs <= 1 ? this.best : blend(pairScores, pairCounts, pairs);
  }

  /** A facet that lists several values is judged by the one that fits best. */
  private scoreCells(column: number, x: number, y: number, a: Side, b: Side): number {
    const values = this.profiles.values[column];
    if (((values.flags[x] | values.flags[y]) & IS_LIST) === 0) return this.scoreValues(column, x, y, a, b);
    let best = NONE;
    for (const left of values.partsOf(x)) {
      for (const right of values.partsOf(y))
        best = Math.max(best, this.scoreValues(column, left, right, a, b));
    }
    return best;
  }

  private scoreValues(column: number, x: number, y: number, a: Side, b: Side): number {
    const level = this.level(column, x, y, a, b);
    if (level === NO_LEVEL) return NONE;
    const score = this.weights.columns[column].score(level, this.rarity(column, level, x, y));
    if (score > this.best || (score === this.best && level < this.bestLevels[column])) {
      this.best = score;
      this.bestLevels[column] = level;
      this.bestValues[2 * column] = x;
      this.bestValues[2 * column + 1] = y;
    }
    return score;
  }
}
