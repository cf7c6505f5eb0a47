/** Postcodes of any country. A ZIP+4 code has the key of its first five digits. */
import { defineLevels, type Kind, type Ladder, PLACEHOLDER } from "./kind.js";
import { flatText, fullness, isOneSlip, keyOfWords, wordsOf } from "./spelling.js";

const MAX_LENGTH = 20;

export const postcode: Kind = {
  parse(sent) {
    const parsed = keyOfWords(wordsOf(flatText(sent, MAX_LENGTH).replace(/^(\d{5})[- ]?\d{4}$/, "$1")));
    if (parsed.key === null) return parsed;
    const key = parsed.key.replaceAll(" ", "").toUpperCase();
    return /^(0+|9{5,}|NA)$/.test(key) ? PLACEHOLDER : { key };
  },
  quality: (_key, text) => fullness(text),
};

const { levels, at } = defineLevels({
  exact: ["equal", 0.74, 0.001],
  oneSlip: ["close", 0.06, 0.005],
  sameArea: ["close", 0.05, 0.015],
  different: ["different", 0.15, 0.979],
});

export const postcodeLadder: Ladder<string> = {
  levels,
  prepare: (key) => key,
  compare(a, b) {
    if (isOneSlip(a, b)) return at.oneSlip;
    const area = Math.max(3, Math.min(a.length, b.length) - 2);
    return a.startsWith(b.slice(0, area)) || b.startsWith(a) ? at.sameArea : at.different;
  },
  // Codes with letters (British, Canadian, Dutch) name a street or less.
  vagueness: (key) => (key.length >= 6 && /[A-Z]/.test(key) ? -4 : 0),
};
