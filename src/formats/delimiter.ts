/** Picks the separator under which a file's first lines form a table, and refuses to pick between equals. */

import { Problem } from "../../core/errors.js";
import { CsvRows } from "./csv-rows.js";
import { countExpected, findHeader, readableRows, SAMPLE_ROWS } from "./header.js";
import { isFilled, spillsOver } from "./row.js";

/** The comma is first because a file of one column is read with it. */
const DELIMITERS = [",", ";", "\t", "|"];

interface Reading {
  delimiter: string;
  /** Expected names in the header. */
  expected: number;
  /** The header and the rows as wide as it is; 0 for a single column, which any separator gives. */
  aligned: number;
}

export function detectDelimiter(sample: string, expectedColumns: readonly string[]): string {
  const readings = DELIMITERS.map((delimiter) => read(sample, delimiter, expectedColumns));
  const [best, second] = readings.sort(bestFirst);
  if (best.aligned === 0 || bestFirst(best, second) !== 0) return best.delimiter;
  const [one, other] = [best, second].map(({ delimiter }) => JSON.stringify(delimiter));
  throw new Problem(
    "malformed_file",
    `The separator could be ${one} or ${other}. State it, or add a first line such as sep=${second.delimiter}`,
  );
}

export function checkDelimiter(delimiter: string): string {
  if (delimiter.length === 1 && !'"\r\n \uFEFF'.includes(delimiter)) return delimiter;
  throw new Problem(
    "invalid_request",
    `${JSON.stringify(delimiter)} cannot separate cells. Use one character that is not a quote, a space or a line break.`,
  );
}

function bestFirst(left: Reading, right: Reading): number {
  return right.expected - left.expected || right.aligned - left.aligned;
}

function read(sample: string, delimiter: string, expectedColumns: readonly string[]): Reading {
  const batch = new CsvRows(delimiter, Number.POSITIVE_INFINITY).push(sample, true);
  const rows = readableRows(batch.slice(0, SAMPLE_ROWS));
  const [header, ...body] = rows.slice(findHeader(rows, expectedColumns));
  if (!header) return { delimiter, expected: 0, aligned: 0 };
  const width = header.cells.findLastIndex(isFilled) + 1;
  const fitting = body.filter((row) => row.cells.length >= width && !spillsOver(row, header.cells.length));
  return {
    delimiter,
    expected: countExpected(header, expectedColumns),
    aligned: header.cells.length > 1 ? 1 + fitting.length : 0,
  };
}
