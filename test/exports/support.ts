import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { DuckDBInstance } from "@duckdb/node-api";
import { expect } from "vitest";
import { scratchDir } from "../support/services.js";

export async function download(api, path) {
  const response = await fetch(api.url + path, { headers: { authorization: `Bearer ${api.key}` } });
  const bytes = Buffer.from(await response.arrayBuffer());
  expect(response.status, bytes.toString()).toBe(200);
  return { bytes, text: bytes.toString(), cursor: response.headers.get("onefold-cursor") };
}

export function lines(text) {
  return text.split("\n").flatMap((line) => (line ? [JSON.parse(line)] : []));
}

/** Runs a query in DuckDB, in which `exported` is the Parquet file. */
export async function queryParquet(bytes, query) {
  const path = join(scratchDir(), "export.parquet");
  writeFileSync(path, bytes);
  const db = await DuckDBInstance.create(":memory:", { autoinstall_known_extensions: "false" });
  const connection = await db.connect();
  try {
    await connection.run(`CREATE VIEW exported AS FROM read_parquet('${path}')`);
    return (await connection.runAndReadAll(query)).getRowObjectsJS();
  } finally {
    connection.closeSync();
    db.closeSync();
  }
}
