/** Facets match only within a partition: those with the same values of the type's `partitionBy` field. */
import { own, textOf } from "../../core/json.js";
import type { FieldValues } from "../../core/value.js";

/** Facets with no value are a partition too. The text holds no control character. */
export function partitionOf(partitionBy: string | undefined, fields: FieldValues): string {
  if (partitionBy === undefined) return "";
  return JSON.stringify((own(fields, partitionBy) ?? []).map(({ key, sent }) => key ?? textOf(sent)).sort());
}
