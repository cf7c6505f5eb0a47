import { z } from "zod";
import { REVIEW_REASONS } from "../../../core/review.js";
import { nameSchema } from "../../ingest/record.js";
import { getDecision, listDecisions, makeDecision, undoDecision } from "../../services/decisions.js";
import { decideReview, getReview, listReviews } from "../../services/reviews.js";
import { facetRefSchema, pageOf, pagingQuery } from "../../views/common.js";
import {
  decisionRequestSchema,
  decisionView,
  reviewVerdictSchema,
  reviewView,
} from "../../views/stewardship.js";
import {
  type App,
  acceptedOrDone,
  idParams as params,
  type Services,
  statusAfterWait,
  waitQuery,
} from "../route.js";

const read = { access: "read" } as const;
const decide = { access: "steward" } as const;
const tags = ["Stewardship"];
const decided = { querystring: waitQuery, response: acceptedOrDone(decisionView) };

const reviewQuery = pagingQuery.extend({
  type: nameSchema.optional(),
  source: nameSchema.optional(),
  reason: z.enum(REVIEW_REASONS).optional(),
});

const decisionQuery = pagingQuery
  .extend(facetRefSchema.partial().shape)
  .refine(
    ({ source, externalId }) => (source === undefined) === (externalId === undefined),
    "give both source and externalId, or neither",
  );

export function stewardshipRoutes(app: App, services: Services): void {
  app.get(
    "/v1/reviews",
    {
      config: read,
      schema: {
        tags,
        summary: "List doubtful matches, most at stake first",
        querystring: reviewQuery,
        response: { 200: pageOf(reviewView) },
      },
    },
    ({ query }) => listReviews(services, query),
  );

  app.get(
    "/v1/reviews/:id",
    { config: read, schema: { tags, summary: "Read a review", params, response: { 200: reviewView } } },
    ({ params }) => getReview(services, params.id),
  );

  app.post(
    "/v1/reviews/:id/decision",
    {
      config: decide,
      schema: { tags, summary: "Settle a review", params, body: reviewVerdictSchema, ...decided },
    },
    async ({ params, body, key, query }, reply) => {
      const decision = await decideReview(services, params.id, body, key.name);
      return reply.code(await statusAfterWait(services, query.wait, reply)).send(decision);
    },
  );

  app.post(
    "/v1/decisions",
    { config: decide, schema: { tags, summary: "Make a decision", body: decisionRequestSchema, ...decided } },
    async ({ body, key, query }, reply) => {
      const decision = await makeDecision(services, body, key.name);
      return reply.code(await statusAfterWait(services, query.wait, reply)).send(decision);
    },
  );

  app.delete(
    "/v1/decisions/:id",
    { config: decide, schema: { tags, summary: "Undo a decision", params, ...decided } },
    async ({ params, key, query }, reply) => {
      const decision = await undoDecision(services, params.id, key.name);
      return reply.code(await statusAfterWait(services, query.wait, reply)).send(decision);
    },
  );

  app.get(
    "/v1/decisions",
    {
      config: read,
      schema: {
        tags,
        summary: "The audit trail, newest first",
        querystring: decisionQuery,
        response: { 200: pageOf(decisionView) },
      },
    },
    ({ query: { source, externalId, ...paging } }) =>
      listDecisions(services, paging, source && externalId ? { source, externalId } : undefined),
  );

  app.get(
    "/v1/decisions/:id",
    { config: read, schema: { tags, summary: "Read a decision", params, response: { 200: decisionView } } },
    ({ params }) => getDecision(services, params.id),
  );
}
