/** Reads a body of any format as records. */
import { Problem } from "../../core/errors.js";
import type { JsonObject } from "../../core/json.js";
import type { Bytes } from "../formats/bytes.js";
import type { Format } from "../formats/format.js";
import { splitJson } from "../formats/json-texts.js";
import { findColumn, readTable } from "../formats/table.js";
import { LIMITS } from "../limits.js";
import { chunks } from "../state/collection.js";
import { type Arrival, arrive, type Rejection, reject } from "./arrival.js";

export interface Body {
  bytes: Bytes;
  format: Format;
  encoding?: string;
  /** For a table: the type of its records, and the columns of their keys and timestamps. */
  type?: string;
  id?: string;
  timestamp?: string;
  delimiter?: string;
  sheet?: string;
}

/** Large enough to spread the cost of a commit, small enough to keep the API answering. */
const BATCH_SIZE = 1000;

function requireColumn(columns: string[], wanted: string, option: string): number {
  const column = findColumn(columns, wanted);
  if (column >= 0) return column;
  const listed = columns.slice(0, 50).map((name) => JSON.stringify(name.slice(0, 60)));
  throw new Problem(
    "malformed_file",
    `There is no column "${wanted}". Give the ${option} column's name as ${option}; the columns are ${listed.join(", ")}.`,
  );
}

async function* tableRecords(
  body: Body & { format: "csv" | "xlsx" },
): AsyncGenerator<(JsonObject | Problem)[]> {
  const { type, id = "id", timestamp } = body;
  if (!type)
    throw new Problem("invalid_request", "A table needs a type for its records, such as type=Customer.");
  const { columns, rows } = await readTable(body.bytes, {
    ...body,
    maxRecordBytes: LIMITS.recordBytes,
    expectedColumns: [id],
  });
  const idColumn = requireColumn(columns, id, "id");
  const timeColumn = timestamp === undefined ? -1 : requireColumn(columns, timestamp, "timestamp");
  const recordOf = (cells: string[]): JsonObject => ({
    type,
    externalId: cells[idColumn].trim(),
    ...(cells[timeColumn]?.trim() ? { timestamp: cells[timeColumn].trim() } : {}),
    properties: Object.fromEntries(columns.map((name, at) => [name, cells[at]])),
  });
  for await (const batch of rows) yield batch.map((row) => (row instanceof Problem ? row : recordOf(row)));
}

/** What was read before a fault in the stream is still given, ahead of the fault. */
export async function* readArrivals(body: Body): AsyncGenerator<(Arrival | Rejection)[]> {
  const { format } = body;
  const batches =
    format === "json" || format === "ndjson"
      ? splitJson(body.bytes, { format, encoding: body.encoding, maxRecordBytes: LIMITS.recordBytes })
      : tableRecords({ ...body, format });
  let index = 0;
  let ready: (Arrival | Rejection)[] = [];
  let readyBytes = 0;
  try {
    for await (const batch of batches) {
      for (const items of chunks<string | JsonObject | Problem>(batch, BATCH_SIZE)) {
        for (const item of items) {
          if (item instanceof Problem) {
            ready.push(reject(index++, item));
            continue;
          }
          const raw = typeof item === "string" ? item : JSON.stringify(item);
          ready.push(arrive(index++, raw, typeof item === "string" ? undefined : item));
          readyBytes += raw.length;
        }
        if (ready.length < BATCH_SIZE && readyBytes < LIMITS.recordBytes) continue;
        const full = ready;
        [ready, readyBytes] = [[], 0];
        yield full;
      }
    }
  } catch (error) {
    if (ready.length > 0) yield ready;
    throw error;
  }
  if (ready.length > 0) yield ready;
}
