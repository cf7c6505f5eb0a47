/** A label from a smallish set, such as an occupation or a cuisine. */
import { defineLevels, type Kind, type Ladder } from "./kind.js";
import { casingQuality, flatText, isMisspelling, keyOfWords, MAX_NAME_LENGTH, wordsOf } from "./spelling.js";

export const category: Kind = {
  parse: (sent) => keyOfWords(wordsOf(flatText(sent, MAX_NAME_LENGTH))),
  quality: (_key, text) => casingQuality(text),
};

const { levels, at } = defineLevels({
  exact: ["equal", 0.75, 0.1],
  related: ["compatible", 0.07, 0.03],
  different: ["different", 0.18, 0.87],
});

export const categoryLadder: Ladder<string[]> = {
  levels,
  prepare: (key) => key.split(" ").filter((word) => /^[a-z]{3}/.test(word)),
  compare: (a, b) =>
    a.some((x) => b.some((y) => x === y || isMisspelling(x, y))) ? at.related : at.different,
};
