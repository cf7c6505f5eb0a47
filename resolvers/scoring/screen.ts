/**
 * A rough score of two profiles from one integer per column, which spares most candidate pairs any
 * comparison of text. It errs on the hopeful side, and depends on the two profiles' content alone.
 */
import { grown } from "../memory/arrays.js";
import type { Profiles } from "../profiles/profiles.js";
import { Derived, IS_LIST } from "../profiles/values.js";
import { BIT, NONE } from "./bits.js";
import type { Weights } from "./weights.js";

// A print is 11 bits of a value's sketch above 20 that say which characters it has. These are not:
const UNKNOWN = 0;
/** A list or a phrase, which may agree in ways that no print shows. */
const HOPEFUL = -1;
const CHARACTER_BITS = 20;
const CHARACTERS_READ = 12;
/** Allows for rare values, and for likeness that the prints miss. */
const ALLOWANCE = 4 * BIT;
const MAX_NEAR_SCORE = 8 * BIT;

/** One slip changes at most two of these bits. A digit counts with its place, since there are only ten. */
function charactersOf(key: string): number {
  let bits = 0;
  for (let at = Math.min(key.length, CHARACTERS_READ) - 1; at >= 0; at--) {
    const code = key.charCodeAt(at);
    bits |= 1 << ((code <= 57 ? code + 7 * at : code) % CHARACTER_BITS);
  }
  return bits;
}

function hasAtMostTwoBits(bits: number): boolean {
  const rest = bits & (bits - 1);
  return (rest & (rest - 1)) === 0;
}

const haveOneSketch = (x: number, y: number): boolean => x > 0 && (x ^ y) >>> CHARACTER_BITS === 0;

export class Screen {
  private prints = new Int32Array(0);
  private readonly valuePrints: Derived[];
  private readonly width: number;
  private readonly scores: Int32Array;
  private readonly isPerson: boolean;

  constructor(
    private readonly profiles: Profiles,
    sketches: Derived[],
  ) {
    this.width = profiles.columns.length;
    this.scores = new Int32Array(this.width);
    this.isPerson = profiles.layout.nameFields.length > 0;
    this.valuePrints = profiles.columns.map(({ ladder, kind }, at) => {
      const values = profiles.values[at];
      return new Derived(values, (id) => {
        if (ladder.words || kind === "personName" || values.flags[id] & IS_LIST) return HOPEFUL;
        const key = values.keyOf(id);
        return key.length === 1
          ? HOPEFUL
          : ((sketches[at].of(id) >>> 21) << CHARACTER_BITS) | charactersOf(key);
      });
    });
  }

  admit(added: number[]): void {
    const { profiles, width } = this;
    this.prints = grown(this.prints, profiles.end * width);
    for (let column = 0; column < width; column++) {
      for (const profile of added) {
        const cell = profiles.cell(profile, column);
        this.prints[profile * width + column] = cell === 0 ? UNKNOWN : this.valuePrints[column].of(cell);
      }
    }
  }

  estimate(a: number, b: number, weights: Weights): number {
    const { prints, width } = this;
    const left = a * width;
    const right = b * width;
    // Given and family names are the first two columns, and may stand in each other's place.
    const isCrossed =
      this.isPerson &&
      (haveOneSketch(prints[left], prints[right + 1]) || haveOneSketch(prints[left + 1], prints[right]));
    const { scores } = this;
    for (let column = 0; column < width; column++) {
      const x = prints[left + column];
      const y = prints[right + column];

      const { agreement, difference } = weights.columns[column];
      if (x === UNKNOWN || y === UNKNOWN) scores[column] = NONE;
      else if (x === HOPEFUL || y === HOPEFUL || haveOneSketch(x, y) || (isCrossed && column < 2))
        scores[column] = agreement;
      else if (hasAtMostTwoBits((x ^ y) & (2 ** CHARACTER_BITS - 1)))
        scores[column] = Math.min(agreement >> 1, MAX_NEAR_SCORE);
      else scores[column] = difference;
    }
    return weights.total(scores) + ALLOWANCE;
  }
}
