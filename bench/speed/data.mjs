/** The data sets, in the layout of the benchmark folder: records.csv, config.json and truth.csv. */
import { randomUUID } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import Papa from "papaparse";
import { root, run } from "../../scripts/run.mjs";
import { scratch } from "./processes.mjs";

export const SHARED = resolve(root, process.env.BENCH_DATA ?? "../shared");
/** Fresh for each run, so that nothing can be tuned to the data. */
export const SEED = Number(process.env.SEED ?? Date.now() % 1_000_000);

/** @type {Map<string, string>} */
const folders = new Map();

/** @param {string} name A number of generated records, or a labelled set. */
export function dataset(name) {
  if (!/^\d+$/.test(name)) return join(SHARED, "datasets", name);
  const folder = folders.get(name) ?? scratch();
  if (!folders.has(name))
    run(process.execPath, [
      "--max-old-space-size=8000",
      join(SHARED, "bench/generate.mjs"),
      name,
      folder,
      String(SEED),
    ]);
  folders.set(name, folder);
  return folder;
}

/**
 * The set as its senders would hold it: a table for each source.
 * @param {string} name
 * @param {{ randomIds?: boolean }} [options]
 */
export function bySource(name, { randomIds } = {}) {
  const config = join(dataset(name), "config.json");
  const [type] = Object.keys(JSON.parse(readFileSync(config, "utf8")).entities);
  /** @type {Map<string, string[]>} */
  const lines = new Map();
  /** @type {string[] | undefined} */
  let header;
  /** @type {Record<string, string>[]} */
  const sample = [];
  let count = 0;
  Papa.parse(readFileSync(join(dataset(name), "records.csv"), "utf8"), {
    skipEmptyLines: true,
    step({ data: [source, id, ...values] }) {
      if (!header) {
        header = values;
        return;
      }
      if (!lines.has(source)) lines.set(source, [Papa.unparse([["id", ...header]])]);
      lines.get(source)?.push(Papa.unparse([[randomIds ? randomUUID() : id, ...values]]));
      if (count++ < 2000) sample.push(Object.fromEntries(header.map((column, at) => [column, values[at]])));
    },
  });
  const folder = scratch();
  const files = [...lines].map(([source, rows]) => {
    writeFileSync(join(folder, `${source}.csv`), rows.join("\n"));
    return { source, path: join(folder, `${source}.csv`) };
  });
  return { config, type, files, count, sample };
}
