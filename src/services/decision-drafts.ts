/** Checks what a steward asks for against the facets and the configuration, and notes what they saw. */
import { Problem } from "../../core/errors.js";
import { type FacetKey, type FacetRef, facetKey } from "../../core/facet.js";
import { type Json, own } from "../../core/json.js";
import type { Locale } from "../../core/value.js";
import { goldenValue } from "../../resolvers/kinds/index.js";
import type { EntityConfig, FieldConfig } from "../config/schema.js";
import { fieldValue } from "../ingest/fields.js";
import { localeOf } from "../ingest/mapping.js";
import { readConfig } from "../state/configs.js";
import type { Decision } from "../state/decisions.js";
import { typeOfShard } from "../state/lanes.js";
import type { StoredFacet } from "../store/store.js";
import type { DecisionRequest } from "../views/stewardship.js";
import { survivalsOf } from "../worker/content.js";
import type { Context } from "./context.js";
import { valuesDigest } from "./lineage.js";
import { ask, requireType } from "./matching.js";

type Draft = Pick<Decision, "ruling" | "shown" | "replaced">;

/** The evidence is for the audit trail only, so a busy worker must not hold up the decision. */
const EVIDENCE_TIMEOUT_MS = 2000;

function refuse(message: string): Problem {
  return new Problem("invalid_decision", message);
}

function keysOf(refs: FacetRef[]): FacetKey[] {
  return [...new Set(refs.map(facetKey))].sort();
}

async function requireFacets({ store }: Context, refs: FacetRef[]): Promise<StoredFacet[]> {
  const facets = (await store.getFacets(refs.map(facetKey))).map((facet, at) => {
    if (facet && !facet.deleted) return facet;
    throw new Problem(
      "not_found",
      `The source "${refs[at].source}" has no live record "${refs[at].externalId}".`,
    );
  });
  const other = facets.find(({ entityType }) => entityType !== facets[0].entityType);
  if (other)
    throw refuse(
      `Its facets must be of one entity type, and these are ${facets[0].entityType} and ${other.entityType}.`,
    );
  return facets;
}

function requireField(entity: EntityConfig, name: string): FieldConfig {
  const field = own(entity.fields, name);
  if (!field)
    throw refuse(
      `field: there is no field "${name}". The fields are ${Object.keys(entity.fields).join(", ")}.`,
    );
  return field;
}

/** A steward's value is as canonical as a source's. Null takes the field out of the golden record. */
function canonical(field: FieldConfig, value: Json, locale: Locale): Json {
  if (value === null || !field.kind) return value;
  if (Array.isArray(value)) return value.map((item) => canonical(field, item, locale));
  const parsed = fieldValue(field, value, locale);
  const golden = goldenValue(field.kind, parsed);
  if (golden === undefined) throw refuse(`value: ${parsed.problem}`);
  return golden;
}

export async function draftDecision(context: Context, id: string, request: DecisionRequest): Promise<Draft> {
  const { config } = await readConfig(context.store);
  const locale = localeOf(config);
  if (request.verdict === "ignore") {
    const { type: entityType, field } = request;
    const { key, problem } = fieldValue(
      requireField(requireType(config, entityType), field),
      request.value,
      locale,
    );
    if (key === null) throw refuse(`value: it is no evidence as it is (${problem}).`);
    return { ruling: { id, verdict: "ignore", entityType, field, key }, shown: null, replaced: null };
  }
  if (request.verdict === "override") {
    const { field } = request;
    const facets = await requireFacets(context, request.facets);
    const entity = own(config.entities, facets[0].entityType);
    const value = entity ? canonical(requireField(entity, field), request.value, locale) : request.value;
    const keys = keysOf(request.facets);
    const replaced = valuesDigest(survivalsOf(entity, facets, []).get(field)?.candidates ?? [], keys);
    return { ruling: { id, verdict: "override", facets: keys, field, value }, shown: null, replaced };
  }
  const [{ shard, entityType }] = await requireFacets(context, [...request.left, ...request.right]);
  if (!shard || typeOfShard(shard) === null)
    throw refuse(`No entity type takes records of type ${entityType}, so they are never matched.`);
  const [left, right] = [keysOf(request.left), keysOf(request.right)];
  if (new Set([...left, ...right]).size < left.length + right.length)
    throw refuse("A facet cannot be on both sides.");
  const shown = await ask(context, shard, { kind: "compare", left, right }, EVIDENCE_TIMEOUT_MS).catch(
    () => null,
  );
  return { ruling: { id, verdict: request.verdict, left, right }, shown, replaced: null };
}
