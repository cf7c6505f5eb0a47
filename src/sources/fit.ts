/** Which entity a type of record looks like, and which of its columns would feed each field. */
import type { KindName } from "../../resolvers/schema.js";
import type { Config, EntityConfig, FieldConfig } from "../config/schema.js";
import { foldName } from "../formats/names.js";
import type { Column } from "./columns.js";
import { nameWords } from "./guess.js";

export interface Fit {
  entity: string;
  fields: Map<string, Column[]>;
}

type Kinds = (KindName | null | undefined)[];

const NAMES: Kinds = ["personName", "givenName", "familyName", "orgName"];
/** A column of one of these kinds feeds the field of that kind, whatever its name. */
const SELF_EVIDENT: Kinds = [...NAMES, "email", "phone", "address", "place", "postcode", "gender", "domain"];
/** Buildings and products have a name and an address too. They do not have these. */
const OF_A_PARTY: Kinds = [...NAMES, "email", "phone", "gender", "domain"];
/** Other words for the built-in fields whose kind says too little. */
const SYNONYMS = new Map([
  ["dob", /\b(birth|born|dob|bday|geburt)/],
  ["accountNumber", /\b(account|acct)\b/],
  ["taxId", /\b(tax|vat|ein)\b/],
  ["country", /\b(country|land)\b/],
]);

function isCalled(name: string, { from = [] }: FieldConfig, { path }: Column): boolean {
  return [name, ...from].some((known) => foldName(known) === foldName(path));
}

function resembles(name: string, { kind }: FieldConfig, column: Column): boolean {
  if (kind && kind !== column.kind)
    return NAMES.includes(kind) && column.path.toLowerCase().endsWith(`.${name}`);
  const words = nameWords(column.path);
  return SELF_EVIDENT.includes(kind) || (SYNONYMS.get(name)?.test(words) ?? words === nameWords(name));
}

/** Only emails and phones take several columns: a second name or street is usually somebody else's. */
export function fitTo(entity: string, { fields }: EntityConfig, columns: Column[]): Fit {
  const free = new Set(columns.filter(({ values, list }) => values.length > 0 && !list));
  for (const column of columns)
    if (column.list && column.kind === "email" && /^e?mails?\./i.test(column.path)) free.add(column);
  const fit: Fit = { entity, fields: new Map() };
  for (const test of [isCalled, resembles]) {
    for (const [name, field] of Object.entries(fields)) {
      const room = field.kind === "email" || field.kind === "phone" ? Infinity : fit.fields.has(name) ? 0 : 1;
      const found = [...free].filter((column) => test(name, field, column)).slice(0, room);
      for (const column of found) free.delete(column);
      if (found.length > 0) fit.fields.set(name, [...(fit.fields.get(name) ?? []), ...found]);
    }
  }
  return fit;
}

/** Undefined where no entity is a safe guess: an order with its buyer's email is not that buyer. */
export function bestFit(config: Config, columns: Column[]): Fit | undefined {
  const scored = Object.entries(config.entities).map(([entity, settings]) => {
    const fit = fitTo(entity, settings, columns);
    const fed = [...fit.fields].map(([name, [column]]) => ({ field: settings.fields[name], column }));
    const agreeing = fed.filter(({ field, column }) => field.kind === column.kind);
    const telling = agreeing.some(({ field }) => field.identifier || OF_A_PARTY.includes(field.kind));
    const named = fed.some(({ field }) => NAMES.includes(field.kind));
    const covers = 2 * fed.length >= columns.filter(({ values, key }) => values.length > 0 && !key).length;
    return { fit, score: telling && (named || covers) ? fed.length + agreeing.length : 0 };
  });
  return scored.filter(({ score }) => score > 0).sort((a, b) => b.score - a.score)[0]?.fit;
}
