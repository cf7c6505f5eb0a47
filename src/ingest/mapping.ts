/** Works out, from the configuration, what a source's record of a given type describes. */
import { own } from "../../core/json.js";
import type { Locale } from "../../core/value.js";
import {
  ANY_SOURCE,
  type Config,
  type FieldConfig,
  type Mapping,
  type PartMapping,
} from "../config/schema.js";
import type { PathReader } from "./paths.js";

export interface FieldPlan {
  name: string;
  config: FieldConfig;
  paths: string[];
}

export interface PartPlan {
  name: string;
  rel: string;
  entityType: string;
  fields: FieldPlan[];
}

export interface Plan {
  when?: string[];
  entityType: string;
  /** Null when no entity type takes the record. */
  fields: FieldPlan[] | null;
  parts: PartPlan[];
}

export function localeOf(config: Config, source?: string): Locale {
  const named = source === undefined ? undefined : own(config.sources, source);
  const any = own(config.sources, ANY_SOURCE);
  return {
    region: named?.region ?? any?.region ?? config.region,
    dateOrder: named?.dateOrder ?? any?.dateOrder ?? config.dateOrder,
  };
}

/** How a record of the entity's own type is read, with a mapping's paths in place of the usual ones. */
export function fieldPlans(config: Config, entityType: string, mapped?: Mapping["fields"]): FieldPlan[] {
  return Object.entries(config.entities[entityType].fields).map(([name, field]) => ({
    name,
    config: field,
    paths: own(mapped, name) ?? [name, ...(field.from ?? [])],
  }));
}

/** A part reads only the fields that it names: the rest of the record describes its parent. */
function partPlan(config: Config, name: string, part: PartMapping): PartPlan {
  const fields = fieldPlans(config, part.entity, part.fields).filter((field) => own(part.fields, field.name));
  return { name, rel: part.rel ?? name, entityType: part.entity, fields };
}

/** The plans that may apply, in the order to try them. The last always does. */
export function plansFor(config: Config, source: string, type: string): Plan[] {
  const mappings = [source, ANY_SOURCE].flatMap((name) => own(own(config.sources, name)?.facets, type) ?? []);
  return [...mappings, {}].map(({ when, entity = type, fields, parts = {} }: Mapping) => ({
    when,
    entityType: entity,
    fields: own(config.entities, entity) ? fieldPlans(config, entity, fields) : null,
    parts: Object.entries(parts).map(([name, part]) => partPlan(config, name, part)),
  }));
}

export function choosePlan(plans: Plan[], read: PathReader): Plan {
  return (
    plans.find(({ when }) => when?.some((path) => read(path).length > 0) ?? true) ?? plans[plans.length - 1]
  );
}
