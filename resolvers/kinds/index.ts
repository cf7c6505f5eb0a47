/** Every kind by name. A value's key depends only on its kind, what was sent and the source's locale. */
import type { Json } from "../../core/json.js";
import type { FieldValue, Locale } from "../../core/value.js";
import type { KindName } from "../schema.js";
import { address } from "./address.js";
import { boolean } from "./boolean.js";
import { category } from "./category.js";
import { code } from "./code.js";
import { date } from "./date.js";
import { domain } from "./domain.js";
import { email } from "./email.js";
import { familyName } from "./family-name.js";
import { gender } from "./gender.js";
import { givenName } from "./given-name.js";
import type { Kind } from "./kind.js";
import { money } from "./money.js";
import { number } from "./number.js";
import { orgName } from "./org-name.js";
import { personName } from "./person-name.js";
import { phone } from "./phone.js";
import { place } from "./place.js";
import { postcode } from "./postcode.js";
import { flatText, MAX_TEXT_LENGTH } from "./spelling.js";
import { text } from "./text.js";

/** Raise it with any change to a key or a score: stored data is then staged and resolved again. */
export const ENGINE_VERSION = 1;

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
