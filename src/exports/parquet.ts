/** Parquet, a row group at a time. The footer comes last, so a file that is cut short cannot be opened. */
import { ByteWriter, type ColumnSource, ParquetWriter, schemaFromColumnData } from "hyparquet-writer";
import { isNumber, type Json, stringifyJson, textOf } from "../../core/json.js";
import type { Column, Table } from "./table.js";

/** A group is encoded in one go, and the API's other requests wait meanwhile. */
const ROWS_PER_GROUP = 10_000;
/** Holds, by column name, the values that a number or boolean column cannot hold exactly. */
const EXACT_COLUMN = "_exact";

interface Conversion {
  type: ColumnSource["type"];
  cell(value: Json): unknown;
}

const CONVERSIONS: Record<Column["type"], Conversion> = {
  text: { type: "STRING", cell: textOf },
  json: { type: "STRING", cell: stringifyJson },
  integer: { type: "INT64", cell: (value) => BigInt(value as number) },
  flag: { type: "BOOLEAN", cell: (value) => value },
  number: { type: "DOUBLE", cell: (value) => (isNumber(value) ? Number(textOf(value)) : null) },
  boolean: { type: "BOOLEAN", cell: (value) => (typeof value === "boolean" ? value : null) },
};

function columnData(columns: Column[], rows: Json[][]): ColumnSource[] {
  const sources = columns.map(({ name, type }, at): ColumnSource => {
    const { type: parquetType, cell } = CONVERSIONS[type];
    return { name, type: parquetType, data: rows.map((row) => (row[at] === null ? null : cell(row[at]))) };
  });
  const narrow = [...columns.entries()].filter(([, { type }]) => type === "number" || type === "boolean");
  const exactValues = (row: Json[]): string | null => {
    const misfits = narrow.filter(([at, { type }]) => row[at] !== null && typeof row[at] !== type);
    if (misfits.length === 0) return null;
    return stringifyJson(Object.fromEntries(misfits.map(([at, { name }]) => [name, row[at]])));
  };
  if (narrow.length > 0) sources.push({ name: EXACT_COLUMN, type: "STRING", data: rows.map(exactValues) });
  return sources.map((source) => ({ ...source, nullable: true, offsetIndex: false }));
}

export async function* parquet({ columns, batches }: Table): AsyncGenerator<Uint8Array> {
  const writer = new ByteWriter();
  const schema = schemaFromColumnData({ columnData: columnData(columns, []) });
  const file = new ParquetWriter({ writer, schema, createdBy: "Onefold" });
  let group: Json[][] = [];
  const writeGroup = async (): Promise<void> => {
    await file.write({ columnData: columnData(columns, group), rowGroupSize: ROWS_PER_GROUP * 2 });
    group = [];
  };
  const takeBytes = (): Uint8Array => {
    const bytes = writer.getBytes().slice();
    writer.index = 0;
    return bytes;
  };
  for await (const rows of batches) {
    group = group.concat(rows);
    if (group.length < ROWS_PER_GROUP) continue;
    await writeGroup();
    yield takeBytes();
  }
  await writeGroup();
  await file.finish();
  yield takeBytes();
}
