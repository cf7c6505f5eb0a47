/** Puts two values of one column on a level. The answer is the same either way round. */

import type { Level, WordWeight } from "../kinds/kind.js";
import { builtInWordWeight } from "../kinds/words/common-words.js";
import { mix } from "../memory/hash.js";
import type { Column } from "../profiles/columns.js";
import { Derived, MUTED, type Values } from "../profiles/values.js";
import { packAnchors, shareAnchor } from "./anchors.js";

/** The level of two values that say nothing about each other. */
export const NO_LEVEL = -1;

/** Two sources issued the same value. Training leaves its weight alone, lest it learn from chance. */
export const SHARED_SERIAL: Level = { name: "sameInTwoSources", fit: "compatible", m: 0.5, u: 0.5 / 64 };

const MEMO_SIZE = 2 ** 13;
/** Past this many values in a column, forms make way for each other, which bounds the heap. */
const MAX_FORMS = 2 ** 18;

export function levelsOf({ ladder, serial }: Column): Level[] {
  return serial ? [...ladder.levels, SHARED_SERIAL] : ladder.levels;
}

export class Comparer {
  readonly levels: Level[];
  /** The level of values with nothing in common. */
  readonly different: number;
  private readonly forms: unknown[] = [];
  /** The value that each form is of, or 0. */
  private readonly formIds: number[] = [];
  private greatestId = 0;
  private wordWeight: WordWeight = builtInWordWeight;
  /** Recent answers, as rows of two ids and a level: a cluster compares the same values many times. */
  private readonly memo = new Int32Array(MEMO_SIZE * 3);
  private isMemoStale = false;
  private readonly anchors: Derived | undefined;
  private readonly isScoped: boolean;

  constructor(
    readonly column: Column,
    readonly values: Values,
  ) {
    this.levels = levelsOf(column);
    this.different = column.ladder.levels.length - 1;
    this.isScoped = Boolean(column.scope || column.serial);
    const { anchors } = column.ladder;
    this.anchors = anchors && new Derived(values, (id) => packAnchors(anchors(values.keyOf(id))));
    values.onNew.push((id) => {
      if (id > this.greatestId) {
        this.greatestId = id;
        return;
      }
      // The id stood for another value before.
      if (this.formIds[id % MAX_FORMS] === id) this.formIds[id % MAX_FORMS] = 0;
      this.isMemoStale = true;
    });
  }

  weighWordsBy(wordWeight: WordWeight): void {
    if (!this.column.ladder.words) return;
    this.wordWeight = wordWeight;
    this.formIds.fill(0);
    this.isMemoStale = true;
  }

  level(x: number, y: number): number {
    const { values, anchors } = this;
    if ((values.flags[x] | values.flags[y]) & MUTED) return NO_LEVEL;
    if (x === y) return 0;
    if (this.isScoped) return this.qualifiedLevel(x, y);
    if (anchors && !shareAnchor(anchors.of(x), anchors.of(y))) return this.different;
    return x < y ? this.rememberedLevel(x, y) : this.rememberedLevel(y, x);
  }

  private qualifiedLevel(x: number, y: number): number {
    const [a, b] = [this.values.qualified(x), this.values.qualified(y)];
    if (a.scope !== b.scope && a.scope !== "" && b.scope !== "") return NO_LEVEL;
    if (a.source !== b.source) return a.key === b.key ? this.different + 1 : NO_LEVEL;
    if (a.key === b.key) return 0;
    // Serial numbers one digit apart are neighbours in a queue, not slips.
    return this.column.serial ? this.different : this.compare(x, y);
  }

  private rememberedLevel(x: number, y: number): number {
    const { memo } = this;
    if (this.isMemoStale) {
      memo.fill(0);
      this.isMemoStale = false;
    }
    const at = (mix(x, y) & (MEMO_SIZE - 1)) * 3;
    if (memo[at] !== x || memo[at + 1] !== y) {
      memo[at] = x;
      memo[at + 1] = y;
      memo[at + 2] = this.compare(x, y);
    }
    return memo[at + 2];
  }

  private compare(x: number, y: number): number {
    const { hashes, texts } = this.values;
    const inOrder = hashes[x] === hashes[y] ? texts[x] < texts[y] : hashes[x] < hashes[y];
    return this.column.ladder.compare(this.formOf(inOrder ? x : y), this.formOf(inOrder ? y : x));
  }

  private formOf(id: number): unknown {
    const { forms, formIds } = this;
    const at = id % MAX_FORMS;
    // Filled to the end, since an array with a far gap becomes a slow dictionary.
    while (forms.length <= at) {
      forms.push(undefined);
      formIds.push(0);
    }
    if (formIds[at] !== id) {
      forms[at] = this.column.ladder.prepare(this.values.keyOf(id), this.wordWeight);
      formIds[at] = id;
    }
    return forms[at];
  }
}
