/** Writes golden records in the format that the file's name asks for. */
import { createWriteStream } from "node:fs";
import { extname } from "node:path";
import { pipeline } from "node:stream/promises";

import { Problem } from "../../core/errors.js";
import { type Json, own, stringifyJson } from "../../core/json.js";
import { csvLines } from "../exports/csv-lines.js";
import type { Batch } from "./batch.js";

const ROWS_PER_WRITE = 1000;

function* csv(batch: Batch): Iterable<string> {
  const names = [
    ...new Set(Object.values(batch.config.entities).flatMap(({ fields }) => Object.keys(fields))),
  ];
  let rows: Json[][] = [["entity", "entityType", ...names]];
  for (const { id, type, fields } of batch.golden()) {
    if (rows.length === ROWS_PER_WRITE) {
      yield csvLines(rows);
      rows = [];
    }
    rows.push([id, type, ...names.map((name) => own(fields, name) ?? null)]);
  }
  yield csvLines(rows);
}

function* ndjson(batch: Batch): Iterable<string> {
  for (const record of batch.golden()) yield `${stringifyJson(record)}\n`;
}

function* json(batch: Batch): Iterable<string> {
  let separator = "\n";
  yield "[";
  for (const record of batch.golden()) {
    yield separator + stringifyJson(record);
    separator = ",\n";
  }
  yield "\n]\n";
}

const FORMATS = { ".csv": csv, ".json": json, ".ndjson": ndjson, ".jsonl": ndjson };

export function goldenFormatOf(path: string): (batch: Batch) => Iterable<string> {
  const format = own(FORMATS, extname(path).toLowerCase());
  if (format) return format;
  const extensions = Object.keys(FORMATS).join(", ");
  throw new Problem(
    "invalid_request",
    `Cannot tell the format for ${path}. End its name in one of ${extensions}.`,
  );
}

export async function writeGolden(path: string, batch: Batch): Promise<void> {
  await pipeline(goldenFormatOf(path)(batch), createWriteStream(path));
}
