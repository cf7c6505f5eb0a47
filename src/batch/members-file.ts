/** The `source,id,entity` file. Ids leave exactly as they came, unless a spreadsheet would run them. */
import { closeSync, openSync, writeSync } from "node:fs";
import { entityId } from "../../core/entity.js";
import { Problem } from "../../core/errors.js";
import { facetRef } from "../../core/facet.js";
import { openFile } from "../formats/bytes.js";
import { findColumn, readTable } from "../formats/table.js";
import type { Batch, Member } from "./batch.js";
import { listColumns } from "./tables.js";

/** `-17`, `+14155550134` and `@ida` call nothing, so they stay as they are. */
const FORMULA = /^'*\s*(?:[=＝]|[-+@＋－＠].*[(|!])/;
const PLAIN = /^\w[\w.:/#@+-]*$/;
const COLUMNS = ["source", "id", "entity"];
const CHUNK_LENGTH = 2 ** 16;

function cellOf(text: string): string {
  if (PLAIN.test(text)) return text;
  const inert = FORMULA.test(text) ? `'${text}` : text;
  return /[",;]|^\s|\s$/.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
}

const textOfCell = (cell: string): string =>
  cell.startsWith("'") && FORMULA.test(cell) ? cell.slice(1) : cell;

export function writeMembers(path: string, batch: Batch): void {
  const file = openSync(path, "w");
  try {
    let chunk = `${COLUMNS.join(",")}\n`;
    batch.forEachFacet((key, entity) => {
      const { source, externalId } = facetRef(key);
      chunk += `${cellOf(source)},${cellOf(externalId)},${entityId(entity)}\n`;
      if (chunk.length < CHUNK_LENGTH) return;
      writeSync(file, chunk);
      chunk = "";
    });
    writeSync(file, chunk);
  } finally {
    closeSync(file);
  }
}

export async function readMembers(path: string): Promise<Member[]> {
  const refuse = (fault: string): Problem => new Problem("malformed_file", `${path}: ${fault}`);
  const { format, bytes } = openFile(path);
  if (format !== "csv" && format !== "xlsx") throw refuse(`expected a table of ${COLUMNS.join(", ")}.`);
  const table = await readTable(bytes, { format, expectedColumns: COLUMNS });
  const places = COLUMNS.map((name) => findColumn(table.columns, name));
  if (places.includes(-1)) {
    await table.close();
    throw refuse(`there is no column "${COLUMNS[places.indexOf(-1)]}"; ${listColumns(table.columns)}.`);
  }
  const members: Member[] = [];
  for await (const rows of table.rows) {
    for (const row of rows) {
      if (row instanceof Problem) throw refuse(row.message);
      const [source, externalId, entity] = places.map((at) => textOfCell(row[at].trim()));
      if (entity === "") throw refuse(`the record ${source}/${externalId} has no entity.`);
      members.push({ source, externalId, entity });
    }
  }
  return members;
}
