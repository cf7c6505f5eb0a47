/** Given names: slips, nicknames and initials agree, while two known names never pass for one another. */
import { defineLevels, type Kind, type Ladder } from "./kind.js";
import { initialVagueness, nameKey, nameQuality, nameText, nameWords } from "./name-words.js";
import { isFaintlyAlike, isMisspelling, isOneSlip, isWithinEdits, soundOf } from "./spelling.js";
import { HEAD_NAMES, INITIALS, KNOWN_NAMES, type KnownName } from "./words/given-names.js";

export const givenName: Kind = {
  parse: (sent) => nameKey(nameWords(nameText(sent))),
  quality: nameQuality,
};

const { levels, at } = defineLevels({
  exact: ["equal", 0.76, 0.005],
  misspelled: ["close", 0.08, 0.001],
  nickname: ["compatible", 0.07, 0.002],
  initial: ["compatible", 0.04, 0.005],
  similar: ["compatible", 0.02, 0.008],
  faintlyAlike: ["different", 0.002, 0.02],
  swapped: ["compatible", 0.01, 0.0001],
  misplaced: ["compatible", 0.01, 0.002],
  different: ["different", 0.008, 0.957],
});

interface GivenName {
  text: string;
  sound: string;
  known: KnownName | undefined;
}

const meet = (a: number[], b: number[]): boolean => a.some((entry) => b.includes(entry));

function hasInitial(name: GivenName, initial: string): boolean {
  return (
    name.text[0] === initial || !!name.known?.standsFor.some((entry) => INITIALS[entry].includes(initial))
  );
}

/** Whether the unknown `text` is a slip of the full name that `name` stands for. */
function misspellsFullName(text: string, name: GivenName): boolean {
  return !!name.known?.standsFor.some((entry) => isMisspelling(text, HEAD_NAMES[entry]));
}

function compare(a: GivenName, b: GivenName): number {
  const [short, long] = a.text.length <= b.text.length ? [a, b] : [b, a];
  if (short.text.length === 1) return hasInitial(long, short.text) ? at.initial : at.different;
  const slip = isMisspelling(a.text, b.text);
  if (a.known && b.known) {
    if (meet(a.known.standsFor, b.known.standsFor)) {
      return slip && meet(a.known.spells, b.known.spells) ? at.misspelled : at.nickname;
    }
    if (short.known?.spells.length === 0 && long.text.startsWith(short.text)) return at.nickname;
    return short.text.length >= 4 && long.text.endsWith(short.text) ? at.similar : at.different;
  }
  if (slip) return at.misspelled;
  if (long.text.startsWith(short.text)) return short.text.length > 2 ? at.nickname : at.initial;
  if (misspellsFullName(a.text, b) || misspellsFullName(b.text, a)) return at.nickname;
  const alike =
    (a.sound === b.sound && a.sound.length > 1) ||
    isOneSlip(a.text, b.text) ||
    (short.text.length >= 4 && long.text.endsWith(short.text)) ||
    (short.text.length >= 5 && isWithinEdits(a.text, b.text, 2));
  if (alike) return at.similar;
  return isFaintlyAlike(a.text, b.text) ? at.faintlyAlike : at.different;
}

export const givenNameLadder: Ladder<GivenName> = {
  levels,
  prepare: (text) => ({ text, sound: soundOf(text), known: KNOWN_NAMES.get(text) }),
  compare,
  sketch(key) {
    const known = KNOWN_NAMES.get(key);
    return soundOf(known ? HEAD_NAMES[known.spells[0] ?? known.standsFor[0]] : key);
  },
  vagueness: initialVagueness,
};

const middle = defineLevels({
  exact: ["equal", 0.6, 0.03],
  shortened: ["compatible", 0.33, 0.06],
  different: ["different", 0.07, 0.91],
});

export const middleNameLadder: Ladder<string[]> = {
  levels: middle.levels,
  prepare: (key) => key.split(" "),
  compare(a, b) {
    const agree = a.some((x) => b.some((y) => x.startsWith(y) || y.startsWith(x) || isMisspelling(x, y)));
    return agree ? middle.at.shortened : middle.at.different;
  },
};

const generation = defineLevels({ exact: ["equal", 0.99, 0.5], different: ["different", 0.01, 0.5] });

/** Junior and senior. */
export const generationLadder: Ladder<string> = {
  levels: generation.levels,
  prepare: (key) => key,
  compare: () => generation.at.different,
};
