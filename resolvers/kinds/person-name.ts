/** A whole personal name. Its key runs from the given name to the family name, however it was written. */
import type { Kind } from "./kind.js";
import { isNameSuffix, nameKey, nameQuality, nameText, nameWords } from "./name-words.js";
import { toAscii, wordSet } from "./spelling.js";
import { KNOWN_NAMES } from "./words/given-names.js";

const FAMILY_FIRST_SCRIPT = /^[\p{Script=Han}\p{Script=Hangul}]{2,4}$/u;
const PARTICLES = wordSet("van von der den de del della di da dos du la le el al bin ibn ter ten st mac mc");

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
  while (familyAt > 1 && PARTICLES.has(words[familyAt - 1])) familyAt--;
  const family = unhyphenated(words.slice(familyAt));
  return { ...splitGivenName(words.slice(0, familyAt).join(" ")), family, generation };
}

export function isParticle(word: string): boolean {
  return PARTICLES.has(word);
}
