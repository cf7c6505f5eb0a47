/** Opens delimited text: settles its separator from its start, then streams its rows. */

import type { Bytes } from "./bytes.js";
import { CsvRows } from "./csv-rows.js";
import { checkDelimiter, detectDelimiter } from "./delimiter.js";
import type { RowBatch } from "./row.js";
import { decodeText, wrongEncoding } from "./text.js";

export interface CsvOptions {
  encoding?: string;
  /** Wins over a `sep=` line and over detection. */
  delimiter?: string;
  maxRecordBytes: number;
  expectedColumns: readonly string[];
}

const SAMPLE_LENGTH = 64 * 1024;
const EXCEL_SEPARATOR_LINE = /^("?)sep=([^\r\n])\1[,;\t|]*(?:\r\n?|\n)/i;

export async function openCsv(
  bytes: Bytes,
  options: CsvOptions,
): Promise<{ delimiter: string; batches: AsyncGenerator<RowBatch> }> {
  const texts = decodeText(bytes, options.encoding);
  try {
    let start = "";
    while (start.length < SAMPLE_LENGTH) {
      const next = await texts.next();
      if (next.done) break;
      start += next.value;
    }
    // UTF-16 without a byte order mark is valid UTF-8, with a NUL beside each letter.
    if (/^[^\r\n]?[^\r\n]?\0/.test(start)) throw wrongEncoding("The text starts with NUL characters");
    const declared = EXCEL_SEPARATOR_LINE.exec(start);
    const delimiter = checkDelimiter(
      options.delimiter ??
        declared?.[2] ??
        detectDelimiter(start.slice(0, SAMPLE_LENGTH), options.expectedColumns),
    );
    const rows = new CsvRows(delimiter, options.maxRecordBytes, declared ? 2 : 1);
    return { delimiter, batches: batchesOf(rows, start.slice(declared?.[0].length), texts) };
  } catch (error) {
    await texts.return(undefined);
    throw error;
  }
}

async function* batchesOf(
  rows: CsvRows,
  start: string,
  rest: AsyncGenerator<string>,
): AsyncGenerator<RowBatch> {
  try {
    yield rows.push(start);
    for await (const text of rest) yield rows.push(text);
    yield rows.push("", true);
  } finally {
    await rest.return(undefined);
  }
}
