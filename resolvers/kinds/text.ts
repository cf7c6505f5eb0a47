/** Free text, such as a title or a list of authors, compared by its rare words. */
import { defineLevels, type Kind, type Ladder } from "./kind.js";
import { casingQuality, flatText, fullness, keyOfWords, MAX_TEXT_LENGTH, wordsOf } from "./spelling.js";
import { overlapOf, type Phrase, phraseOf } from "./word-overlap.js";
import { STOP_WORDS } from "./words/common-words.js";

export const text: Kind = {
  parse: (sent) => keyOfWords(wordsOf(flatText(sent, MAX_TEXT_LENGTH))),
  quality: (_key, sent) => casingQuality(sent) * fullness(sent),
};

const { levels, at } = defineLevels({
  exact: ["equal", 0.4, 0.000002],
  nearlyAllWords: ["close", 0.17, 0.00001],
  contained: ["compatible", 0.08, 0.0005],
  mostWords: ["compatible", 0.1, 0.0003],
  halfTheWords: ["compatible", 0.07, 0.003],
  someWords: ["compatible", 0.05, 0.015],
  fewWords: ["compatible", 0.04, 0.06],
  different: ["different", 0.09, 0.921],
});

function compare(a: Phrase, b: Phrase): number {
  const { cosine, containment } = overlapOf(a, b);
  if (cosine >= 0.87) return at.nearlyAllWords;
  if (cosine >= 0.68) return at.mostWords;
  if (containment >= 0.88 && cosine >= 0.3) return at.contained;
  if (cosine >= 0.45) return at.halfTheWords;
  if (cosine >= 0.22) return at.someWords;
  return cosine >= 0.06 ? at.fewWords : at.different;
}

const tellingWords = (key: string): string[] => key.split(" ").filter((word) => !STOP_WORDS.has(word));

export const textLadder: Ladder<Phrase> = {
  levels,
  prepare: (key, wordWeight) => phraseOf(key.split(" "), wordWeight),
  compare,
  words: tellingWords,
  // A word or two ("Editorial", "open") recur by chance, as a sentence does not.
  vagueness: (key) => 4 * Math.max(0, 4 - tellingWords(key).length),
};
