/** A model's JSON, and the built-in model that applies until one is trained. */
import { z } from "zod";
import { Problem } from "../../core/errors.js";
import { own } from "../../core/json.js";
import { ENGINE_VERSION } from "../kinds/index.js";
import { type Column, isStreet, type Layout } from "../profiles/columns.js";
import type { Model } from "../resolver.js";
import { levelsOf } from "./comparer.js";

const chance = z.number().gt(0).max(1);

const fieldModelSchema = z.object({
  kind: z.string(),
  /** `bits` is log2(m / u), for the reader. */
  levels: z.record(z.string(), z.object({ m: chance, u: chance, bits: z.number().optional() })),
  /** The chance that a stranger holds a given value that `commonValues` does not list. */
  rareValue: chance,
  commonValues: z.array(z.tuple([z.string(), chance])),
  /** How much each common word tells, against 1 for a rare one. */
  commonWords: z.array(z.tuple([z.string(), chance])),
});

/** Pairs that are not one thing and yet have much in common: a household, a building, a chain. */
const relationSchema = z.object({
  priorBits: z.number(),
  /** By field, how often such a pair shares it as two facets of one entity would. */
  shares: z.record(z.string(), z.number().min(0).max(1)),
});

const modelSchema = z.object({
  engineVersion: z.number(),
  facets: z.number(),
  /** Log2 odds that two facets taken at random are one entity. */
  priorBits: z.number(),
  /** How far past the threshold a score must be to outweigh a plain contradiction. */
  contradictionBits: z.number(),
  /** How many distinct records the entity of a typical one has. */
  usualSize: z.number().min(1),
  /** What each doubling past that size adds to a score. */
  sizeBits: z.number(),
  fields: z.record(z.string(), fieldModelSchema),
  relations: z.record(z.string(), relationSchema),
});

export type FieldModel = z.infer<typeof fieldModelSchema>;
export type Relation = z.infer<typeof relationSchema>;
export type Parameters = z.infer<typeof modelSchema>;

/** Street, town and postcode count once, under this name. */
export const LOCATION = "location";

/** Town and postcode without the street. Only relations are weighed by it. */
export const AREA = "area";

export const unitOf = (column: Column): string => (column.role === "location" ? LOCATION : column.name);

/** As if among millions, so that the built-in model is safe at any size. */
const PERSON_PRIOR_BITS = -20.5;
const THING_PRIOR_BITS = -16;
const THING_SIZE_BITS = 1;
/** A person with many records also shows that the data is denser than so low a prior assumes. */
const PERSON_SIZE_BITS = 3.5;

/** By role, else by kind. Twins share a birth date, and a junior his father's given name. */
const HOUSEHOLD: Record<string, number> = {
  given: 0.02,
  middle: 0.02,
  generation: 0,
  birth: 0.02,
  gender: 0,
  family: 0.8,
  location: 0.95,
  phone: 0.5,
  email: 0.15,
  code: 0.005,
};
const BUILDING: Record<string, number> = { title: 0.002, location: 1, phone: 0.3, code: 0.01 };
const CHAIN: Record<string, number> = { title: 1, location: 0, area: 0.5, phone: 0.1, domain: 1, code: 0.05 };
const CHAIN_BITS = -1;
const USUAL_SHARE = 0.2;
/** More than twins who share everything else can reach. */
const CONTRADICTION_BITS = 7;

function relation({ columns }: Layout, priorBits: number, shares: Record<string, number>): Relation {
  const shareOf = ({ role, kind }: Column): number => shares[role] ?? shares[kind] ?? USUAL_SHARE;
  const byUnit = Object.fromEntries(columns.map((column) => [unitOf(column), shareOf(column)]));
  return { priorBits, shares: { [AREA]: shares[AREA] ?? 0, ...byUnit } };
}

function builtInField(column: Column): FieldModel {
  // The ladder is made for birth dates, and other dates differ more often.
  const drift = column.kind === "date" && column.role !== "birth" ? 0.2 : 0;
  const levels = levelsOf(column).map(({ name, m, u }) => [name, { m: (1 - drift) * m + drift * u, u }]);
  return {
    kind: column.kind,
    levels: Object.fromEntries(levels),
    rareValue: column.ladder.levels[0].u,
    commonValues: [],
    commonWords: [],
  };
}

export function builtInParameters(layout: Layout): Parameters {
  const isPerson = layout.nameFields.length > 0;
  const priorBits = isPerson ? PERSON_PRIOR_BITS : THING_PRIOR_BITS;
  const has = (role: string): boolean => layout.columns.some((column) => column.role === role);
  const hasStreet = layout.columns.some(isStreet);
  const relations: Parameters["relations"] = {};
  if (isPerson) relations.household = relation(layout, priorBits + 0.5, HOUSEHOLD);
  else if (has("title") && has("location")) {
    relations.building = relation(layout, priorBits, BUILDING);
    // With no street to go by, branches can only be told apart by their towns.
    relations.chain = relation(layout, priorBits + CHAIN_BITS, hasStreet ? CHAIN : { ...CHAIN, [AREA]: 0 });
  }
  return {
    engineVersion: ENGINE_VERSION,
    facets: 0,
    priorBits,
    contradictionBits: CONTRADICTION_BITS,
    usualSize: 3,
    // The size of one site says nothing about whether the next is the same one.
    sizeBits: isPerson ? PERSON_SIZE_BITS : hasStreet ? 0 : THING_SIZE_BITS,
    fields: Object.fromEntries(layout.columns.map((column) => [column.name, builtInField(column)])),
    relations,
  };
}

/** The model's figures, with built-in ones for any field that has changed since it was trained. */
export function parametersOf(layout: Layout, model: Model | undefined): Parameters {
  const builtIn = builtInParameters(layout);
  if (model === undefined) return builtIn;
  const parsed = modelSchema.safeParse(model);
  if (!parsed.success) {
    const [{ path, message }] = parsed.error.issues;
    throw new Problem(
      "invalid_config",
      `The model is not valid at ${path.join(".") || "its top"}: ${message}`,
    );
  }
  const trained = parsed.data;
  const fields = Object.entries(builtIn.fields).map(([name, usual]) => {
    const field = own(trained.fields, name);
    const fits =
      field?.kind === usual.kind && Object.keys(usual.levels).every((level) => field.levels[level]);
    return [name, fits ? field : usual];
  });
  const relations = Object.entries(builtIn.relations).map(([name, usual]) => {
    const { priorBits = trained.priorBits, shares = {} } = own(trained.relations, name) ?? {};
    return [name, { priorBits, shares: { ...usual.shares, ...shares } }];
  });
  return { ...trained, fields: Object.fromEntries(fields), relations: Object.fromEntries(relations) };
}
