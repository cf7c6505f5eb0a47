/** Names of firms and places. The key has no legal form, and rare words decide how alike two are. */
import { defineLevels, type Kind, type Ladder } from "./kind.js";
import {
  casingQuality,
  flatText,
  fullness,
  isOneSlip,
  keyOfWords,
  MAX_NAME_LENGTH,
  wordSet,
  wordsOf,
} from "./spelling.js";
import { overlapOf, type Phrase, phraseOf } from "./word-overlap.js";
import { builtInWordWeight, STOP_WORDS } from "./words/common-words.js";

const LEGAL_FORMS =
  wordSet(`inc incorporated corp corporation co company ltd limited llc llp plc pllc gmbh mbh
  kgaa bv nv sarl srl sro pty pte pvt oyj aps bvba ltda bhd sdn aktiengesellschaft the and`);
/** These are also words or initials, so they count as legal forms only at the end. */
const TRAILING_LEGAL_FORMS = wordSet("ag ab as asa sa sas se sl kg ug oy kk lp pc cv ev cie ooo");
const ABBREVIATIONS = new Map(
  `intl:international natl:national assn:association assoc:association bros:brothers ctr:center cntr:center
  centre:center dept:department univ:university inst:institute mfg:manufacturing mgmt:management svc:service
  svcs:services grp:group hldgs:holdings hosp:hospital st:saint mt:mount`
    .split(/\s+/)
    .map((pair) => pair.split(":") as [string, string]),
);

/** "N.V." and "I B M" become one word each. */
function joinInitials(words: string[]): string[] {
  return words
    .join(" ")
    .replace(/\b[a-z](?: [a-z]\b)+/g, (run) => run.replaceAll(" ", ""))
    .split(" ");
}

export const orgName: Kind = {
  parse(sent) {
    const words = wordsOf(flatText(sent, MAX_NAME_LENGTH));
    const kept = joinInitials(words)
      .filter((word) => !LEGAL_FORMS.has(word))
      .map((word) => ABBREVIATIONS.get(word) ?? word);
    while (kept.length > 1 && TRAILING_LEGAL_FORMS.has(kept[kept.length - 1])) kept.pop();
    return keyOfWords(words, kept);
  },
  quality: (_key, text) => casingQuality(text) * fullness(text),
};

const { levels, at } = defineLevels({
  exact: ["equal", 0.5, 0.000003],
  respelled: ["close", 0.06, 0.000002],
  nearlyAllWords: ["compatible", 0.08, 0.00001],
  contained: ["compatible", 0.14, 0.0001],
  acronym: ["compatible", 0.01, 0.00005],
  mostWords: ["compatible", 0.08, 0.0002],
  someWords: ["compatible", 0.07, 0.002],
  fewWords: ["compatible", 0.03, 0.02],
  different: ["different", 0.03, 0.977],
});

interface OrgName extends Phrase {
  joined: string;
  digits: string;
  acronym: string;
}

function compare(a: OrgName, b: OrgName): number {
  const slip = a.digits === b.digits && a.joined.length >= 6 && isOneSlip(a.joined, b.joined);
  if (slip || a.joined === b.joined) return at.respelled;
  const { cosine, containment } = overlapOf(a, b);
  // "Fund 2" is not "Fund 3", however long the rest.
  const renumbered = a.digits !== b.digits && a.digits !== "" && b.digits !== "";
  if (cosine >= 0.85 && !renumbered) return at.nearlyAllWords;
  if (containment >= 0.88 && cosine >= 0.4 && !renumbered) return at.contained;
  if (cosine >= 0.6) return at.mostWords;
  if (a.words.includes(b.acronym) || b.words.includes(a.acronym)) return at.acronym;
  if (cosine >= 0.35) return at.someWords;
  return cosine >= 0.12 ? at.fewWords : at.different;
}

const tellingWords = (key: string): string[] => key.split(" ").filter((word) => !STOP_WORDS.has(word));

function acronymOf(key: string): string {
  const words = tellingWords(key);
  return words.length < 2 ? "" : words.map((word) => word[0]).join("");
}

export const orgNameLadder: Ladder<OrgName> = {
  levels,
  prepare: (key, wordWeight) => ({
    ...phraseOf(key.split(" "), wordWeight),
    joined: key.replaceAll(" ", ""),
    digits: key.replace(/\D/g, ""),
    acronym: acronymOf(key),
  }),
  compare,
  sketch: (key) => key.replaceAll(" ", ""),
  words: tellingWords,
  vagueness: (key) => (key.length > 2 && key.split(" ").some((w) => builtInWordWeight(w) === 1) ? 0 : 5),
};
