/** Turns a record's properties into the values of entity fields. */
import { canonicalJson, isObject, type Json, textOf } from "../../core/json.js";
import type { FieldValue, FieldValues, Locale } from "../../core/value.js";
import { parseValue } from "../../resolvers/kinds/index.js";
import type { FieldConfig } from "../config/schema.js";
import type { FieldPlan } from "./mapping.js";
import { flatten, type PathReader } from "./paths.js";

/** A value with no kind is equal to another but for case and outer spaces. */
export function fieldValue({ kind }: FieldConfig, sent: Json, locale: Locale): FieldValue {
  if (kind) return parseValue(kind, sent, locale);
  return { sent, key: typeof sent === "object" ? canonicalJson(sent) : textOf(sent).trim().toLowerCase() };
}

function sentValues({ config, paths }: FieldPlan, read: PathReader): Json[] {
  const found = paths.flatMap((path) => read(path));
  // With no kind and no union, a list is one value that survives whole.
  if (!config.kind && !config.survivorship?.includes("union")) return found;
  const values = flatten(found);
  // Of `address` and `address.street`, the inner path says what is meant.
  const inner = config.kind && config.kind !== "money" ? values.filter((value) => !isObject(value)) : [];
  return inner.length > 0 ? inner : values;
}

/** A facet holds each value once, so that it has one vote. */
function withoutRepeats(values: FieldValue[]): FieldValue[] {
  const seen = new Set<string>();
  return values.filter(({ key, sent }) => seen.size < seen.add(key ?? canonicalJson(sent)).size);
}

export function stageFields(plans: FieldPlan[], read: PathReader, locale: Locale): FieldValues {
  const fields: FieldValues = {};
  for (const plan of plans) {
    const values = sentValues(plan, read).map((sent) => fieldValue(plan.config, sent, locale));
    if (values.length > 0) fields[plan.name] = values.length > 1 ? withoutRepeats(values) : values;
  }
  return fields;
}
