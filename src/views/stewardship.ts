import { z } from "zod";
import type { Json } from "../../core/json.js";
import { REVIEW_REASONS } from "../../core/review.js";
import { anyValue, entityIdSchema, facetRefSchema, facetRefView, time } from "./common.js";
import { comparisonView } from "./matching.js";

export const reviewView = z
  .object({
    id: z.string(),
    version: z.int().meta({ description: "Differs once the review or one of its entities has changed." }),
    type: z.string(),
    reason: z.enum(REVIEW_REASONS),
    probability: z.number(),
    entities: z.array(entityIdSchema),
    field: z
      .string()
      .optional()
      .meta({ description: "For a collision, the identifier that the entities share." }),
  })
  .meta({ id: "Review" });
export type ReviewView = z.infer<typeof reviewView>;

const note = z.string().max(10_000).nullish();
const facets = z.array(facetRefSchema).min(1).max(100_000);
const value = z
  .custom<Json>((given) => given !== undefined, "it is missing")
  .meta({ description: "Any JSON value." });

export const reviewVerdictSchema = z.strictObject({
  verdict: z.enum(["match", "distinct"]),
  version: z.int().optional(),
  note,
});
export type ReviewVerdict = z.infer<typeof reviewVerdictSchema>;

export const decisionRequestSchema = z.discriminatedUnion("verdict", [
  z.strictObject({ verdict: z.enum(["match", "distinct"]), left: facets, right: facets, note }),
  z.strictObject({ verdict: z.literal("override"), facets, field: z.string().min(1).max(200), value, note }),
  z.strictObject({ verdict: z.literal("ignore"), type: z.string(), field: z.string(), value, note }),
]);
export type DecisionRequest = z.infer<typeof decisionRequestSchema>;

const signatureView = z.object({ by: z.string(), at: time });

export const decisionView = signatureView
  .extend({
    id: z.string(),
    verdict: z.enum(["match", "distinct", "override", "ignore"]),
    left: z.array(facetRefView).optional(),
    right: z.array(facetRefView).optional(),
    facets: z.array(facetRefView).optional(),
    type: z.string().optional(),
    field: z.string().optional(),
    value: anyValue.optional(),
    note: z.string().nullable(),
    reviewId: z.string().nullable(),
    shown: comparisonView.nullable().meta({ description: "The evidence at the time." }),
    undone: signatureView.nullable(),
  })
  .meta({ id: "Decision" });
export type DecisionView = z.infer<typeof decisionView>;
