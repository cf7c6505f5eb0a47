/** Rows that people put around a table's data: units under the header, and totals at the end. */
import { Problem } from "../../core/errors.js";
import { isFilled, type Row, type RowBatch } from "./row.js";

const AMOUNT = /^[(+-]?\p{Sc}?\s?\d[\d\s.,']*\s?[\p{Sc}%)]?$/u;
const TOTAL = /^((grand|sub)[ -]?)?(totals?|sum|summe|gesamt|totaal|totale):?$/i;
const UNIT =
  /^([([][^\d()[\]][^()[\]]{0,19}[)\]]|[-%\p{Sc}]|°[CF]|[kmc]?[gml][23²³]?|sq ?ft|lbs?|USD|EUR|GBP|years?|units?)$/iu;

function filledCells({ cells }: Row): string[] {
  return cells.filter(isFilled).map((cell) => cell.trim());
}

function rowText(row: Row): string {
  return row.cells.filter(isFilled).join(" ");
}

export function passedOver(row: Row, what: string): string {
  return `Passed over ${row.unit} ${row.first} as ${what}: ${JSON.stringify(rowText(row).slice(0, 100))}.`;
}

/** Nothing but units, one of them over a column of amounts. */
export function isUnitsRow(row: Row | undefined, below: Row[]): row is Row {
  if (!row || !filledCells(row).every((cell) => UNIT.test(cell))) return false;
  return row.cells.some((cell, at) => {
    const column = below.map(({ cells }) => cells[at]?.trim()).filter(Boolean);
    return isFilled(cell) && column.length > 0 && column.every((value) => AMOUNT.test(value));
  });
}

function isTotal(row: Row | Problem): row is Row {
  if (row instanceof Problem) return false;
  const [label, ...amounts] = filledCells(row);
  return TOTAL.test(label) && amounts.every((cell) => AMOUNT.test(cell));
}

/** Only at the very end is a row a total: a company of that name may be anywhere. */
export async function* withoutTotals(
  start: RowBatch,
  rest: AsyncGenerator<RowBatch>,
  notes: string[],
): AsyncGenerator<RowBatch> {
  let totals: Row[] = [];
  const withoutEnd = (batch: RowBatch): RowBatch => {
    const rows = totals.length > 0 ? [...totals, ...batch] : batch;
    const end = rows.findLastIndex((row) => !isTotal(row)) + 1;
    totals = rows.slice(end) as Row[];
    return totals.length > 0 ? rows.slice(0, end) : rows;
  };
  try {
    yield withoutEnd(start);
    for await (const batch of rest) yield withoutEnd(batch);
    for (const row of totals) notes.push(passedOver(row, "a total"));
  } finally {
    await rest.return(undefined);
  }
}
