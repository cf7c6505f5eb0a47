/** What the three kinds of personal name share. A key is words, then `,jr` or the like if there is one. */
import type { Json } from "../../core/json.js";
import { type Parsed, PLACEHOLDER, unusable } from "./kind.js";
import {
  casingQuality,
  flatText,
  fullness,
  isPlaceholder,
  MAX_NAME_LENGTH,
  wordSet,
  wordsOf,
} from "./spelling.js";

const TITLES = wordSet(`mr mrs ms miss mx dr doctor prof professor sir dame rev revd reverend hon capt captain
  col colonel lt sgt herr frau mme mlle monsieur madame senor senora sra rt honourable lord lady lieutenant
  admiral general`);
const HONOURS = wordSet("phd md esq dds cpa mba obe mbe cbe qc kc");
const GENERATIONS = new Map(
  Object.entries({ jr: "jr", jnr: "jr", junior: "jr", ii: "jr", sr: "sr", snr: "sr", senior: "sr" }).concat(
    ["iii", "iv"].map((numeral) => [numeral, numeral]),
  ),
);
const PARTICLES = wordSet("van von der den de del della di da dos du la le el al bin ibn ter ten st mac mc");
const NAME_WORD = /[a-z0-9]+(?:-[a-z0-9]+)*/g;
const PART_ORDER = [/^(first|given|fore)/i, /^middle/i, /^(last|family|sur)/i, /^suffix/i];

export function nameText(sent: Json): string {
  return flatText(sent, MAX_NAME_LENGTH, PART_ORDER);
}

/** Hyphens stay, since they show which words make one name. */
export function nameWords(text: string): string[] {
  return wordsOf(text, NAME_WORD);
}

export function isParticle(word: string): boolean {
  return PARTICLES.has(word);
}

export function isNameSuffix(word: string): boolean {
  return HONOURS.has(word) || GENERATIONS.has(word);
}

/** Drops titles and honours, and moves a generation to the end. */
export function nameKey(words: string[]): Parsed {
  if (words.length === 0) return unusable("it has no letters");
  if (isPlaceholder(words.join(" "))) return PLACEHOLDER;
  const start = words.findIndex((word) => !TITLES.has(word));
  if (start < 0) return unusable("it is only a title");
  if (words.length === 1) return { key: words[0] };
  const rest = words.slice(start + 1);
  const generation = rest.map((word) => GENERATIONS.get(word)).find(Boolean);
  const name = [words[start], ...rest.filter((word) => !isNameSuffix(word))].join(" ");
  return { key: generation ? `${name},${generation}` : name };
}

export function nameQuality(key: string, text: string): number {
  const spelledOut = key.split(/[ ,]/).filter((word) => word.length > 1);
  return casingQuality(text) * (0.1 + 0.9 * fullness(spelledOut.join("")));
}

/** An initial agrees by chance far more often than a name does. */
export function initialVagueness(key: string): number {
  return key.length === 1 ? 4 : 0;
}
