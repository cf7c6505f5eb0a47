import { z } from "zod";
import { objectSchema } from "../../ingest/record.js";
import { requireEntity } from "../../services/entities.js";
import { compareSides, explainEntity, matchFields } from "../../services/matching.js";
import { entityRefSchema } from "../../views/common.js";
import { comparisonView, explanationView, matchView } from "../../views/matching.js";
import { type App, idParams, type Services } from "../route.js";

const config = { access: "read" } as const;
const tags = ["Matching"];

const matchRequest = z.strictObject({
  type: z.string(),
  fields: objectSchema,
  limit: z.int().min(1).max(100).optional(),
});
const compareRequest = z.strictObject({ left: entityRefSchema, right: entityRefSchema });

export function matchingRoutes(app: App, services: Services): void {
  app.post(
    "/v1/match",
    {
      config,
      schema: {
        tags,
        summary: "Find the entities that some values belong to",
        body: matchRequest,
        response: { 200: z.object({ items: z.array(matchView) }) },
      },
    },
    async ({ body }) => ({ items: await matchFields(services, body.type, body.fields, body.limit ?? 10) }),
  );

  app.post(
    "/v1/compare",
    {
      config,
      schema: {
        tags,
        summary: "Why two facets or entities match, or why not",
        body: compareRequest,
        response: { 200: comparisonView },
      },
    },
    ({ body }) => compareSides(services, body.left, body.right),
  );

  app.get(
    "/v1/entities/:id/explain",
    {
      config,
      schema: {
        tags,
        summary: "Why an entity's facets are one",
        params: idParams,
        response: { 200: explanationView },
      },
    },
    async ({ params }) => explainEntity(services, await requireEntity(services, params.id)),
  );
}
