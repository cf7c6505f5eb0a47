/**
 * The columns that an entity type's fields are compared in. They depend on the fields' names, kinds
 * and options, and not on the order in which the configuration lists them.
 */
import { compareText } from "../../core/order.js";
import { generationLadder, middleNameLadder } from "../kinds/given-name.js";
import { LADDERS } from "../kinds/index.js";
import type { Ladder } from "../kinds/kind.js";
import { type NameParts, splitFamilyName, splitGivenName, splitPersonName } from "../kinds/person-name.js";
import type { FieldMatching, MatchedKind, MatchingConfig } from "../schema.js";

export const NAME_PARTS = ["given", "family", "middle", "generation"] as const;

/** `title` is what a thing other than a person is called. */
export type Role = keyof NameParts | "birth" | "title" | "location" | "other";

export interface Column extends Omit<FieldMatching, "kind"> {
  /** How models and explanations name it. */
  name: string;
  fields: string[];
  kind: MatchedKind;
  role: Role;
  ladder: Ladder;
}

export interface NameField {
  field: string;
  split(key: string): NameParts;
}

export interface Layout {
  /** For a person, the first columns are `NAME_PARTS`. */
  columns: Column[];
  /** The fields that hold a person's own name; none for any other type. */
  nameFields: NameField[];
  partitionBy?: string;
}

export const isStreet = ({ kind }: Column): boolean => kind === "address";

/** Several entities may hold one such value, which then tells nothing. */
export const isShareable = ({ kind }: Column): boolean =>
  ["email", "phone", "domain", "address", "code"].includes(kind);

type Field = Omit<FieldMatching, "kind"> & { name: string; kind: MatchedKind };

const SOMEONE_ELSE =
  /author|editor|inventor|artist|creator|director|owner|manager|contact|agent|spouse|partner|father|mother|parent|guardian|kin\b|doctor|referr|founder|ceo/i;
const BIRTH = /birth|dob|born|naiss|geb|nacim|nasc/i;
const EVENT =
  /creat|updat|modif|join|sign|regist|last|start|end|since|expir|issue|visit|order|death|died|(_a|A)t$/i;
const SPLITTERS: Partial<Record<MatchedKind, NameField["split"]>> = {
  personName: splitPersonName,
  givenName: splitGivenName,
  familyName: splitFamilyName,
};
const ROLE_ORDER: Role[] = ["title", "birth", "location", "other"];

const hasOptions = (field: Field): boolean =>
  Boolean(field.identifier || field.exclusive || field.serial || field.scope);

function ownNameFields(fields: Field[]): Field[] {
  if (fields.some(({ name, kind }) => kind === "orgName" && name === "name")) return [];
  const names = fields.filter((field) => SPLITTERS[field.kind] && !hasOptions(field));
  const own = names.filter(({ name }) => !SOMEONE_ELSE.test(name));
  const isTitled = fields.some(({ kind }) => kind === "orgName" || kind === "text");
  return own.length > 0 || isTitled ? own : names;
}

function nameColumns(names: Field[]): Column[] {
  const ladders = [LADDERS.givenName, LADDERS.familyName, middleNameLadder, generationLadder];
  return NAME_PARTS.map((role, at) => ({
    name: role === "generation" ? "name suffix" : `${role} name`,
    fields: names.map(({ name }) => name),
    kind: role === "family" ? "familyName" : "givenName",
    role,
    ladder: ladders[at],
  }));
}

function titleOf(fields: Field[]): Field | undefined {
  const titles = ["orgName", "text"].flatMap((kind) => fields.filter((field) => field.kind === kind));
  return titles.find(({ name }) => /^(name|title)$/i.test(name)) ?? titles[0];
}

function birthOf(fields: Field[]): Field | undefined {
  const dates = fields.filter(({ kind }) => kind === "date");
  const only = dates.length === 1 && !EVENT.test(dates[0].name) ? dates[0] : undefined;
  return dates.find(({ name }) => BIRTH.test(name)) ?? only;
}

/** One source's home phone is another's mobile, so such fields share a column. */
function canShare(column: Column, field: Field): boolean {
  const isContact = field.kind === "phone" || field.kind === "email";
  const isPlain = ({ exclusive, scope, serial }: FieldMatching): boolean => !exclusive && !scope && !serial;
  const alike = column.kind === field.kind && !column.identifier === !field.identifier;
  return isContact && alike && isPlain(column) && isPlain(field);
}

export function layoutOf(config: MatchingConfig): Layout {
  const fields = Object.entries(config.fields)
    // All candidates agree on their partition, so that is no evidence.
    .filter(([name, { kind }]) => kind !== undefined && kind in LADDERS && name !== config.partitionBy)
    .map(([name, { kind, identifier, exclusive, scope, serial }]): Field => {
      return { name, kind: kind as MatchedKind, identifier, exclusive, scope, serial };
    })
    .sort((a, b) => compareText(a.name, b.name));
  const names = ownNameFields(fields);
  const isPerson = names.length > 0;
  const telling = isPerson ? birthOf(fields) : titleOf(fields);

  const columns: Column[] = [];
  for (const field of fields.filter((field) => !names.includes(field))) {
    const shared = columns.find((column) => canShare(column, field));
    if (shared) {
      shared.fields.push(field.name);
      shared.name = shared.fields.join(", ");
      continue;
    }
    let role: Role = ["address", "place", "postcode"].includes(field.kind) ? "location" : "other";
    if (field === telling) role = isPerson ? "birth" : "title";
    columns.push({ ...field, fields: [field.name], role, ladder: LADDERS[field.kind] });
  }
  columns.sort((a, b) => ROLE_ORDER.indexOf(a.role) - ROLE_ORDER.indexOf(b.role));
  return {
    partitionBy: config.partitionBy,
    columns: isPerson ? [...nameColumns(names), ...columns] : columns,
    nameFields: names.map(({ name, kind }) => ({
      field: name,
      split: /middle/i.test(name) ? (middle) => ({ middle }) : (SPLITTERS[kind] as NameField["split"]),
    })),
  };
}
