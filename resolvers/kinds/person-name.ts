/** A whole personal name. Its key runs from the given name to the family name, however it was written. */
import { familyNameLadder } from "./family-name.js";
import { givenNameLadder } from "./given-name.js";
import { defineLevels, type Kind, type Ladder } from "./kind.js";
import { isNameSuffix, isParticle, nameKey, nameQuality, nameText, nameWords } from "./name-words.js";
import { toAscii } from "./spelling.js";
import { KNOWN_NAMES } from "./words/given-names.js";

const FAMILY_FIRST_SCRIPT = /^[\p{Script=Han}\p{Script=Hangul}]{2,4}$/u;

export interface NameParts {
  given?: string;
  middle?: string;
  family?: string;
  generation?: string;
}

function inGivenFirstOrder(text: string): string[] {
  if (FAMILY_FIRST_SCRIPT.test(text)) {
    const [family, ...given] = text;
    return nameWords(`${toAscii(given.join(""))} ${family}`);
  }
  const [first, ...others] = text.split(",").map(nameWords);
  const afterComma = others.flat();
  return afterComma.every(isNameSuffix) ? [...first, ...afterComma] : [...afterComma, ...first];
}

export const personName: Kind = {
  parse: (sent) => nameKey(inGivenFirstOrder(nameText(sent))),
  quality: nameQuality,
};

const unhyphenated = (words: string[]): string | undefined =>
  words.join(" ").replaceAll("-", " ") || undefined;

export function splitGivenName(key: string): NameParts {
  if (!/[ ,-]/.test(key)) return { given: key };
  const [name, generation] = key.split(",");
  const [given, ...middle] = name.split(" ");
  return { given: given.replaceAll("-", ""), middle: unhyphenated(middle), generation };
}

export function splitFamilyName(key: string): NameParts {
  if (!/[,-]/.test(key)) return { family: key };
  const [name, generation] = key.split(",");
  return { family: unhyphenated([name]), generation };
}

export function splitPersonName(key: string): NameParts {
  const [name, generation] = key.split(",");
  const words = name.split(" ");
  if (words.length === 1) return KNOWN_NAMES.has(name) ? splitGivenName(key) : splitFamilyName(key);
  let familyAt = words.length - 1;
  while (familyAt > 1 && isParticle(words[familyAt - 1])) familyAt--;
  const family = unhyphenated(words.slice(familyAt));
  return { ...splitGivenName(words.slice(0, familyAt).join(" ")), family, generation };
}

const { levels, at } = defineLevels({
  exact: ["equal", 0.6, 0.0001],
  variant: ["close", 0.2, 0.0002],
  sameFamilyName: ["compatible", 0.04, 0.002],
  sharedName: ["compatible", 0.06, 0.015],
  different: ["different", 0.1, 0.983],
});

interface WholeName {
  given: ReturnType<typeof givenNameLadder.prepare>;
  family: ReturnType<typeof familyNameLadder.prepare>;
  words: string[];
}

function agree<Form>(ladder: Ladder<Form>, a: Form, b: Form): boolean {
  return ladder.levels[ladder.compare(a, b)].fit !== "different";
}

const namesIn = (key: string): string[] => key.split(/[ ,-]/).filter((word) => word.length > 2);

/** For the name of someone other than the entity itself: an author, a spouse, a contact. */
export const otherPersonLadder: Ladder<WholeName> = {
  levels,
  prepare(key, wordWeight) {
    const { given = "", family = "" } = splitPersonName(key);
    return {
      given: givenNameLadder.prepare(given, wordWeight),
      family: familyNameLadder.prepare(family, wordWeight),
      words: namesIn(key),
    };
  },
  compare(a, b) {
    const shared = a.words.filter((word) => b.words.includes(word)).length;
    if (shared >= 2 && shared >= 0.7 * Math.max(a.words.length, b.words.length)) return at.variant;
    if (a.family.joined !== "" && agree(familyNameLadder, a.family, b.family)) {
      return agree(givenNameLadder, a.given, b.given) ? at.variant : at.sameFamilyName;
    }
    return shared > 0 ? at.sharedName : at.different;
  },
  sketch: (key) => splitPersonName(key).family ?? key,
};
