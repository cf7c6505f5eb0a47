import { z } from "zod";
import { activateModel, getModel, listModels, trainModel } from "../../services/models.js";
import { modelView, previewView, trainingListView } from "../../views/admin.js";
import { flag } from "../../views/common.js";
import {
  type App,
  acceptedOrDone,
  type Services,
  statusAfterWait,
  versionParams,
  waitQuery,
  whileConnected,
} from "../route.js";
import { versionRoutes } from "./versions.js";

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

  versionRoutes(app, services, {
    path: "/v1/model",
    tags,
    summaries: {
      active: "Read the active model",
      list: "List trainings, newest first",
      one: "Read one model",
    },
    view: modelView,
    listView: trainingListView,
    get: getModel,
    list: listModels,
  });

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
