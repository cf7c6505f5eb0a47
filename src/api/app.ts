/** Builds the HTTP API. Starting it is the caller's business. */

import fastify, { LogController } from "fastify";
import { validatorCompiler, type ZodTypeProvider } from "fastify-type-provider-zod";
import qs from "qs";
import { Problem } from "../../core/errors.js";
import { stringifyJson } from "../../core/json.js";
import { parseText } from "../ingest/record.js";
import { LIMITS } from "../limits.js";
import type { Logger } from "../log.js";
import { authorize } from "./access.js";
import { setSecurityHeaders } from "./headers.js";
import { registerOpenApi } from "./openapi.js";
import { refuseUnreadable, sendProblem } from "./problems.js";
import type { App, Services } from "./route.js";
import { configRoutes } from "./routes/config.js";
import { consoleRoutes } from "./routes/console.js";
import { entityRoutes } from "./routes/entities.js";
import { erasureRoutes } from "./routes/erasures.js";
import { exportRoutes } from "./routes/exports.js";
import { keyRoutes } from "./routes/keys.js";
import { matchingRoutes } from "./routes/matching.js";
import { modelRoutes } from "./routes/model.js";
import { pullRoutes } from "./routes/pulls.js";
import { recordRoutes } from "./routes/records.js";
import { sourceRoutes } from "./routes/sources.js";
import { statusRoutes } from "./routes/status.js";
import { stewardshipRoutes } from "./routes/stewardship.js";
import { webhookRoutes } from "./routes/webhooks.js";

const ROUTES = [
  recordRoutes,
  entityRoutes,
  matchingRoutes,
  stewardshipRoutes,
  configRoutes,
  modelRoutes,
  keyRoutes,
  statusRoutes,
  webhookRoutes,
  erasureRoutes,
  sourceRoutes,
  pullRoutes,
  exportRoutes,
  consoleRoutes,
];

/** Room for the longest external id with every byte escaped. */
const MAX_PARAM_LENGTH = LIMITS.externalIdLength * 9;

export async function buildApp(services: Services, log: Logger): Promise<App> {
  const app: App = fastify({
    loggerInstance: log as App["log"],
    // A URL can hold an external id or a search, which are record contents.
    logController: new LogController({ disableRequestLogging: true }),
    bodyLimit: LIMITS.requestBytes,
    frameworkErrors: sendProblem,
    clientErrorHandler: refuseUnreadable,
    // Its own refusal would be no problem document, and the store stays open until the API has closed.
    return503OnClosing: false,
    routerOptions: {
      maxParamLength: MAX_PARAM_LENGTH,
      querystringParser: (query) => qs.parse(query, { depth: 1, parseArrays: false, plainObjects: true }),
    },
  }).withTypeProvider<ZodTypeProvider>();
  app.setValidatorCompiler(validatorCompiler);
  app.setSerializerCompiler(() => stringifyJson);
  app.setReplySerializer(stringifyJson);
  app.setErrorHandler(sendProblem);
  app.setNotFoundHandler((request, reply) =>
    sendProblem(
      new Problem("not_found", "There is nothing at this path. /docs lists the calls."),
      request,
      reply,
    ),
  );
  app.removeAllContentTypeParsers();
  app.addContentTypeParser(
    ["application/json", "application/merge-patch+json"],
    { parseAs: "string" },
    (_, text, done) => {
      const body = text === "" ? undefined : parseText(text as string);
      if (body instanceof Problem) done(body);
      else done(null, body);
    },
  );
  app.addHook("onRequest", setSecurityHeaders);
  await registerOpenApi(app);
  await app.register(async (guarded: App) => {
    guarded.decorateRequest("key");
    guarded.addHook("onRequest", (request) => authorize(services.keys, request));
    for (const routes of ROUTES) await guarded.register(async (scope: App) => routes(scope, services));
  });
  return app;
}
