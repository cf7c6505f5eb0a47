/**
 * Finds the header among a table's first rows. The first row is the header unless the rows below show it
 * to be a title, so a row is never passed over merely because a later one holds an expected name.
 */

import { Problem } from "../../core/errors.js";
import { foldName } from "./names.js";
import { isFilled, type Row, type RowBatch } from "./row.js";

/** How many rows decide the separator, the header and the columns. */
export const SAMPLE_ROWS = 100;
const MAX_TITLE_ROWS = 20;
const NUMBER_OR_DATE_OR_EMAIL = /^[\d\s.,:/+-]+$|^[^\s@]+@\S/;

export function readableRows(batch: RowBatch): Row[] {
  return batch.filter((row): row is Row => !(row instanceof Problem));
}

export function countExpected(row: Row, expectedColumns: readonly string[]): number {
  const names = new Set(row.cells.map(foldName));
  return new Set(expectedColumns.map(foldName).filter((name) => names.has(name))).size;
}

/** The header's index in `rows`, none of which is blank. */
export function findHeader(rows: Row[], expectedColumns: readonly string[]): number {
  let header = 0;
  let fullest = 0;
  for (const [index, row] of rows.slice(0, MAX_TITLE_ROWS + 1).entries()) {
    if (countFilled(row) <= fullest) continue;
    fullest = countFilled(row);
    if (index > 0 && isTitleAbove(rows[header], rows, index, expectedColumns)) header = index;
  }
  return header;
}

function isTitleAbove(upper: Row, rows: Row[], index: number, expectedColumns: readonly string[]): boolean {
  const candidate = rows[index];
  const below = rows.slice(index + 1);
  const values = candidate.cells.filter((cell) => NUMBER_OR_DATE_OR_EMAIL.test(cell.trim())).length;
  const gain = countExpected(candidate, expectedColumns) - countExpected(upper, expectedColumns);
  if (gain !== 0) return gain > 0 && (values === 0 || gain > 1);
  if (values > 0) return false;

  const setApart = candidate.first > rows[index - 1].last + 1;
  const fullerRows = below.filter((row) => countFilled(row) > countFilled(upper)).length;
  if (below.length === 0 ? !setApart : 2 * fullerRows <= below.length) return false;
  if (setApart && upper.cells.length < candidate.cells.length) return true;
  return 2 * countFilled(upper) <= countFilled(candidate) && (setApart || !readsAsProse(candidate, below));
}

/** "Smith, John" under "name" is one column with unquoted commas, not a table under a title. */
function readsAsProse(candidate: Row, below: Row[]): boolean {
  return [candidate, ...below].every((row) => row.cells.slice(1).every((cell) => cell.startsWith(" ")));
}

function countFilled(row: Row): number {
  return row.cells.filter(isFilled).length;
}
