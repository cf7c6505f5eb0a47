/** Whether two sides may merge: their score once shared identifiers are counted, and what vetoes it. */
import type { Fit } from "../kinds/kind.js";
import { isStreet } from "../profiles/columns.js";
import type { Profiles } from "../profiles/profiles.js";
import { MUTED } from "../profiles/values.js";
import { BIT, NONE } from "./bits.js";
import { NO_LEVEL } from "./comparer.js";
import type { Scorer } from "./scorer.js";
import type { Side, Sides } from "./side.js";

/** What ties two profiles beyond their score, from weakest to strongest. */
export const NO_BOND = 0;
/** Two sources issued the same value, and it is more than a bare number. */
export const SERIAL_BOND = 1;
export const IDENTIFIER_BOND = 2;

// The sides of a mark. A duplicate-free source's facets are on both, so any two of them clash.
export const LEFT = 1;
export const RIGHT = 2;
/** Starts the name of a mark that a source makes; the others are a steward's. */
export const SOURCE_MARK = "\u001f";
/** In a steward's mark, ends the decision's id. One decision can make several marks. */
export const DECISION_END = "\u001e";

/** By bond. It outweighs any score that is first raised to `BOND_FLOOR`. */
const BOND_SCORES = [0, 64 * BIT, 128 * BIT];
const BOND_FLOOR = -32 * BIT;

/** No data tells a move from a second branch, so this margin is never trained away. */
const SITE_MARGIN = 2 * BIT;
const PERSONAL_ROLES = ["given", "birth", "generation"];

export interface Veto {
  cause: "distinct" | "duplicateFree" | "exclusive" | "contradiction";
  /** The decision, source or field. */
  name: string;
}

export class Judge {
  readonly identifiers: number[];
  readonly isPerson: boolean;
  private readonly exclusives: number[];
  private readonly personals: number[];
  /** A person may move, but two streets are two sites of a firm unless the score says otherwise. */
  private readonly sites: number[];

  constructor(
    private readonly profiles: Profiles,
    private readonly scorer: Scorer,
    private readonly sides: Sides,
    readonly threshold: number,
  ) {
    const { columns } = profiles;
    this.identifiers = [...columns.keys()].filter((at) => columns[at].identifier);
    this.exclusives = [...columns.keys()].filter((at) => columns[at].exclusive);
    this.personals = [...columns.keys()].filter((at) => PERSONAL_ROLES.includes(columns[at].role));
    this.isPerson = this.personals.length > 0;
    this.sites = [...columns.keys()].filter((at) => !this.isPerson && isStreet(columns[at]));
  }

  /** The strongest bond that two profiles have through any identifier. */
  bond(a: number, b: number): number {
    let bond = NO_BOND;
    for (const column of this.identifiers) {
      if (this.profiles.cell(a, column) === 0 || this.profiles.cell(b, column) === 0) continue;
      for (const x of this.profiles.partsOf(a, column)) {
        for (const y of this.profiles.partsOf(b, column)) bond = Math.max(bond, this.valueBond(column, x, y));
      }
    }
    return bond;
  }

  valueBond(column: number, x: number, y: number): number {
    const comparer = this.scorer.comparers[column];
    const { values } = comparer;
    if (x !== y && !values.isQualified) return NO_BOND;
    if (values.flags[x] & MUTED || comparer.column.ladder.isPublic?.(values.keyOf(x))) return NO_BOND;
    const level = comparer.level(x, y);
    if (level === 0) return IDENTIFIER_BOND;
    return level > comparer.different && /\D/.test(values.keyOf(x)) ? SERIAL_BOND : NO_BOND;
  }

  score(a: Side, b: Side, bond: number): number {
    const score = this.scorer.score(a, b);
    if (bond === NO_BOND || (bond === SERIAL_BOND && this.evidenceBesideSerials() < 0)) return score;
    return Math.max(score, BOND_FLOOR) + BOND_SCORES[bond];
  }

  /** `score` is the pair's score where it is known. No bond outweighs a contradiction. */
  veto(a: Side, b: Side, bond = NO_BOND, score = NONE): Veto | undefined {
    const marked = clashOf(a, b);
    if (marked) return marked;
    const { columns } = this.profiles;
    for (const at of this.exclusives) {
      if (this.contradicts(at, a, b)) return { cause: "exclusive", name: columns[at].name };
    }
    const { isPerson } = this;
    const enough = this.threshold + (isPerson ? this.scorer.weights.contradictionMargin : SITE_MARGIN);
    if (bond === NO_BOND ? score > enough : !isPerson) return undefined;
    const column = (isPerson ? this.personals : this.sites).find((at) => this.contradicts(at, a, b));
    if (column === undefined) return undefined;
    if (bond === NO_BOND && this.outweighs(a, b, enough)) return undefined;
    return { cause: "contradiction", name: columns[column].name };
  }

  /** A contradiction suggests relatives, so it is against them that the score needs its margin. */
  private outweighs(a: Side, b: Side, enough: number): boolean {
    if (this.scorer.score(a, b) <= this.threshold) return false;
    const { prior, evidence, relationScores } = this.scorer.weights;
    return prior + evidence + this.scorer.sizeScore(a, b) - Math.max(...relationScores) > enough;
  }

  private evidenceBesideSerials(): number {
    const { weights, columnScores } = this.scorer;
    let evidence = weights.evidence;
    for (const at of this.identifiers) {
      if (this.profiles.columns[at].serial && columnScores[at] > 0) evidence -= columnScores[at];
    }
    return evidence;
  }

  /** Whether each side holds a value that the other lacks, and those two clearly differ. */
  private contradicts(column: number, a: Side, b: Side): boolean {
    const [startA, startB] = [a.starts[column], b.starts[column]];
    const [countA, countB] = [a.starts[column + 1] - startA, b.starts[column + 1] - startB];
    if (countA === 0 || countB === 0) return false;
    if (countA === 1 && countB === 1 && a.cells[startA] === b.cells[startB]) return false;
    const comparer = this.scorer.comparers[column];
    const fitOf = (level: number): Fit | undefined =>
      level === NO_LEVEL ? undefined : comparer.levels[level].fit;
    const isNear = (x: number, y: number): boolean => {
      const fit = x === y ? "equal" : fitOf(comparer.level(x, y));
      return fit === "equal" || fit === "close";
    };
    // A value stands with its own side's slips of it, so that one typo cannot make a contradiction.
    const lacked = (own: number[], others: number[]): number[][] =>
      own
        .map((x) => [x, ...own.filter((variant) => variant !== x && isNear(x, variant))])
        .filter((variants) => !variants.some((x) => others.some((y) => isNear(x, y))));
    const [left, right] = [this.sides.valuesOf(a, column), this.sides.valuesOf(b, column)];
    // A side that already holds a value at odds with one that both share has shown that value to be noise.
    const shared = this.profiles.columns[column].exclusive ? [] : left.filter((x) => right.includes(x));
    const isNoise = ([x]: number[]): boolean =>
      shared.some((y) => fitOf(comparer.level(x, y)) === "different");
    const onlyLeft = lacked(left, right).filter((xs) => !isNoise(xs));
    if (onlyLeft.length === 0) return false;
    return lacked(right, left).some(
      (ys) =>
        !isNoise(ys) &&
        onlyLeft.some((xs) =>
          xs.every((x) => ys.every((y) => fitOf(this.scorer.level(column, x, y, a, b)) === "different")),
        ),
    );
  }
}

/** A steward's ruling comes before a source's, and then the least name. */
export function clashOf(a: Side, b: Side): Veto | undefined {
  if (!a.marks || !b.marks) return undefined;
  const clashes: string[] = [];
  for (const [name, mark] of a.marks) {
    const other = b.marks.get(name) ?? 0;
    if ((mark & LEFT && other & RIGHT) || (mark & RIGHT && other & LEFT)) clashes.push(name);
  }
  if (clashes.length === 0) return undefined;
  const ruling = clashes.sort().find((name) => !name.startsWith(SOURCE_MARK));
  return ruling === undefined
    ? { cause: "duplicateFree", name: clashes[0].slice(SOURCE_MARK.length) }
    : { cause: "distinct", name: ruling.split(DECISION_END)[0] };
}
