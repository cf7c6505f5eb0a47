/** Writes golden records in the format that the file's name asks for. */
import { createWriteStream } from "node:fs";
import { extname } from "node:path";
import { pipeline } from "node:stream/promises";
import Papa from "papaparse";
import { Problem } from "../../core/errors.js";
import { own, stringifyJson, textOf } from "../../core/json.js";
import type { Batch } from "./batch.js";

/** A signed number, such as a phone number in E.164, is no formula. */
const FORMULA = /^(?![-+]\d+(\.\d+)?$)(?:[\t\r]|\s*[-+=@])/;

function* csv(batch: Batch): Iterable<string> {
  const line = (cells: string[]): string => `${Papa.unparse([cells], { escapeFormulae: FORMULA })}\n`;
  const names = [
    ...new Set(Object.values(batch.config.entities).flatMap(({ fields }) => Object.keys(fields))),
  ];
  yield line(["entity", "entityType", ...names]);
  for (const { id, type, fields } of batch.golden()) {
    yield line([id, type, ...names.map((name) => textOf(own(fields, name) ?? ""))]);
  }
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
