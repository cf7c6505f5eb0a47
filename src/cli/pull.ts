import { setTimeout } from "node:timers/promises";
import { Command } from "commander";
import { Problem } from "../../core/errors.js";
import { dataOf, type OnefoldClient, type Schemas } from "../client/index.js";
import { type ConnectionOptions, connected, withConnection } from "./connection.js";
import { awaitResolving } from "./progress.js";

type Run = Schemas["PullRun"];
type Pull = Schemas["Pull"];

const POLL_MS = 200;
const UNDER_WAY: Run["status"][] = ["queued", "fetching", "loading"];

function describeRun({ source, type, kind, number, id, status, rows, counts, error }: Run): string {
  const outcomes = Object.entries(counts ?? {}).flatMap(([name, count]) =>
    count > 0 ? `${count} ${name}` : [],
  );
  const summary = `${source} ${type}: ${kind} ${number} (${id}) ${status}, ${[`${rows} rows`, ...outcomes].join(", ")}`;
  return error ? `${summary}\n  ${error}` : summary;
}

function describePull({
  source,
  type,
  mode,
  from,
  watermark,
  nextRunAt,
  lastRun,
  lastError,
  backfill,
}: Pull): string {
  const facts = {
    "last run": lastRun && `${lastRun.status}, ${lastRun.endedAt ?? lastRun.queuedAt}`,
    "next run": nextRunAt,
    watermark,
    backfill: backfill && `${backfill.status}, at ${backfill.reached} of ${backfill.from} to ${backfill.to}`,
    "last error": lastError && `${lastError.at} ${lastError.message}`,
  };
  const lines = Object.entries(facts).flatMap(([name, fact]) => (fact ? `  ${name}: ${fact}` : []));
  return [`${source} ${type}: ${mode}, from ${from}`, ...lines].join("\n");
}

async function pullsOf(client: OnefoldClient, source?: string): Promise<Pull[]> {
  const { items } = await dataOf(client.GET("/v1/pulls", { params: { query: { source } } }));
  if (items.length > 0) return items;
  throw new Problem("not_found", `The configuration has no pulls${source ? ` for ${source}` : ""}.`);
}

/** Polls, since a run can outlast any request. */
async function follow(client: OnefoldClient, started: Run, wait: boolean): Promise<void> {
  const path = { source: started.source, id: started.id };
  let run = started;
  while (wait && UNDER_WAY.includes(run.status)) {
    await setTimeout(POLL_MS);
    run = await dataOf(client.GET("/v1/sources/{source}/runs/{id}", { params: { path } }));
  }
  console.log(describeRun(run));
  if (run.status === "succeeded") await awaitResolving(client);
  if (run.error || run.status === "held") process.exitCode = 1;
}

const run = withConnection(new Command("run"))
  .description("pull now")
  .argument("<source>")
  .argument("[types...]", "all of the source's pulls by default, in order")
  .option("--full", "take a snapshot, even of an incremental pull")
  .option("--no-wait", "end once the runs are queued")
  .action((source: string, named: string[], options: ConnectionOptions & { full?: boolean; wait: boolean }) =>
    connected(options, async (client) => {
      for (const type of named.length > 0
        ? named
        : (await pullsOf(client, source)).map((pull) => pull.type)) {
        const params = { path: { source, type }, query: { full: options.full ? "true" : undefined } };
        await follow(
          client,
          await dataOf(client.POST("/v1/sources/{source}/pulls/{type}/runs", { params })),
          options.wait,
        );
      }
    }),
  );

const status = withConnection(new Command("status"))
  .description("show each pull's last run, watermark and last error")
  .argument("[source]")
  .action((source: string | undefined, options: ConnectionOptions) =>
    connected(options, async (client) =>
      console.log((await pullsOf(client, source)).map(describePull).join("\n")),
    ),
  );

const runs = withConnection(new Command("runs"))
  .description("list a source's latest runs")
  .argument("<source>")
  .action((source: string, options: ConnectionOptions) =>
    connected(options, async (client) => {
      const params = { path: { source }, query: { limit: 20 } };
      const { items } = await dataOf(client.GET("/v1/sources/{source}/runs", { params }));
      console.log(items.map(describeRun).join("\n") || `${source} has no runs.`);
    }),
  );

const replay = withConnection(new Command("replay"))
  .description("load a run's kept pages again, with no new fetch")
  .argument("<source>")
  .argument("<id>", "as `pull runs` shows it")
  .action((source: string, id: string, options: ConnectionOptions) =>
    connected(options, async (client) => {
      const params = { path: { source, id } };
      await follow(
        client,
        await dataOf(client.POST("/v1/sources/{source}/runs/{id}/replay", { params })),
        true,
      );
    }),
  );

const backfill = withConnection(new Command("backfill"))
  .description("fetch a stretch of the past, in the pull's off-peak hours")
  .argument("<source>")
  .argument("<type>")
  .option("--from <time>", "such as 2020-01-01")
  .option("--to <time>", "now by default")
  .option("--cancel", "drop the backfill that is under way")
  .action(
    (
      source: string,
      type: string,
      options: ConnectionOptions & { from?: string; to?: string; cancel?: boolean },
    ) =>
      connected(options, async (client) => {
        const { from, to, cancel } = options;
        const url = "/v1/sources/{source}/pulls/{type}/backfill";
        const params = { path: { source, type } };
        if (!from === !cancel) throw new Problem("invalid_request", "Give either --from or --cancel.");
        if (from) console.log(describePull(await dataOf(client.PUT(url, { params, body: { from, to } }))));
        else await dataOf(client.DELETE(url, { params }));
      }),
  );

export const pullCommand = new Command("pull")
  .description("run and watch the pulls of a running service")
  .addCommand(run, { isDefault: true })
  .addCommand(status)
  .addCommand(runs)
  .addCommand(replay)
  .addCommand(backfill);
