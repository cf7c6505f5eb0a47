/** Gender. The usual spellings of male and female have one key each, and any other value is its own. */
import { defineLevels, type Kind, type Ladder, PLACEHOLDER } from "./kind.js";
import { flatText, fullness, keyOfWords, MAX_NAME_LENGTH, wordSet, wordsOf } from "./spelling.js";

const MALE = wordSet("m male man boy masculine masculino homme mannlich");
const FEMALE = wordSet("f w female woman girl feminine femenino feminino femme weiblich");
const UNSTATED = new Set(["u", "na", "undisclosed", "prefer not to say"]);

export const gender: Kind = {
  parse(sent) {
    const parsed = keyOfWords(wordsOf(flatText(sent, MAX_NAME_LENGTH)));
    if (parsed.key === null) return parsed;
    if (MALE.has(parsed.key)) return { key: "male" };
    if (FEMALE.has(parsed.key)) return { key: "female" };
    return UNSTATED.has(parsed.key) ? PLACEHOLDER : parsed;
  },
  quality: (_key, text) => fullness(text),
};

const { levels, at } = defineLevels({ exact: ["equal", 0.98, 0.5], different: ["different", 0.02, 0.5] });

export const genderLadder: Ladder<string> = { levels, prepare: (key) => key, compare: () => at.different };
