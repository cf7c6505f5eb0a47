/** Labelled sets sent through the REST API, and then trained. */

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { outputOf } from "../../scripts/run.mjs";
import { resolve } from "./batch.mjs";
import { bySource, dataset, SHARED } from "./data.mjs";
import { withNeo4j } from "./neo4j.mjs";
import { scratch, seconds } from "./processes.mjs";
import { report } from "./report.mjs";
import { serve } from "./service.mjs";

/**
 * Pairwise F1 of the service's entities against a file of source,id,entity.
 * @param {Awaited<ReturnType<typeof serve>>} server
 * @param {string} truth
 */
async function score({ call }, truth) {
  const lines = ["source,id,entity"];
  for (let after = ""; after !== null; ) {
    const page = await call(`/v1/entities?limit=1000&after=${after}`);
    for (const { id, facets } of page.items)
      lines.push(...facets.map(({ source, externalId }) => `${source},${externalId},${id}`));
    after = page.next;
  }
  const found = join(scratch(), "found.csv");
  writeFileSync(found, lines.join("\n"));
  return JSON.parse(outputOf(process.execPath, [join(SHARED, "bench/score.mjs"), truth, found]) ?? "").f1;
}

/**
 * @param {string} name
 * @param {string} backend
 * @param {NodeJS.ProcessEnv} [env]
 */
async function sendAndScore(name, backend, env) {
  const data = bySource(name);
  const server = await serve({ ...data, env });
  const spent = await server.load(data);
  const untrained = await score(server, join(dataset(name), "truth.csv"));
  report(`REST on ${backend}, untrained F1 ${untrained}`, name, "records/s", data.count / spent);
  const training = await seconds(() => server.call("/v1/model/train?wait=true", {}));
  const agreement = await score(server, (await resolve(name)).members);
  report(`training there, F1 ${agreement} against \`onefold resolve\``, name, "s", training);
  await server.stop();
}

export async function labelled() {
  for (const name of ["historical50k", "chicago-sites"]) {
    await sendAndScore(name, "SQLite");
    await withNeo4j((env) => sendAndScore(name, "Neo4j", env));
  }
}
