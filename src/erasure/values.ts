/** The values that erased records held, in any of their versions. */
import { type Json, textOf } from "../../core/json.js";
import type { FieldValues } from "../../core/value.js";
import type { Config } from "../config/schema.js";
import { fieldValue } from "../ingest/fields.js";
import { landedRecord } from "../ingest/record.js";
import { Stager } from "../ingest/staging.js";
import { UNMAPPED_SHARD } from "../state/lanes.js";
import { valueTerm } from "../state/terms.js";
import type { PastVersion } from "../state/versions.js";
import type { Graph } from "../store/store.js";

export interface ErasedValue {
  /** Its index term, by which any other holder is found. */
  term: string;
  /** As it was sent, and in its normal form. */
  texts: string[];
}

function valuesOf(entityType: string, fields: FieldValues): ErasedValue[] {
  return Object.entries(fields).flatMap(([field, values]) =>
    values.map(({ sent, key }) => ({
      term: valueTerm(entityType, field, key ?? ""),
      texts: [textOf(sent), key ?? ""],
    })),
  );
}

export async function valuesIn(config: Config, versions: PastVersion[]): Promise<ErasedValue[]> {
  const values: ErasedValue[] = [];
  for (const { source, raw } of versions.filter(({ deleted }) => !deleted)) {
    const record = landedRecord(raw);
    const [staged] = await Stager.of(config, source).stageAll([record]);
    for (const { staging } of [staged, ...staged.parts])
      values.push(...valuesOf(staging.entityType, staging.fields));
    if (staged.staging.shard !== UNMAPPED_SHARD) continue;
    const asFields = Object.entries<Json>(record.properties ?? {}).map(([name, sent]) => [
      name,
      [fieldValue({}, sent, {})],
    ]);
    values.push(...valuesOf("", Object.fromEntries(asFields)));
  }
  return values;
}

export async function isHeld(store: Graph, terms: string[]): Promise<boolean> {
  return (await store.listEntities({ terms, limit: 1 })).items.length > 0;
}

/** The texts of those that no other facet holds. */
export async function orphanedTexts(store: Graph, values: ErasedValue[]): Promise<Set<string>> {
  const texts = new Set<string>();
  for (const value of values) {
    if (!(await isHeld(store, [value.term]))) for (const text of value.texts) texts.add(text);
  }
  return texts;
}
