/** Every kind by name. A value's key depends only on its kind, what was sent and the source's locale. */
import type { Json } from "../../core/json.js";
import type { FieldValue, Locale } from "../../core/value.js";
import type { KindName, MatchedKind } from "../schema.js";
import { address, addressLadder } from "./address.js";
import { boolean } from "./boolean.js";
import { category, categoryLadder } from "./category.js";
import { code, codeLadder } from "./code.js";
import { date, dateLadder } from "./date.js";
import { domain, domainLadder } from "./domain.js";
import { email, emailLadder } from "./email.js";
import { familyName, familyNameLadder } from "./family-name.js";
import { gender, genderLadder } from "./gender.js";
import { givenName, givenNameLadder } from "./given-name.js";
import type { Kind, Ladder } from "./kind.js";
import { money } from "./money.js";
import { number } from "./number.js";
import { orgName, orgNameLadder } from "./org-name.js";
import { otherPersonLadder, personName } from "./person-name.js";
import { phone, phoneLadder } from "./phone.js";
import { place, placeLadder } from "./place.js";
import { postcode, postcodeLadder } from "./postcode.js";
import { flatText, MAX_TEXT_LENGTH } from "./spelling.js";
import { text, textLadder } from "./text.js";

/** Raise it with any change to a key or a score: stored data is then staged and resolved again. */
export const ENGINE_VERSION = 2;

const KINDS: Record<KindName, Kind> = {
  personName,
  givenName,
  familyName,
  orgName,
  email,
  phone,
  address,
  place,
  postcode,
  date,
  gender,
  domain,
  code,
  category,
  text,
  number,
  money,
  boolean,
};

export const LADDERS: Record<MatchedKind, Ladder> = {
  personName: otherPersonLadder,
  givenName: givenNameLadder,
  familyName: familyNameLadder,
  orgName: orgNameLadder,
  email: emailLadder,
  phone: phoneLadder,
  address: addressLadder,
  place: placeLadder,
  postcode: postcodeLadder,
  date: dateLadder,
  gender: genderLadder,
  domain: domainLadder,
  code: codeLadder,
  category: categoryLadder,
  text: textLadder,
};

export function parseValue(kind: KindName, sent: Json, locale: Locale): FieldValue {
  const { key, problem } = KINDS[kind].parse(sent, locale);
  return problem === undefined ? { sent, key } : { sent, key, problem };
}

/** What a golden record shows. Undefined for a value that should be canonical and cannot be. */
export function goldenValue(kind: KindName, { sent, key }: FieldValue): Json | undefined {
  const { canonical } = KINDS[kind];
  if (!canonical) return sent;
  return key === null ? undefined : (canonical(key) ?? sent);
}

/** From 0, for a value with no key, to 1. */
export function valueQuality(kind: KindName, { sent, key }: FieldValue): number {
  if (key === null) return 0;
  return KINDS[kind].quality?.(key, flatText(sent, MAX_TEXT_LENGTH)) ?? 1;
}
