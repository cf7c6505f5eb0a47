/**
 * Finds the header among a table's first rows. The first row is the header unless the rows below show it
 * to be a title, so a row is never passed over merely because a later one holds an expected name.
 */

import { Problem } from "../../core/errors.js";
import { foldName } from "./names.js";
import { countFilled, type Row, type RowBatch } from "./row.js";

/** How many rows decide the separator, the header and the columns. */
export const SAMPLE_ROWS = 100;
const MAX_TITLE_ROWS = 20;
const MAX_LONE_TITLE_ROWS = 3;
const NUMBER_OR_DATE_OR_EMAIL = /^[+-]?\d[\d\s.,:/+-]*$|^[^\s@]+@\S/;

interface Traits {
  width: number;
  filled: number;
  /** How many of the expected names the row holds. */
  expected: number;
  /** Something in the row looks like data and not like a name. */
  hasValues: boolean;
  /** A blank row comes before it. */
  setApart: boolean;
}

export function readableRows(batch: RowBatch): Row[] {
  return batch.filter((row): row is Row => !(row instanceof Problem));
}

export function countExpected(row: Row, expectedColumns: readonly string[]): number {
  if (expectedColumns.length === 0) return 0;
  const names = new Set(row.cells.map(foldName));
  return new Set(expectedColumns.map(foldName).filter((name) => names.has(name))).size;
}

/** The header's index in `rows`, none of which is blank. */
export function findHeader(rows: Row[], expectedColumns: readonly string[]): number {
  const traits = rows.slice(0, MAX_TITLE_ROWS + 1).map((row, index) => ({
    width: row.cells.length,
    filled: countFilled(row),
    expected: countExpected(row, expectedColumns),
    hasValues: row.cells.some((cell) => NUMBER_OR_DATE_OR_EMAIL.test(cell.trim())),
    setApart: index > 0 && row.first > rows[index - 1].last + 1,
  }));
  if (traits.every(({ filled }) => filled === 1)) return findLoneHeader(traits);
  let header = 0;
  let fullest = 0;
  for (const [index, candidate] of traits.entries()) {
    const upper = traits[header];
    const gain = candidate.expected - upper.expected;
    const fuller = index > 0 && candidate.filled > fullest;
    fullest = Math.max(fullest, candidate.filled);
    // One expected name is weak evidence, since "email" is also a value.
    const named = gain > 1 || (gain === 1 && upper.hasValues && !candidate.hasValues);
    const plausible = fuller && gain >= 0 && !candidate.hasValues;
    if (named && (fuller || upper.expected === 0)) header = index;
    else if (plausible && startsTable(rows.slice(index), candidate, upper)) header = index;
  }
  return header;
}

/** In one column, width tells nothing, so a header below the first row needs two other signs. */
function findLoneHeader(traits: Traits[]): number {
  for (const [index, row] of traits.slice(0, MAX_LONE_TITLE_ROWS + 1).entries()) {
    if (row.hasValues) break;
    const signs = [row.expected > 0, row.setApart, traits[index + 1]?.hasValues];
    if (signs.filter(Boolean).length >= 2) return index;
    if (row.expected > 0) break;
  }
  return 0;
}

/** Whether `rows`, headed by `header`, are shaped like a table that `title` is no part of. */
function startsTable(rows: Row[], header: Traits, title: Traits): boolean {
  const below = rows.slice(1);
  const named = header.expected > title.expected;
  const muchFuller = header.filled >= 2 * title.filled;
  if (below.length === 0) return named || (header.setApart && muchFuller);
  if (2 * below.filter((row) => countFilled(row) > title.filled).length <= below.length) return false;
  if (named || (header.setApart && title.width < header.width)) return true;
  return muchFuller && (header.setApart || !readsAsProse(rows));
}

/** "Smith, John" under "name" is one column with unquoted commas, not a table under a title. */
function readsAsProse(rows: Row[]): boolean {
  return rows.every((row) => row.cells.slice(1).every((cell) => cell.startsWith(" ")));
}
