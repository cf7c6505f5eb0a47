/** Every other job that grows with the data, in microseconds a record, so that sizes can be compared. */
import { join } from "node:path";
import { measure, ONEFOLD, scratch, seconds } from "./processes.mjs";
import { report } from "./report.mjs";

/**
 * @param {Awaited<ReturnType<typeof import("./service.mjs").serve>>} server
 * @param {ReturnType<typeof import("./data.mjs").bySource>} data
 * @param {string} size
 * @param {string} backend
 */
export async function timeFeatures({ call, url, env, dataDir }, { type, files }, size, backend) {
  const command = (/** @type {string[]} */ ...args) => measure([...ONEFOLD, ...args], env);
  const { config } = await call("/v1/config");
  const changed = { ...config, region: "CA" };
  const jobs = {
    async "import, unchanged"() {
      for (const { source, path } of files)
        await command("import", path, "--source", source, "--type", type, "--url", url);
    },
    export: () => command("export", "--url", url, "--out", join(scratch(), "golden.csv")),
    async "the change feed"() {
      for (let after = "0"; after !== null; )
        after = (await call(`/v1/changes?limit=1000&after=${after}`)).next;
    },
    profile: () => call("/v1/sources/crm/profile"),
    verify: () => command("verify", "--data", dataDir),
    preview: () => call("/v1/config/preview", changed),
    replay: () => call("/v1/config?wait=true", changed, { method: "PUT" }),
    backup: () => command("backup", join(scratch(), "backup.gz"), "--data", dataDir),
    async "an erasure"() {
      const [{ externalId }] = (await call("/v1/sources/crm/records?limit=1")).items;
      await call(`/v1/sources/crm/records/${externalId}?erase=true&wait=true`, undefined, {
        method: "DELETE",
      });
    },
  };
  for (const [work, job] of Object.entries(jobs))
    report(`${work}, on ${backend}`, size, "µs a record", ((await seconds(job)) * 1e6) / Number(size));
}
