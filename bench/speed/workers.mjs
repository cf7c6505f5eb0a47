/** The memory of two workers that share a partitioned type, against one that takes it all. */
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { bySource } from "./data.mjs";
import { withNeo4j } from "./neo4j.mjs";
import { launch, ONEFOLD, scratch } from "./processes.mjs";
import { report } from "./report.mjs";
import { serve } from "./service.mjs";

/**
 * Starts workers on what is stored, and gives each one's peak memory once all have caught up.
 * @param {Awaited<ReturnType<typeof serve>>} server
 * @param {string[]} lists
 */
async function peaks({ call, env }, lists) {
  const workers = lists.map((list) => launch([...ONEFOLD, "worker", "--shards", list], env));
  // Going back to the built-in model gives every shard something to do.
  await call("/v1/model/versions/0/activate?wait=true", {});
  const peakMbs = workers.map((worker) => worker.peakMb());
  await Promise.all(workers.map((worker) => worker.stop()));
  return peakMbs;
}

/** @param {string[]} sizes */
export async function workers(sizes) {
  for (const size of sizes) {
    const data = bySource(size);
    const { type } = data;
    const partitioned = JSON.parse(readFileSync(data.config, "utf8"));
    partitioned.entities[type].partitionBy = "city";
    partitioned.entities[type].fields.city = {};
    const config = join(scratch(), "config.json");
    writeFileSync(config, JSON.stringify(partitioned));
    await withNeo4j(async (env) => {
      const server = await serve({ config, env, flags: ["--no-worker"] });
      const [empty] = await peaks(server, [type]);
      const loader = launch([...ONEFOLD, "worker"], env);
      await server.load(data);
      await loader.stop();
      const [one] = await peaks(server, [type]);
      for (const mb of await peaks(server, [`${type}:0-7`, `${type}:8-15`]))
        report(
          "one of two workers, above an empty one, against one alone",
          size,
          "MB",
          mb - empty,
          one - empty,
        );
      report("an empty worker", size, "MB", empty);
      await server.stop();
    });
  }
}
