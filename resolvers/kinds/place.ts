/** A town, region or country. */
import { defineLevels, type Kind, type Ladder } from "./kind.js";
import { casingQuality, flatText, isMisspelling, keyOfWords, MAX_NAME_LENGTH, wordsOf } from "./spelling.js";

const SPELLED_OUT = new Map(Object.entries({ st: "saint", ste: "sainte", mt: "mount", ft: "fort" }));

export const place: Kind = {
  parse: (sent) =>
    keyOfWords(wordsOf(flatText(sent, MAX_NAME_LENGTH)).map((word) => SPELLED_OUT.get(word) ?? word)),
  quality: (key, text) => casingQuality(text) * (key.length > 3 ? 1 : 0.6),
};

const { levels, at } = defineLevels({
  exact: ["equal", 0.74, 0.12],
  misspelled: ["close", 0.04, 0.008],
  contained: ["compatible", 0.04, 0.012],
  different: ["different", 0.18, 0.86],
});

interface Place {
  joined: string;
  padded: string;
  initials: string;
}

function compare(a: Place, b: Place): number {
  if (a.joined === b.joined || isMisspelling(a.joined, b.joined)) return at.misspelled;
  const abbreviated = a.joined === b.initials || b.joined === a.initials;
  return abbreviated || a.padded.includes(b.padded) || b.padded.includes(a.padded)
    ? at.contained
    : at.different;
}

export const placeLadder: Ladder<Place> = {
  levels,
  prepare: (key) => ({
    joined: key.replaceAll(" ", ""),
    padded: ` ${key} `,
    initials: key.replace(/\B\w| /g, ""),
  }),
  compare,
};
