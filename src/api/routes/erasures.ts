import { z } from "zod";
import { liftErasure, listErasures } from "../../services/erasures.js";
import { erasureView } from "../../views/admin.js";
import { facetRefSchema, pageOf, pagingQuery } from "../../views/common.js";
import type { App, Services } from "../route.js";

const tags = ["Records"];

export function erasureRoutes(app: App, services: Services): void {
  app.get(
    "/v1/erasures",
    {
      schema: {
        tags,
        summary: "List erasures, newest first",
        querystring: pagingQuery,
        response: { 200: pageOf(erasureView) },
      },
    },
    ({ query }) => listErasures(services, query),
  );

  app.delete(
    "/v1/sources/:source/erasures/:externalId",
    {
      schema: {
        tags,
        summary: "Lift an erasure, so that the record may be sent again",
        params: facetRefSchema,
        response: { 204: z.undefined() },
      },
    },
    async ({ params }, reply) => {
      await liftErasure(services, params);
      return reply.code(204).send(undefined);
    },
  );
}
