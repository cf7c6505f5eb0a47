import { createWriteStream } from "node:fs";
import { rename, rm, stat } from "node:fs/promises";
import { extname } from "node:path";
import { pipeline } from "node:stream/promises";
import { Argument, Command, Option } from "commander";
import { Problem } from "../../core/errors.js";
import { dataOf, type OnefoldClient } from "../client/index.js";
import {
  CURSOR_HEADER,
  EXPORT_FORMATS,
  EXPORT_KINDS,
  type ExportFormat,
  type ExportKind,
} from "../exports/table.js";
import { type ConnectionOptions, connected, withConnection } from "./connection.js";

interface ExportOptions extends ConnectionOptions {
  out?: string;
  format?: ExportFormat;
  type?: string;
  since?: string;
  feed?: string;
}

type Body = AsyncIterable<Uint8Array>;

function formatOf({ format, out }: ExportOptions): ExportFormat {
  if (format || out === undefined) return format ?? "csv";
  const extension = extname(out).toLowerCase().replace("jsonl", "ndjson");
  const named = EXPORT_FORMATS.find((known) => extension === `.${known}`);
  if (named) return named;
  throw new Problem(
    "invalid_request",
    `Cannot tell the format of ${out}. Give --format ${EXPORT_FORMATS.join(", ")}.`,
  );
}

async function request(client: OnefoldClient, kind: ExportKind, options: ExportOptions): Promise<Response> {
  const { feed, type, since } = options;
  const format = formatOf(options);
  const call = feed
    ? client.GET("/v1/feeds/{name}", {
        params: { path: { name: feed }, query: { format } },
        parseAs: "stream",
      })
    : client.GET("/v1/exports/{kind}", {
        params: { path: { kind }, query: { format, type, since } },
        parseAs: "stream",
      });
  await dataOf(call);
  return (await call).response;
}

async function* bodyOf({ body }: Response): Body {
  try {
    if (body) yield* body;
  } catch {
    throw new Problem("unavailable", "The export broke off before its end. Run it again.");
  }
}

/** A file takes its name only once it is whole. A device or a pipe cannot be renamed onto. */
async function save(body: Body, path: string): Promise<void> {
  const existing = await stat(path).catch(() => undefined);
  if (existing && !existing.isFile()) return pipeline(body, createWriteStream(path));
  const partial = `${path}.${process.pid}.partial`;
  try {
    await pipeline(body, createWriteStream(partial, { mode: existing?.mode, flush: true }));
    await rename(partial, path);
  } finally {
    await rm(partial, { force: true });
  }
}

async function exportRows(kind: ExportKind | undefined, options: ExportOptions): Promise<void> {
  if (kind && options.feed)
    throw new Problem("invalid_request", `Export either ${kind} or a feed, not both.`);
  await connected(options, async (client) => {
    const response = await request(client, kind ?? "entities", options);
    if (options.out === undefined) await pipeline(bodyOf(response), process.stdout);
    else await save(bodyOf(response), options.out);
    if (!options.feed)
      console.error(`For what changes after this: --since ${response.headers.get(CURSOR_HEADER)}`);
  });
}

export const exportCommand = withConnection(new Command("export"))
  .description("write golden records, the crosswalk, edges or a feed")
  .addArgument(new Argument("[what]", "entities by default").choices(EXPORT_KINDS))
  .option("-o, --out <file>", "otherwise standard output")
  .addOption(
    new Option("--format <format>", "otherwise the file's extension, or csv").choices(EXPORT_FORMATS),
  )
  .option("--type <type>", "only entities of this type")
  .option("--since <cursor>", "only what changed after an earlier export")
  .addOption(new Option("--feed <name>", "a feed of the configuration").conflicts(["type", "since"]))
  .action(exportRows);
