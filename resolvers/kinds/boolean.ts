/** Yes or no, in its usual spellings. */
import { type Kind, unusable } from "./kind.js";
import { flatText, MAX_NAME_LENGTH, wordSet } from "./spelling.js";

const TRUE = wordSet("true t yes y 1 on");
const FALSE = wordSet("false f no n 0 off");

export const boolean: Kind = {
  parse(sent) {
    const word = flatText(sent, MAX_NAME_LENGTH).toLowerCase();
    if (TRUE.has(word)) return { key: "true" };
    return FALSE.has(word) ? { key: "false" } : unusable("it is neither true nor false");
  },
  canonical: (key) => key === "true",
};
