import { z } from "zod";
import { EDGE_STATUSES } from "../../core/edge.js";
import { nameSchema } from "../ingest/record.js";
import { anyObject, anyValue, facetRefView, time } from "./common.js";

export const ROLES = ["ingest", "read", "steward", "admin"] as const;
export type Role = (typeof ROLES)[number];

export const keyRequestSchema = z
  .strictObject({
    name: nameSchema,
    role: z.enum(ROLES),
    sources: z.array(nameSchema).min(1).max(1000).optional(),
    expiresAt: z.iso.datetime({ offset: true }).optional(),
    requestsPerSecond: z.int().min(1).optional(),
  })
  .refine(({ role, sources }) => (role === "ingest") === (sources !== undefined), {
    path: ["sources"],
    error: "an ingest key names its sources, and no other key does",
  });
export type KeyRequest = z.infer<typeof keyRequestSchema>;

export const keyView = z
  .object({
    id: z.string(),
    name: z.string(),
    role: z.enum(ROLES),
    sources: z.array(z.string()),
    createdAt: time.nullable(),
    expiresAt: time.nullable(),
    requestsPerSecond: z.int().nullable(),
  })
  .meta({ id: "Key" });
export type KeyView = z.infer<typeof keyView>;

export const configView = z
  .object({ version: z.int(), createdAt: time, by: z.string(), text: z.string(), config: anyObject })
  .meta({ id: "ConfigVersion" });
export type ConfigView = z.infer<typeof configView>;

const trainingView = z.object({
  version: z.int().meta({ description: "0 stands for the built-in weights." }),
  trainedAt: time.nullable(),
  facets: z.int().meta({ description: "How many facets it was trained on." }),
});

export const modelView = z
  .object({
    version: z.int(),
    entities: z.record(z.string(), trainingView.extend({ model: anyObject.nullable() })),
  })
  .meta({ id: "Model" });
export type ModelView = z.infer<typeof modelView>;

export const trainingListView = trainingView.extend({ type: z.string() });

export const statusView = z
  .object({
    facets: z.int(),
    entities: z.int(),
    backlog: z.int().meta({ description: "0 when all that was accepted is resolved." }),
    reviews: z.int(),
    setAside: z.int().meta({ description: "Facets that the resolver could not handle." }),
    edges: z.record(z.enum(EDGE_STATUSES), z.int()),
    sources: z.record(z.string(), z.object({ facets: z.int() })),
    types: z.record(z.string(), z.object({ facets: z.int(), entities: z.int() })),
    configVersion: z.int(),
    model: z.object({
      version: z.int(),
      outgrown: z
        .array(z.string())
        .meta({ description: "Entity types with far more facets than their model has seen." }),
    }),
    cursor: z.int().meta({ description: "The end of the change feed." }),
  })
  .meta({ id: "Status" });
export type StatusView = z.infer<typeof statusView>;

const exampleView = z.object({
  kind: z.string(),
  entityId: z.string(),
  successors: z.array(z.string()),
  joined: z.array(facetRefView),
  left: z.array(facetRefView),
  fields: z.array(z.object({ field: z.string(), from: anyValue, to: anyValue })),
});

export const previewView = z
  .object({
    restaged: z.int().meta({ description: "Facets whose values would be derived differently." }),
    merges: z.int(),
    splits: z.int(),
    created: z.int(),
    deleted: z.int(),
    changedValues: z.int().meta({ description: "Golden values of entities that would keep their ids." }),
    reviews: z.int().meta({ description: "How much the review queue would grow, or shrink." }),
    examples: z
      .array(exampleView)
      .meta({ description: "Some events of each kind. An id such as `new-1` is yet to be made." }),
  })
  .meta({ id: "Preview" });
export type PreviewView = z.infer<typeof previewView>;

export const erasureView = z.object({ id: z.string(), by: z.string(), at: time }).meta({ id: "Erasure" });
export type ErasureView = z.infer<typeof erasureView>;
