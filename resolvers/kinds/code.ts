/** Account, tax and registration numbers. Case and punctuation do not count, and every character does. */
import { digest } from "../../core/digest.js";
import { defineLevels, type Kind, type Ladder, PLACEHOLDER, unusable } from "./kind.js";
import { flatText, isOneSlip, isPlaceholder, MAX_NAME_LENGTH, wordsOf } from "./spelling.js";

/** In a shorter code, a neighbouring value is likelier than a slip. */
const MIN_LENGTH_FOR_SLIP = 7;
const USUAL_BITS = 20;

export const code: Kind = {
  parse(sent) {
    const text = flatText(sent, Number.POSITIVE_INFINITY);
    // Cutting it short would make two long codes equal.
    if (text.length > MAX_NAME_LENGTH) return { key: digest(text).toUpperCase() };
    const key = text
      .normalize("NFKC")
      .toUpperCase()
      .replace(/[^\p{L}\p{N}]/gu, "");
    if (key === "") return unusable("it has no letters or digits");
    const filler = /^(0+|9{7,}|X{3,}|NA)$/.test(key) || isPlaceholder(wordsOf(text).join(" "));
    return filler ? PLACEHOLDER : { key };
  },
};

const { levels, at } = defineLevels({
  exact: ["equal", 0.88, 2 ** -USUAL_BITS],
  padded: ["close", 0.01, 0.000002],
  oneSlip: ["close", 0.04, 0.0002],
  nextInSeries: ["different", 0.01, 0.02],
  different: ["different", 0.06, 0.98],
});

const unpadded = (key: string): string => key.replace(/^0+/, "");

export const codeLadder: Ladder<string> = {
  levels,
  prepare: unpadded,
  compare(a, b) {
    if (a === b) return at.padded;
    if (Math.max(a.length, b.length) < MIN_LENGTH_FOR_SLIP || !isOneSlip(a, b)) return at.different;
    return a.length === b.length && a.startsWith(b.slice(0, -1)) ? at.nextInSeries : at.oneSlip;
  },
  sketch: unpadded,
  vagueness: (key) => Math.max(0, USUAL_BITS - 3 * key.length),
};
