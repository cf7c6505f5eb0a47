import type { FastifyReply } from "fastify";
import { z } from "zod";
import { Problem } from "../../../core/errors.js";
import { formatOfMediaType, MEDIA_TYPES } from "../../formats/format.js";
import { readArrivals } from "../../ingest/intake.js";
import { nameSchema, objectSchema, recordSchema, timestampMs, timestampSchema } from "../../ingest/record.js";
import { getFacet, listFacets, listVersions } from "../../services/facets.js";
import { deleteRecord, landRecords, patchRecord } from "../../services/loads.js";
import { facetRefSchema, flag, pageOf, pagingQuery } from "../../views/common.js";
import { facetView, type LoadReport, loadReportView, versionView } from "../../views/loads.js";
import { streamBodies, withBody } from "../body.js";
import { type App, acceptedOrDone, type Services, waitQuery, whileConnected } from "../route.js";

const RECORDS = "/v1/sources/:source/records";
const RECORD = `${RECORDS}/:externalId`;
const tags = ["Records"];
const sourceParams = z.object({ source: nameSchema });
const response = acceptedOrDone(loadReportView);

const loadQuery = waitQuery.extend({
  type: nameSchema.optional().meta({ description: "The type of a table's records, and of a snapshot." }),
  id: nameSchema.optional().meta({ description: "A table's key column; `id` by default." }),
  timestamp: nameSchema.optional().meta({ description: "A table's last-changed column." }),
  delimiter: z.string().length(1).optional(),
  sheet: nameSchema.optional(),
  asOf: timestampSchema.optional().meta({ description: "Dates the undated records that changed." }),
  snapshot: flag.meta({ description: "Tombstone the source's facets of `type` that the body lacks." }),
  file: nameSchema.optional().meta({ description: "The file's name, for lineage." }),
});

const file = z.string().meta({ format: "binary" });
const bodies = {
  [MEDIA_TYPES.json]: z.union([recordSchema, z.array(recordSchema)]),
  [MEDIA_TYPES.ndjson]: file,
  [MEDIA_TYPES.csv]: file,
  [MEDIA_TYPES.xlsx]: file,
};

function waiting({ wait }: { wait?: boolean }, reply: FastifyReply): AbortSignal | undefined {
  return wait ? whileConnected(reply) : undefined;
}

function answer(reply: FastifyReply, report: LoadReport): LoadReport {
  reply.code(report.results ? 200 : 202);
  return report;
}

export async function recordRoutes(app: App, services: Services): Promise<void> {
  await app.register(async (streaming: App) => {
    streamBodies(streaming);
    streaming.post(
      RECORDS,
      {
        config: { access: "ingest", bodies },
        schema: { tags, summary: "Land records", params: sourceParams, querystring: loadQuery, response },
      },
      (request, reply) => {
        const { query, params, headers } = request;
        if (query.snapshot && !query.type)
          throw new Problem("invalid_request", "type: a snapshot must say which type of records it lists.");
        const format = formatOfMediaType(headers["content-type"]);
        return withBody(request, async (bytes) => {
          const report = await landRecords(
            services,
            params.source,
            readArrivals({ ...query, ...format, bytes }),
            {
              file: query.file,
              asOfMs: query.asOf ? timestampMs(query.asOf) : undefined,
              snapshotOf: query.snapshot ? query.type : undefined,
              wait: waiting(query, reply),
            },
          );
          return answer(reply, report);
        });
      },
    );
  });

  app.patch(
    RECORD,
    {
      config: { access: "ingest" },
      schema: {
        tags,
        summary: "Merge a patch into a record",
        params: facetRefSchema,
        querystring: waitQuery,
        body: objectSchema,
        response,
      },
    },
    async ({ params, body, query }, reply) =>
      answer(reply, await patchRecord(services, params, body, { wait: waiting(query, reply) })),
  );

  const deleteQuery = waitQuery.extend({
    timestamp: timestampSchema.optional(),
    sequence: z.coerce.number().int().optional(),
  });
  app.delete(
    RECORD,
    {
      config: { access: "ingest" },
      schema: {
        tags,
        summary: "Tombstone a record",
        params: facetRefSchema,
        querystring: deleteQuery,
        response,
      },
    },
    async ({ params, query }, reply) =>
      answer(reply, await deleteRecord(services, params, { ...query, wait: waiting(query, reply) })),
  );

  app.get(
    RECORDS,
    {
      config: { access: "anyKey" },
      schema: {
        tags,
        summary: "List a source's records",
        params: sourceParams,
        querystring: pagingQuery,
        response: { 200: pageOf(facetView) },
      },
    },
    ({ params, query }) => listFacets(services, params.source, query),
  );

  app.get(
    RECORD,
    {
      config: { access: "anyKey" },
      schema: {
        tags,
        summary: "Read a record as it was sent",
        params: facetRefSchema,
        response: { 200: facetView },
      },
    },
    ({ params }) => getFacet(services, params),
  );

  app.get(
    `${RECORD}/versions`,
    {
      config: { access: "anyKey" },
      schema: {
        tags,
        summary: "List a record's versions, newest first",
        params: facetRefSchema,
        querystring: pagingQuery,
        response: { 200: pageOf(versionView) },
      },
    },
    ({ params, query }) => listVersions(services, params, query),
  );
}
