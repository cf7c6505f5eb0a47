import { z } from "zod";
import { nameSchema } from "../../ingest/record.js";
import { discardLoad, releaseLoad, revertLoad } from "../../services/load-decisions.js";
import { describeLoad, listHeldRecords, listLoads, requireLoad } from "../../services/load-history.js";
import { discardRecord, listQuarantined, releaseRecord } from "../../services/quarantine.js";
import { pageOf, pagingQuery } from "../../views/common.js";
import { loadReportView } from "../../views/loads.js";
import { heldRecordView, loadView, quarantinedView } from "../../views/sources.js";
import {
  type App,
  acceptedOrDone,
  idParams,
  type Services,
  statusAfterWait,
  waitQuery,
  whileConnected,
} from "../route.js";

const LOADS = "/v1/sources/:source/loads";
const QUARANTINE = "/v1/sources/:source/quarantine";
const tags = ["Loads"];
const ofSource = z.object({ source: nameSchema });
const params = idParams.extend(ofSource.shape);
const anyKey = { access: "anyKey" } as const;
const steward = { access: "steward" } as const;

const DECISIONS = [
  ["release", releaseLoad, "Land a held load"],
  ["discard", discardLoad, "Give a held load up"],
  ["revert", revertLoad, "Withdraw a load's versions, so that the earlier ones return"],
] as const;

export function loadRoutes(app: App, services: Services): void {
  const loadsQuery = pagingQuery.extend({ state: z.literal("held").optional() });
  app.get(
    LOADS,
    {
      config: anyKey,
      schema: {
        tags,
        summary: "List a source's loads, newest first",
        params: ofSource,
        querystring: loadsQuery,
        response: { 200: pageOf(loadView) },
      },
    },
    ({ params, query }) => listLoads(services, params.source, query),
  );

  app.get(
    `${LOADS}/:id`,
    { config: anyKey, schema: { tags, summary: "Read a load", params, response: { 200: loadView } } },
    async ({ params }) => describeLoad((await requireLoad(services, params)).body),
  );

  app.get(
    `${LOADS}/:id/records`,
    {
      config: anyKey,
      schema: {
        tags,
        summary: "List the records of a load that was held",
        params,
        querystring: pagingQuery,
        response: { 200: pageOf(heldRecordView) },
      },
    },
    ({ params, query }) => listHeldRecords(services, params, query),
  );

  for (const [verb, decide, summary] of DECISIONS) {
    app.post(
      `${LOADS}/:id/${verb}`,
      {
        config: steward,
        schema: { tags, summary, params, querystring: waitQuery, response: acceptedOrDone(loadView) },
      },
      async ({ params, query, key }, reply) => {
        const load = await decide(services, params, key.name);
        return reply.code(await statusAfterWait(services, query.wait, reply)).send(load);
      },
    );
  }

  app.get(
    QUARANTINE,
    {
      config: anyKey,
      schema: {
        tags,
        summary: "List records in quarantine, newest first",
        params: ofSource,
        querystring: pagingQuery,
        response: { 200: pageOf(quarantinedView) },
      },
    },
    ({ params, query }) => listQuarantined(services, params.source, query),
  );

  app.post(
    `${QUARANTINE}/:id/release`,
    {
      config: steward,
      schema: {
        tags,
        summary: "Land a record that a check stopped",
        params,
        querystring: waitQuery,
        response: acceptedOrDone(loadReportView),
      },
    },
    async ({ params, query, key }, reply) => {
      const report = await releaseRecord(
        services,
        params,
        key.name,
        query.wait ? whileConnected(reply) : undefined,
      );
      return reply.code(report.results ? 200 : 202).send(report);
    },
  );

  app.delete(
    `${QUARANTINE}/:id`,
    {
      config: steward,
      schema: {
        tags,
        summary: "Drop a record that a check stopped",
        params,
        response: { 204: z.undefined() },
      },
    },
    async ({ params }, reply) => {
      await discardRecord(services, params);
      return reply.code(204).send(undefined);
    },
  );
}
