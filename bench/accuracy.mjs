#!/usr/bin/env node
/**
 * Accuracy on labelled sets, beside Splink: accuracy.mjs [FOLDER] [--only NAME,...] [--no-splink]
 * FOLDER (or BENCH_DATA, or ../shared) holds datasets/ and bench/. docs/accuracy.md has the method.
 */
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { evaluate, parseConfig, readMembers, resolveFiles } from "../dist/src/index.js";
import { BANDS, inspect } from "./accuracy-inspect.mjs";

const GENERATED = "generated";
const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: { only: { type: "string" }, "no-splink": { type: "boolean" } },
});
const folder = positionals[0] ?? process.env.BENCH_DATA ?? "../shared";
const datasets = join(folder, "datasets");
if (!existsSync(datasets)) {
  console.error(
    `There is no ${datasets}. Name the folder that holds the labelled sets; see docs/accuracy.md.`,
  );
  process.exit(1);
}
const scratch = mkdtempSync(join(tmpdir(), "onefold-accuracy-"));
process.on("exit", () => rmSync(scratch, { recursive: true }));

function folderOf(name) {
  if (name !== GENERATED) return join(datasets, name);
  execFileSync(process.execPath, [join(folder, "bench/generate.mjs"), "100000", join(scratch, name)]);
  return join(scratch, name);
}

/** Its F1 at 0.9, and at the threshold that the truth picks. */
function splink(set) {
  if (flags["no-splink"]) return [];
  const peer = [join(folder, "bench/splink_peer.py"), set, join(scratch, "splink.csv"), "--sweep"];
  const report = JSON.parse(execFileSync("python3", peer, { encoding: "utf8" }).trim().split("\n").at(-1));
  return [report.default[2], report.best[2]];
}

const figure = (number) => number?.toFixed(3) ?? "";
const share = ({ count, right }) => (count === 0 ? "" : `${(right / count).toFixed(2)} of ${count}`);

function printTable(heading, rows) {
  const rule = heading.map((_, at) => (at === 0 ? "---" : "--:"));
  console.log(`${[heading, rule, ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n")}\n`);
}

const labelled = readdirSync(datasets).filter((name) => existsSync(join(datasets, name, "truth.csv")));
const [accuracy, calibration] = [[], []];
for (const name of flags.only?.split(",") ?? [...labelled, GENERATED]) {
  console.error(name);
  const set = folderOf(name);
  const config = parseConfig(readFileSync(join(set, "config.json"), "utf8"));
  const [file, truth] = [join(set, "records.csv"), await readMembers(join(set, "truth.csv"))];
  const trained = await resolveFiles([file], { config });
  const { pairwise, bCubed } = evaluate(truth, trained.members());
  const untrained = evaluate(
    truth,
    (await resolveFiles([file], { config, train: false })).members(),
  ).pairwise;
  const [atDefault, atBest] = splink(set);
  const figures = [
    atDefault,
    atBest,
    pairwise.f1,
    pairwise.precision,
    pairwise.recall,
    bCubed.f1,
    untrained.f1,
  ];
  accuracy.push([name, truth.length, ...figures.map(figure)]);
  const { bands, reviews } = inspect(file, config, trained.models, truth);
  calibration.push([name, ...bands.map(share), share(reviews)]);
}
printTable(
  [
    "Set",
    "Records",
    "Splink at 0.9",
    "Splink, best",
    "Onefold",
    "Precision",
    "Recall",
    "B-cubed F1",
    "Untrained",
  ],
  accuracy,
);
printTable(["Set", ...BANDS.map(([from, to]) => `Scored ${from} to ${to}`), "Reviews"], calibration);
