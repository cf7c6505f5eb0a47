/** Derives facets from a record. The result is a function of the record and the configuration. */
import { LRUCache } from "lru-cache";
import type { EdgeDeclaration, EdgeTarget, Lookup } from "../../core/edge.js";
import type { Staging } from "../../core/facet.js";
import { type JsonObject, own } from "../../core/json.js";
import type { FieldValues, Locale } from "../../core/value.js";
import type { Config } from "../config/schema.js";
import { shardOfType, UNMAPPED_SHARD } from "../state/lanes.js";
import { valueTerm } from "../state/terms.js";
import { fieldValue, stageFields } from "./fields.js";
import { choosePlan, type FieldPlan, localeOf, type Plan, plansFor } from "./mapping.js";
import { flatten, pathReader } from "./paths.js";
import type { RecordEdge, SourceRecord } from "./record.js";

export interface StagedPart {
  record: SourceRecord & { type: string };
  staging: Staging;
}

export interface StagedRecord {
  staging: Staging;
  parts: StagedPart[];
}

export function tombstoneStaging(entityType: string, parent: string | null = null): Staging {
  return { entityType, shard: null, fields: {}, edges: [], terms: [], parts: [], parent };
}

function identifierTerms(entityType: string, plans: FieldPlan[], fields: FieldValues): string[] {
  return plans.flatMap(({ name, config }) =>
    config.identifier
      ? (own(fields, name) ?? []).flatMap(({ key }) =>
          key === null ? [] : [valueTerm(entityType, name, key)],
        )
      : [],
  );
}

function sentProperties(fields: FieldValues): JsonObject {
  return Object.fromEntries(
    Object.entries(fields).map(([name, values]) => [
      name,
      values.length === 1 ? values[0].sent : values.map(({ sent }) => sent),
    ]),
  );
}

/** Stages one source's records under one configuration. */
export class Stager {
  private readonly locale: Locale;
  private readonly plans: LRUCache<string, Plan[]>;

  constructor(
    private readonly config: Config,
    private readonly source: string,
  ) {
    this.locale = localeOf(config, source);
    this.plans = new LRUCache({ max: 100, memoMethod: (type) => plansFor(config, source, type) });
  }

  stage({ type = "", externalId, deleted, properties, edges }: SourceRecord): StagedRecord {
    if (deleted) return { staging: tombstoneStaging(type), parts: [] };
    const read = pathReader(externalId, properties ?? {});
    const plan = choosePlan(this.plans.memo(type), read);
    const stagingOf = (entityType: string, plans: FieldPlan[] | null, parent: string | null): Staging => {
      const fields = plans ? stageFields(plans, read, this.locale) : {};
      const shard = plans ? shardOfType(entityType) : UNMAPPED_SHARD;
      return {
        entityType,
        shard,
        fields,
        edges: [],
        terms: identifierTerms(entityType, plans ?? [], fields),
        parts: [],
        parent,
      };
    };
    const staging = stagingOf(plan.entityType, plan.fields, null);
    staging.edges = (edges ?? []).map((edge) => this.declare(edge));
    const parts: StagedPart[] = [];
    for (const { name, rel, entityType, fields } of plan.parts) {
      const part = stagingOf(entityType, fields, externalId);
      if (Object.keys(part.fields).length === 0) continue;
      const partId = `${externalId}#${name}`;
      parts.push({
        record: { type: entityType, externalId: partId, properties: sentProperties(part.fields) },
        staging: part,
      });
      staging.parts.push(partId);
      staging.edges.push(this.declare({ rel, to: { externalId: partId } }));
    }
    return { staging, parts };
  }

  /** An edge that names a record and no source means one of its own source. */
  declare({ rel, to, properties }: RecordEdge): EdgeDeclaration {
    const target = to.hint ? to : { ...to, source: to.source ?? this.source };
    return { rel, to: target, properties: properties ?? {}, lookups: this.lookups(target) };
  }

  private lookups({ type, hint = {} }: EdgeTarget): Lookup[] {
    const entities = Object.entries(this.config.entities).filter(
      ([entityType]) => (type ?? entityType) === entityType,
    );
    return Object.entries(hint).flatMap(([name, sent], place) =>
      entities.flatMap(([entityType, { fields }]) => {
        const field = own(fields, name);
        if (!field?.identifier) return [];
        const keys = flatten([sent]).flatMap((value) => fieldValue(field, value, this.locale).key ?? []);
        return keys.map((key) => ({ hint: place, term: valueTerm(entityType, name, key) }));
      }),
    );
  }
}
