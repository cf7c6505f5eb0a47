import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { beforeAll, describe, expect, it } from "vitest";
import { program } from "../../scripts/services/programs.mjs";
import { fakeApi, people, puller, reply } from "../pulls/support.js";
import { record } from "../support/api.js";
import { ROOT } from "../support/onefold.js";
import { backends } from "../support/services.js";

let promtool;
beforeAll(() => {
  const path = program("promtool");
  promtool = (args, input = "") => {
    const { status, stdout, stderr } = spawnSync(path, args, { cwd: ROOT, input, encoding: "utf8" });
    expect(status, stdout + stderr).toBe(0);
  };
}, 600_000);

const namesIn = (text) => new Set(text.match(/onefold_\w+/g));

it("has example rules that promtool accepts, and that fire when they should", () => {
  promtool(["check", "config", "--syntax-only", "examples/monitoring/prometheus.yml"]);
  promtool(["check", "rules", "examples/monitoring/alerts.yml"]);
  promtool(["test", "rules", "test/monitoring/alerts.test.yml"]);
});

describe.each(backends)("metrics, on $name", (backend) => {
  it("follow what happens, and are the ones that the rules and the manual name", async () => {
    const startedSeconds = Math.floor(Date.now() / 1000);
    const quota = { "ratelimit-limit": "100", "ratelimit-remaining": "7" };
    const source = await fakeApi(() => reply(200, [...people(1, 3), { email: "no id" }], quota));
    const crm = await puller(await backend.fresh());
    const { api } = crm;
    await crm.configure(
      { http: { url: source.url } },
      { checks: [{ check: "count", max: 1, action: "warn" }] },
    );
    const invoice = (id, email) =>
      record("Invoice", id, {}, { edges: [{ rel: "billTo", to: { hint: { email } } }] });
    await api.send('bill:"ing"', [invoice("1", "p1@example.org"), invoice("2", "nobody@example.org")]);
    await crm.pull();
    await api.send("shop", record("Person", "1", { email: "p1@example.org" }));
    source.answer = () => reply(401);
    await crm.pull();

    const text = await api.get("/metrics");
    promtool(["check", "metrics"], text);
    const samples = [...text.matchAll(/^onefold_(.+) (\S+)$/gm)].map(([, series, value]) => [
      series,
      Number(value),
    ]);
    const recent = expect.toSatisfy((seconds) => seconds >= startedSeconds);
    expect(Object.fromEntries(samples)).toMatchObject({
      backlog: 0,
      'facets{source="bill:\\"ing\\""}': 2,
      'records_total{outcome="accepted",source="crm"}': 3,
      'records_total{outcome="rejected",source="crm"}': 1,
      'link_ratio{type="Person"}': 0.25,
      'reviews{reason="collision"}': 0,
      'edges{status="pending"}': 1,
      edges_bound_late_total: 1,
      edge_oldest_pending_seconds: expect.toSatisfy((seconds) => seconds > 0),
      'check_failures_total{check="count",source="crm"}': 1,
      'source_last_load_timestamp_seconds{source="shop"}': recent,
      'pull_last_success_timestamp_seconds{source="crm",type="Person"}': recent,
      'pull_runs_total{status="failed",source="crm"}': 1,
      'pull_failing{source="crm",type="Person"}': 1,
      'quota_remaining{source="crm"}': 7,
    });
    const inFile = (path) => namesIn(readFileSync(ROOT + path, "utf8"));
    expect(inFile("docs/monitoring.md")).toEqual(namesIn(text));
    expect([...namesIn(text)]).toEqual(expect.arrayContaining([...inFile("examples/monitoring/alerts.yml")]));
  });
});
