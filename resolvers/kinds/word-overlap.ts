/** How much two phrases share, with each word counted by how much it tells. */
import type { WordWeight } from "./kind.js";
import { isMisspelling } from "./spelling.js";

/** Past this many pairs of words, only equal words count, which keeps long texts linear. */
const MAX_LOOSE_PAIRS = 400;
const MISSPELLED_SHARE = 0.9;
const ABBREVIATED_SHARE = 0.75;

export interface Phrase {
  /** Distinct and sorted. */
  words: string[];
  weights: number[];
  total: number;
}

export interface Overlap {
  /** The shared weight over the geometric mean of both totals. */
  cosine: number;
  /** The shared weight over the lesser total. */
  containment: number;
}

export function phraseOf(allWords: string[], wordWeight: WordWeight): Phrase {
  const words = [...new Set(allWords)].sort();
  const weights = words.map(wordWeight);
  return { words, weights, total: weights.reduce((sum, weight) => sum + weight, 0) };
}

function likeness(a: string, b: string): number {
  // Numbers that differ by one digit are other numbers.
  if (a.charCodeAt(0) <= 57 || b.charCodeAt(0) <= 57) return 0;
  const shorter = Math.min(a.length, b.length);
  if (shorter >= 4 && isMisspelling(a, b)) return MISSPELLED_SHARE;
  return shorter >= 3 && (a.startsWith(b) || b.startsWith(a)) ? ABBREVIATED_SHARE : 0;
}

export function overlapOf(a: Phrase, b: Phrase): Overlap {
  const [onlyA, onlyB]: number[][] = [[], []];
  let [shared, totalA, totalB] = [0, a.total, b.total];
  for (let i = 0, j = 0; i < a.words.length || j < b.words.length; ) {
    if (a.words[i] === b.words[j]) {
      shared += a.weights[i++];
      j++;
    } else if (j === b.words.length || (i < a.words.length && a.words[i] < b.words[j])) onlyA.push(i++);
    else onlyB.push(j++);
  }
  if (onlyA.length * onlyB.length <= MAX_LOOSE_PAIRS) {
    for (const i of onlyA) {
      for (let at = 0; at < onlyB.length; at++) {
        const j = onlyB[at];
        const share = likeness(a.words[i], b.words[j]);
        if (share === 0) continue;
        // A misspelling is rare, but tells no more than the word that it stands for.
        const weight = Math.min(a.weights[i], b.weights[j]);
        totalA -= a.weights[i] - weight;
        totalB -= b.weights[j] - weight;
        shared += share * weight;
        onlyB.splice(at, 1);
        break;
      }
    }
  }
  if (shared === 0) return { cosine: 0, containment: 0 };
  return { cosine: shared / Math.sqrt(totalA * totalB), containment: shared / Math.min(totalA, totalB) };
}
