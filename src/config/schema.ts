/** The configuration document. Every key is known, and every name that it refers to exists. */
import { isSupportedCountry } from "libphonenumber-js";
import { z } from "zod";
import { own } from "../../core/json.js";
import {
  fieldMatchingSchema,
  type MatchingConfig,
  PARSED_KINDS,
  thresholdsSchema,
} from "../../resolvers/schema.js";
import { chainSchema, groupSchema } from "../../survivorship/schema.js";
import { feedSettingsShape } from "../exports/schema.js";
import { pullSettingsShape } from "../pulls/schema.js";

/** Settings under this name apply to every source, where the source's own say nothing. */
export const ANY_SOURCE = "*";

const typeName = z
  .string()
  .regex(/^[A-Za-z]\w{0,63}$/, "use up to 64 letters, digits and _, starting with a letter");
const fieldName = z.string().min(1).max(200);

function oneOrMany<T extends z.ZodType>(item: T) {
  return z.preprocess((value) => (Array.isArray(value) ? value : [value]), z.array(item).min(1));
}

const paths = oneOrMany(z.string().min(1));

const localeShape = {
  region: z
    .string()
    .refine(isSupportedCountry, "expected a two-letter country code, such as US or GB")
    .optional(),
  dateOrder: z.enum(["DMY", "MDY", "YMD"]).optional(),
};

const fieldSchema = z.preprocess(
  (value) => (typeof value === "string" ? { kind: value } : (value ?? {})),
  z.strictObject({
    ...fieldMatchingSchema.shape,
    survivorship: chainSchema.optional(),
    /** More paths to read, after the field's own name, where no mapping names the field. */
    from: paths.optional(),
  }),
);

const entitySchema = z.strictObject({
  fields: z.record(fieldName, fieldSchema),
  groups: z.record(z.string(), groupSchema).optional(),
  thresholds: thresholdsSchema.optional(),
});

const fieldPaths = z.record(fieldName, paths).optional();

const partSchema = z.strictObject({
  entity: typeName,
  fields: fieldPaths,
  rel: z.string().min(1).optional(),
});

const mappingSchema = z.strictObject({
  /** The mapping applies only to a record with a value at one of these paths. */
  when: paths.optional(),
  /** Left out, the record stays an entity of its own type, and only its parts are matched. */
  entity: typeName.optional(),
  fields: fieldPaths,
  parts: z.record(typeName, partSchema).optional(),
});

const sourceSchema = z.strictObject({
  ...localeShape,
  ...pullSettingsShape,
  duplicateFree: z.boolean().optional(),
  facets: z.record(z.string(), oneOrMany(mappingSchema)).optional(),
});

const documentSchema = z.strictObject({
  ...localeShape,
  ...feedSettingsShape,
  entities: z.record(typeName, entitySchema),
  sources: z.record(z.string(), sourceSchema).optional(),
});

export type Config = z.infer<typeof documentSchema>;
export type EntityConfig = z.infer<typeof entitySchema>;
export type FieldConfig = z.infer<typeof fieldSchema>;
export type Mapping = z.infer<typeof mappingSchema>;
export type PartMapping = z.infer<typeof partSchema>;

type Complain = (path: string[], message: string) => void;

function checkEntity({ fields, groups, thresholds }: EntityConfig, complain: Complain): void {
  for (const [name, field] of Object.entries(fields)) {
    const matched = field.kind && !PARSED_KINDS.some((kind) => kind === field.kind);
    if (!matched && (field.identifier || field.exclusive)) {
      complain(
        ["fields", name],
        "an identifier or exclusive field needs a kind that is matched on, such as code",
      );
    }
    if (field.scope !== undefined && (field.scope === name || !own(fields, field.scope))) {
      complain(["fields", name, "scope"], `"${field.scope}" is not another field of this entity`);
    }
  }
  const grouped = new Set<string>();
  for (const [name, group] of Object.entries(groups ?? {})) {
    if (group.survivorship?.includes("union"))
      complain(["groups", name], "a group comes from one facet, so it cannot use union");
    for (const member of group.fields) {
      const field = own(fields, member);
      if (!field) complain(["groups", name], `"${member}" is not a field of this entity`);
      else if (field.survivorship)
        complain(["groups", name], `"${member}" has its own survivorship; move it to the group`);
      if (grouped.has(member)) complain(["groups", name], `"${member}" is already in a group`);
      grouped.add(member);
    }
  }
  if (thresholds?.match && thresholds.review && thresholds.review > thresholds.match) {
    complain(["thresholds"], "review must not be above match");
  }
}

function checkMapping(config: Config, type: string, mapping: Mapping, complain: Complain): void {
  const entity = own(config.entities, type);
  if (!entity) {
    if (mapping.entity || mapping.fields) complain(["entity"], `"${type}" is not among the entities`);
    return;
  }
  for (const name of Object.keys(mapping.fields ?? {})) {
    if (!own(entity.fields, name)) complain(["fields", name], `${type} has no such field`);
  }
}

export const configSchema = documentSchema.superRefine((config, context) => {
  const under =
    (...prefix: string[]): Complain =>
    (path, message) =>
      context.addIssue({ code: "custom", path: [...prefix, ...path], message });
  for (const [type, entity] of Object.entries(config.entities)) checkEntity(entity, under("entities", type));
  for (const [source, settings] of Object.entries(config.sources ?? {})) {
    for (const [type, mappings] of Object.entries(settings.facets ?? {})) {
      const path = ["sources", source, "facets", type];
      for (const mapping of mappings) {
        checkMapping(config, mapping.entity ?? type, mapping, under(...path));
        for (const [name, part] of Object.entries(mapping.parts ?? {})) {
          checkMapping(config, part.entity, part, under(...path, "parts", name));
        }
      }
    }
  }
  if (config.sources?.[ANY_SOURCE]?.duplicateFree) {
    under("sources", ANY_SOURCE)(["duplicateFree"], "set it on each source by name");
  }
});

export function matchingConfig(config: Config, entityType: string): MatchingConfig {
  const { fields, thresholds } = config.entities[entityType];
  const duplicateFreeSources = Object.entries(config.sources ?? {})
    .filter(([, source]) => source.duplicateFree)
    .map(([name]) => name);
  return { fields, thresholds, duplicateFreeSources };
}
