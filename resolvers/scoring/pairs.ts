/** Scores pairs of single profiles in bulk, here or on a copy of the profiles elsewhere. */
import type { ProfilesCopy } from "../profiles/profiles.js";
import type { Model } from "../resolver.js";
import type { MatchingConfig } from "../schema.js";
import type { Judge } from "./judge.js";
import { emptySide, type Sides } from "./side.js";

/** A pair is a row of two profiles, their bond, and their score once it is known. */
export const PAIR_WIDTH = 4;

export interface ScoringSetup {
  config: MatchingConfig;
  model: Model | undefined;
  profiles: ProfilesCopy;
}

/** Another processor's help. Nothing waits for it, and no result depends on it. */
export interface ScoringHelper {
  start(setup: ScoringSetup): void;
  /** False if it has enough to do. */
  offer(pairs: Int32Array): boolean;
  /** The next that it has scored, in the order offered. */
  scored(): Int32Array | undefined;
}

export function scorePairs({ judge, sides }: { judge: Judge; sides: Sides }, pairs: Int32Array): Int32Array {
  const [left, right] = [emptySide(), emptySide()];
  for (let at = 0; at < pairs.length; at += PAIR_WIDTH) {
    if (at === 0 || pairs[at] !== pairs[at - PAIR_WIDTH]) sides.load(pairs[at], left);
    pairs[at + 3] = judge.score(left, sides.load(pairs[at + 1], right), pairs[at + 2]);
  }
  return pairs;
}

const PAIRS_AT_ONCE = 2048;

/** Takes pairs one at a time, and hands all of them over with their scores by the end of `finish`. */
export class PairQueue {
  private pairs: number[] = [];
  private readonly offered: Int32Array[] = [];

  constructor(
    private readonly parts: { judge: Judge; sides: Sides },
    private readonly onScored: (pairs: Int32Array) => void,
    private readonly helper?: ScoringHelper,
  ) {}

  add(a: number, b: number, bond: number): void {
    if (this.pairs.push(a, b, bond, 0) < PAIRS_AT_ONCE * PAIR_WIDTH) return;
    const pairs = Int32Array.from(this.pairs);
    this.pairs = [];
    for (let scored = this.helper?.scored(); scored; scored = this.helper?.scored()) {
      this.offered.shift();
      this.onScored(scored);
    }
    if (this.helper?.offer(pairs)) this.offered.push(pairs);
    else this.onScored(scorePairs(this.parts, pairs));
  }

  finish(): void {
    for (const pairs of [...this.offered, Int32Array.from(this.pairs)])
      this.onScored(scorePairs(this.parts, pairs));
  }
}
