import type { FastifyReply } from "fastify";
import { z } from "zod";
import { MEDIA_TYPES } from "../../formats/format.js";
import { nameSchema, timestampMs, timestampSchema } from "../../ingest/record.js";
import { awaitRun, getRun, keptRows, listRuns, replayRun, requestRun } from "../../services/pull-runs.js";
import { cancelBackfill, listPulls, startBackfill } from "../../services/pulls.js";
import { landPush } from "../../services/pushes.js";
import { anyValue, flag, pageOf, pagingQuery } from "../../views/common.js";
import { loadReportView } from "../../views/loads.js";
import { pullView, type RunView, runView } from "../../views/pulls.js";
import { type App, acceptedOrDone, idParams, type Services, waitQuery, whileConnected } from "../route.js";

const SOURCE = "/v1/sources/:source";
const PULL = `${SOURCE}/pulls/:type`;
const RUN = `${SOURCE}/runs/:id`;
const tags = ["Pulls"];
const sourceParams = z.object({ source: nameSchema });
const pullParams = sourceParams.extend({ type: nameSchema });
const runParams = sourceParams.extend(idParams.shape);

function readingRoutes(app: App, services: Services): void {
  app.get(
    "/v1/pulls",
    {
      config: { access: "read" },
      schema: {
        tags,
        summary: "List pulls, with their watermarks, last runs and last errors",
        querystring: z.strictObject({ source: nameSchema.optional() }),
        response: { 200: pageOf(pullView) },
      },
    },
    async ({ query }) => ({ items: await listPulls(services, query.source), next: null }),
  );

  app.get(
    `${SOURCE}/runs`,
    {
      config: { access: "anyKey" },
      schema: {
        tags,
        summary: "List a source's runs, newest first",
        params: sourceParams,
        querystring: pagingQuery.extend({ type: nameSchema.optional() }),
        response: { 200: pageOf(runView) },
      },
    },
    ({ params, query }) => listRuns(services, params.source, query),
  );

  app.get(
    RUN,
    {
      config: { access: "anyKey" },
      schema: { tags, summary: "Read a run", params: runParams, response: { 200: runView } },
    },
    ({ params }) => getRun(services, params),
  );

  app.get(
    `${RUN}/pages/:number`,
    {
      schema: {
        tags,
        summary: "Read the rows of a kept page",
        params: runParams.extend({ number: z.coerce.number().int().min(1) }),
        response: { 200: z.object({ items: z.array(anyValue) }) },
      },
    },
    async ({ params }) => ({ items: await keptRows(services, params, params.number) }),
  );
}

function runningRoutes(app: App, services: Services): void {
  const response = acceptedOrDone(runView);
  const answer = async (run: RunView, wait: boolean | undefined, reply: FastifyReply): Promise<RunView> => {
    const ended = wait ? await awaitRun(services, run, whileConnected(reply)) : undefined;
    reply.code(ended ? 200 : 202);
    return ended ?? run;
  };

  app.post(
    `${PULL}/runs`,
    {
      config: { access: "ingest" },
      schema: {
        tags,
        summary: "Pull now",
        params: pullParams,
        querystring: waitQuery.extend({
          full: flag.meta({ description: "Take a snapshot, even if the pull is incremental." }),
        }),
        response,
      },
    },
    async ({ params, query, key }, reply) =>
      answer(await requestRun(services, params, key.name, query.full), query.wait, reply),
  );

  app.post(
    `${RUN}/replay`,
    {
      config: { access: "ingest" },
      schema: {
        tags,
        summary: "Load a run's kept pages again",
        params: runParams,
        querystring: waitQuery,
        response,
      },
    },
    async ({ params, query }, reply) => answer(await replayRun(services, params), query.wait, reply),
  );

  app.put(
    `${PULL}/backfill`,
    {
      schema: {
        tags,
        summary: "Start or resume a backfill",
        params: pullParams,
        body: z.strictObject({ from: timestampSchema, to: timestampSchema.optional() }),
        response: { 202: pullView },
      },
    },
    async ({ params, body: { from, to } }, reply) =>
      reply
        .code(202)
        .send(await startBackfill(services, params, timestampMs(from), to ? timestampMs(to) : undefined)),
  );

  app.delete(
    `${PULL}/backfill`,
    { schema: { tags, summary: "Cancel a backfill", params: pullParams, response: { 204: z.undefined() } } },
    async ({ params }, reply) => {
      await cancelBackfill(services, params);
      return reply.code(204).send(undefined);
    },
  );
}

function pushRoute(app: App, services: Services): void {
  app.removeAllContentTypeParsers();
  app.addContentTypeParser("*", { parseAs: "buffer" }, (_request, body, done) => done(null, body));
  app.post(
    `${SOURCE}/pushes`,
    {
      config: { access: "open", bodies: { [MEDIA_TYPES.json]: anyValue } },
      schema: {
        tags,
        summary: "Land a provider's webhook, signed with a shared secret",
        params: sourceParams,
        response: { 200: z.object({ duplicate: z.literal(true) }), 202: loadReportView },
      },
    },
    async ({ params, headers, body = Buffer.alloc(0) }, reply) => {
      const report = await landPush(services, params.source, { headers, body: body as Buffer });
      return report ? reply.code(202).send(report) : reply.code(200).send({ duplicate: true });
    },
  );
}

export async function pullRoutes(app: App, services: Services): Promise<void> {
  readingRoutes(app, services);
  runningRoutes(app, services);
  await app.register(async (raw: App) => pushRoute(raw, services));
}
