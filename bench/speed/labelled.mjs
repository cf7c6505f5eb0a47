/** Labelled sets sent through the REST API, with no training. */
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { outputOf } from "../../scripts/run.mjs";
import { bySource, dataset, SHARED } from "./data.mjs";
import { withNeo4j } from "./neo4j.mjs";
import { scratch } from "./processes.mjs";
import { report } from "./report.mjs";
import { serve } from "./service.mjs";

/**
 * @param {string} name
 * @param {string} backend
 * @param {NodeJS.ProcessEnv} [env]
 */
async function sendAndScore(name, backend, env) {
  const data = bySource(name);
  const server = await serve({ ...data, env });
  const spent = await server.load(data);
  const lines = ["source,id,entity"];
  for (let after = ""; after !== null; ) {
    const page = await server.call(`/v1/entities?limit=1000${after && `&after=${after}`}`);
    for (const { id, facets } of page.items)
      lines.push(...facets.map(({ source, externalId }) => `${source},${externalId},${id}`));
    after = page.next;
  }
  await server.stop();
  const found = join(scratch(), "found.csv");
  writeFileSync(found, lines.join("\n"));
  const { f1 } = JSON.parse(
    outputOf(process.execPath, [join(SHARED, "bench/score.mjs"), join(dataset(name), "truth.csv"), found]) ??
      "",
  );
  report(`REST on ${backend}, pairwise F1 ${f1}`, name, "records/s", data.count / spent);
}

export async function labelled() {
  for (const name of ["historical50k", "chicago-sites"]) {
    await sendAndScore(name, "SQLite");
    await withNeo4j((env) => sendAndScore(name, "Neo4j", env));
  }
}
