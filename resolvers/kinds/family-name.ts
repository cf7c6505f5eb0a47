/** Family names: slips, particles and double names agree, and a changed name costs little. */
import { defineLevels, type Kind, type Ladder } from "./kind.js";
import { initialVagueness, isParticle, nameKey, nameQuality, nameText, nameWords } from "./name-words.js";
import { isFaintlyAlike, isMisspelling, isOneSlip, isWithinEdits, soundOf } from "./spelling.js";

export const familyName: Kind = {
  parse: (sent) => nameKey(nameWords(nameText(sent))),
  quality: nameQuality,
};

const { levels, at } = defineLevels({
  exact: ["equal", 0.78, 0.0007],
  misspelled: ["close", 0.09, 0.0002],
  partOfDouble: ["compatible", 0.02, 0.0001],
  similar: ["compatible", 0.03, 0.002],
  initial: ["compatible", 0.01, 0.002],
  faintlyAlike: ["different", 0.005, 0.01],
  swapped: ["compatible", 0.01, 0.00003],
  misplaced: ["compatible", 0.01, 0.0005],
  different: ["different", 0.045, 0.984],
});

interface FamilyName {
  joined: string;
  sound: string;
  words: string[];
}

function mainWords(key: string): string[] {
  return key.split(" ").filter((word) => word.length > 1 && !isParticle(word));
}

function compare(a: FamilyName, b: FamilyName): number {
  const [short, long] = a.joined.length <= b.joined.length ? [a.joined, b.joined] : [b.joined, a.joined];
  if (short.length === 1) return long[0] === short ? at.initial : at.different;
  if (short === long || isMisspelling(short, long)) return at.misspelled;
  if (a.words.some((x) => b.words.some((y) => x === y || isMisspelling(x, y)))) return at.partOfDouble;
  const alike =
    (a.sound === b.sound && a.sound.length > 1) ||
    isOneSlip(short, long) ||
    (short.length >= 4 && (long.startsWith(short) || long.endsWith(short))) ||
    (short.length >= 5 && isWithinEdits(short, long, 2));
  if (alike) return at.similar;
  return isFaintlyAlike(short, long) ? at.faintlyAlike : at.different;
}

export const familyNameLadder: Ladder<FamilyName> = {
  levels,
  prepare(key) {
    const joined = key.replaceAll(" ", "");
    return { joined, sound: soundOf(joined), words: mainWords(key) };
  },
  compare,
  sketch: (key) => soundOf(mainWords(key)[0] ?? key),
  vagueness: (key) => 1.5 * initialVagueness(key),
};
