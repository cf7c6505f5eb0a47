import { z } from "zod";
import { getConfig, listConfigs, setConfig } from "../../services/config.js";
import { configView, previewView } from "../../views/admin.js";
import { anyObject } from "../../views/common.js";
import { type App, type Services, statusAfterWait, waitQuery, whileConnected } from "../route.js";
import { versionRoutes } from "./versions.js";

const tags = ["Configuration"];
const bodies = { "application/yaml": z.string(), "application/json": anyObject };

export function configRoutes(app: App, services: Services): void {
  // JSON is YAML too, and the text is kept as it was written.
  app.removeAllContentTypeParsers();
  app.addContentTypeParser("*", { parseAs: "string" }, (_, text, done) => done(null, text));

  app.put(
    "/v1/config",
    {
      config: { bodies },
      schema: {
        tags,
        summary: "Set the configuration, and resolve again",
        querystring: waitQuery,
        response: { 200: configView },
      },
    },
    async ({ body, key, query }, reply) => {
      const { upgraded, ...stored } = await setConfig(services, String(body ?? ""), key.name);
      await statusAfterWait(services, query.wait, reply);
      return stored;
    },
  );

  app.post(
    "/v1/config/preview",
    {
      config: { bodies },
      schema: {
        tags,
        summary: "See what a configuration would change, and change nothing",
        response: { 200: previewView },
      },
    },
    ({ body }, reply) => services.preview({ configText: String(body ?? "") }, whileConnected(reply)),
  );

  versionRoutes(app, services, {
    path: "/v1/config",
    tags,
    summaries: {
      active: "Read the configuration in force",
      list: "List configurations, newest first",
      one: "Read one configuration",
    },
    view: configView,
    listView: configView,
    get: getConfig,
    list: listConfigs,
  });
}
