/**
 * Bounds what a workbook can cost before it is parsed. A small zip can inflate to gigabytes, and two cells
 * far apart can describe billions of empty ones, which the parser would build.
 */

import { buffer } from "node:stream/consumers";
import { fromBufferPromise } from "yauzl";
import { Problem } from "../../core/errors.js";
import { type Bytes, limitBytes } from "./bytes.js";

const MAX_PARTS = 10_000;
const MAX_SHEET_ROWS = 1_048_576;
const MAX_CELLS = 20_000_000;

const ROW_OR_CELL_TAG = /<(?:[^\s<>:]+:)?(row|c)(?=[\s>/])[^<]*/g;
const ADDRESS = /[\s:"']r\s*=\s*["']([^"']*)/g;

/** The workbook's XML parts, by name. */
export async function boundedParts(bytes: Bytes, maxBytes: number): Promise<Record<string, Buffer>> {
  const file = await buffer(limitBytes(bytes, maxBytes));
  if (file.length === 0) throw new Problem("malformed_file", "The workbook is empty.");
  const parts = await unzipXml(file, maxBytes).catch((error: Error) => {
    throw error instanceof Problem ? error : notAWorkbook(error);
  });
  const cells = Object.values(parts).reduce((sum, part) => sum + cellsSpanned(part.toString("latin1")), 0);
  if (cells > MAX_CELLS) throw tooLarge(`spans more than ${MAX_CELLS} cells, counting the empty ones`);
  return parts;
}

export function notAWorkbook(cause: Error): Problem {
  return new Problem(
    "malformed_file",
    `This is not a readable .xlsx workbook: it may be damaged, protected by a password or in another format (${cause.message})`,
  );
}

function tooLarge(fault: string): Problem {
  return new Problem("too_large", `The workbook ${fault}. Save the sheet as CSV, which has no such limit.`);
}

async function unzipXml(file: Buffer, maxBytes: number): Promise<Record<string, Buffer>> {
  // With sizes validated, a part that inflates past its declared size fails at that point.
  const zip = await fromBufferPromise(file, { validateEntrySizes: true });
  if (zip.entryCount > MAX_PARTS) throw tooLarge(`has more than ${MAX_PARTS} parts`);
  const parts: Record<string, Buffer> = {};
  let unzippedBytes = 0;
  for await (const entry of zip.eachEntry()) {
    if (!/\.xml(\.rels)?$/.test(entry.fileName)) continue;
    unzippedBytes += entry.uncompressedSize;
    if (unzippedBytes > maxBytes) throw tooLarge(`unzips to more than ${maxBytes} bytes`);
    parts[entry.fileName] = await buffer(await zip.openReadStreamPromise(entry));
  }
  return parts;
}

/** The rectangle from A1 to the furthest values, or the number of rows if that is larger. */
function cellsSpanned(xml: string): number {
  if (!xml.includes("sheetData")) return 0;
  let [row, lastRow, lastColumn] = [0, 0, 0];
  for (const [tag, name] of xml.matchAll(ROW_OR_CELL_TAG)) {
    const hasValue = name === "c" && !tag.endsWith("/>");
    if (name === "row") row++;
    for (let found = ADDRESS.exec(tag); found; found = ADDRESS.exec(tag)) {
      const address = placeOf(found[1]);
      row = Math.max(row, address.row);
      if (hasValue) lastColumn = Math.max(lastColumn, address.column);
    }
    if (hasValue) lastRow = row;
  }
  return Math.max(row, lastRow * lastColumn);
}

function placeOf(address: string): { row: number; column: number } {
  const [, letters, digits] = /^([A-Z]{0,3})(\d+)$/.exec(address) ?? [];
  if (!(Number(digits) <= MAX_SHEET_ROWS)) throw notAWorkbook(new Error("a cell's address is not valid"));
  const column = [...letters].reduce((sum, letter) => 26 * sum + letter.charCodeAt(0) - 64, 0);
  return { row: Number(digits), column };
}
