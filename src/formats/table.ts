/**
 * Reads CSV or a workbook as named columns and a stream of rows. Each row has one cell per column, exactly
 * as written, or is a Problem in its place. A fault of the whole file is thrown.
 */

import { Problem } from "../../core/errors.js";
import type { Bytes } from "./bytes.js";
import { Columns } from "./columns.js";
import { openCsv } from "./csv.js";
import { findHeader, readableRows, SAMPLE_ROWS } from "./header.js";
import { isFilled, type RowBatch } from "./row.js";

export { findColumn, foldName } from "./names.js";

export interface TableOptions {
  format: "csv" | "xlsx";
  encoding?: string;
  delimiter?: string;
  /** A sheet's name, or its position from 1. */
  sheet?: string | number;
  maxRecordBytes?: number;
  maxWorkbookBytes?: number;
  /** Names that the caller hopes for. They help to find the header, and none has to be there. */
  expectedColumns?: readonly string[];
}

export interface Table {
  columns: string[];
  delimiter?: string;
  /** The rows that were passed over above the header, as text. */
  title: string[];
  /** Can be read once. Leaving the loop early closes the input. */
  rows: AsyncIterable<(string[] | Problem)[]>;
  /** Closes the input, for a caller that will not read the rows. */
  close(): Promise<void>;
}

const DEFAULT_MAX_RECORD_BYTES = 1024 * 1024;

export async function readTable(bytes: Bytes, options: TableOptions): Promise<Table> {
  const { maxRecordBytes = DEFAULT_MAX_RECORD_BYTES, expectedColumns = [] } = options;
  if (options.format === "xlsx") {
    const { sheetRows } = await import("./xlsx.js");
    return tableOf(sheetRows(bytes, { ...options, maxRecordBytes, expectedColumns }), expectedColumns);
  }
  const { delimiter, batches } = await openCsv(bytes, { ...options, maxRecordBytes, expectedColumns });
  return { ...(await tableOf(batches, expectedColumns)), delimiter };
}

async function tableOf(
  batches: AsyncGenerator<RowBatch>,
  expectedColumns: readonly string[],
): Promise<Table> {
  const close = async (): Promise<void> => {
    await batches.return(undefined);
  };
  try {
    let start: RowBatch = [];
    while (start.length < SAMPLE_ROWS) {
      const next = await batches.next();
      if (next.done) break;
      start = start.concat(next.value);
    }
    const sample = readableRows(start.slice(0, SAMPLE_ROWS));
    const [header, ...body] = sample.slice(findHeader(sample, expectedColumns));
    const above = header ? start.slice(0, start.indexOf(header)) : start;
    // The unreadable row may be the real header, and a row of data must not stand in for it.
    const unreadable = above.find((row) => row instanceof Problem);
    if (unreadable) {
      throw new Problem(
        "malformed_file",
        `The header cannot be read. ${unreadable.message}`,
        unreadable.extra,
      );
    }
    if (!header) throw new Problem("malformed_file", "There is no header: the file is empty.");
    const columns = new Columns(header, body);
    return {
      columns: columns.names,
      title: readableRows(above).map(({ cells }) => cells.filter(isFilled).join(" ")),
      rows: rowsOf(columns, start.slice(above.length + 1), batches),
      close,
    };
  } catch (error) {
    await close();
    throw error;
  }
}

async function* rowsOf(columns: Columns, start: RowBatch, rest: AsyncGenerator<RowBatch>): Table["rows"] {
  try {
    yield* aligned(columns, start);
    for await (const batch of rest) yield* aligned(columns, batch);
  } finally {
    await rest.return(undefined);
  }
}

/** The batch under its columns, unless nothing is left of it. */
function* aligned(columns: Columns, batch: RowBatch): Generator<(string[] | Problem)[]> {
  const rows: (string[] | Problem)[] = [];
  for (const row of batch) {
    if (row instanceof Problem) rows.push(row);
    else if (!columns.repeatsHeader(row)) rows.push(columns.cellsOf(row));
  }
  if (rows.length > 0) yield rows;
}
