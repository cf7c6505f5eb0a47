/** Writes a commit's documents, counters and stream entries. */
import { storable } from "../encoding.js";
import { Conflict, headOf } from "../rules.js";
import type { Counters } from "../store.js";
import type { Connection } from "./connection.js";
import type { Rows } from "./rows.js";
import { IndexChanges } from "./term-index.js";

export function checkExpected(db: Connection, rows: Rows): void {
  for (const [collection, key, expected] of rows.expect) {
    const stored = db.row<[number]>(
      "SELECT version FROM documents WHERE collection = ? AND key = ?",
      collection,
      key,
    );
    if ((stored?.[0] ?? 0) !== expected) throw new Conflict();
  }
}

export function writeDocuments(db: Connection, rows: Rows): void {
  for (const row of rows.documents) {
    const [collection, key, sort, , terms] = row;
    deleteDocument(db, collection, key);
    const { lastInsertRowid: id } = db.run("INSERT INTO documents VALUES (NULL, ?, ?, ?, ?, ?, ?)", ...row);
    for (const term of storedTerms(terms)) {
      db.run("INSERT OR IGNORE INTO document_terms VALUES (?, ?, ?, ?, ?)", collection, term, sort, key, id);
    }
  }
  for (const [collection, key] of rows.deleteDocuments) deleteDocument(db, collection, key);
}

function storedTerms(json: string): string[] {
  return (JSON.parse(json) as string[]).map(storable);
}

function deleteDocument(db: Connection, collection: string, key: string): void {
  const find = "SELECT id, sort, terms FROM documents WHERE collection = ? AND key = ?";
  const stored = db.row<[number, string, string]>(find, collection, key);
  if (!stored) return;
  const [id, sort, terms] = stored;
  db.run("DELETE FROM documents WHERE id = ?", id);
  for (const term of storedTerms(terms)) {
    const remove = "DELETE FROM document_terms WHERE collection = ? AND term = ? AND sort = ? AND key = ?";
    db.run(remove, collection, term, sort, key);
  }
}

export function writeCounters(db: Connection, rows: Rows): Counters {
  const add = `INSERT INTO counters VALUES (?, ?)
    ON CONFLICT DO UPDATE SET value = value + excluded.value RETURNING name, value`;
  return Object.fromEntries(
    [...rows.counters].flatMap((amount) => db.rows<[string, number]>(add, ...amount)),
  );
}

/** `counters` holds the heads as this commit leaves them. */
export function writeStreams(db: Connection, rows: Rows, counters: Counters): IndexChanges {
  const index = new IndexChanges("entry_terms");
  for (const [stream, distance, tokens, body] of rows.appends) {
    const position = counters[headOf(stream)] - distance;
    const { lastInsertRowid } = db.run("INSERT INTO entries VALUES (NULL, ?, ?, ?)", stream, position, body);
    index.add(Number(lastInsertRowid), tokens);
  }
  for (const [stream, position, tokens, body] of rows.amendments) {
    const amend = "UPDATE entries SET body = ? WHERE stream = ? AND position = ? RETURNING id";
    for (const [id] of db.rows<[number]>(amend, body, stream, position)) {
      index.remove(id);
      index.add(id, tokens);
    }
  }
  for (const { stream, through } of rows.trims) {
    const trim = "DELETE FROM entries WHERE stream = ? AND position <= ? RETURNING id";
    for (const [id] of db.rows<[number]>(trim, stream, through)) index.remove(id);
  }
  return index;
}
