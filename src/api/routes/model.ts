import { z } from "zod";
import { activateModel, getModel, listModels, trainModel } from "../../services/models.js";
import { modelView, previewView, trainingListView } from "../../views/admin.js";
import { flag, pageOf, pagingQuery } from "../../views/common.js";
import {
  type App,
  acceptedOrDone,
  type Services,
  statusAfterWait,
  versionParams,
  waitQuery,
  whileConnected,
} from "../route.js";

const read = { access: "read" } as const;
const tags = ["Model"];

export function modelRoutes(app: App, services: Services): void {
  app.post(
    "/v1/model/train",
    {
      schema: {
        tags,
        summary: "Train a new model on the current facets",
        querystring: waitQuery.extend({
          activate: flag.meta({
            description: "`false` keeps the active model, so that the new one can be previewed.",
          }),
        }),
        response: { 200: modelView, 202: z.object({ version: z.int() }) },
      },
    },
    async ({ query }, reply) => {
      const version = await trainModel(services, query.activate);
      const status = await statusAfterWait(services, query.wait, reply);
      return status === 200 ? getModel(services, version) : reply.code(202).send({ version });
    },
  );

  app.get(
    "/v1/model",
    { config: read, schema: { tags, summary: "Read the active model", response: { 200: modelView } } },
    () => getModel(services),
  );

  app.get(
    "/v1/model/versions",
    {
      config: read,
      schema: {
        tags,
        summary: "List trainings, newest first",
        querystring: pagingQuery,
        response: { 200: pageOf(trainingListView) },
      },
    },
    ({ query }) => listModels(services, query),
  );

  app.get(
    "/v1/model/versions/:version",
    {
      config: read,
      schema: { tags, summary: "Read one model", params: versionParams, response: { 200: modelView } },
    },
    ({ params }) => getModel(services, params.version),
  );

  app.post(
    "/v1/model/versions/:version/preview",
    {
      schema: {
        tags,
        summary: "See what a model would change, and change nothing",
        params: versionParams,
        response: { 200: previewView },
      },
    },
    ({ params }, reply) => services.preview({ modelVersion: params.version }, whileConnected(reply)),
  );

  app.post(
    "/v1/model/versions/:version/activate",
    {
      schema: {
        tags,
        summary: "Go back to a model; 0 is the built-in one",
        params: versionParams,
        querystring: waitQuery,
        response: acceptedOrDone(modelView),
      },
    },
    async ({ params, query }, reply) => {
      const model = await activateModel(services, params.version);
      return reply.code(await statusAfterWait(services, query.wait, reply)).send(model);
    },
  );
}
