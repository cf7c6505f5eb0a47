/**
 * Finds rows by their tokens. These indexes are FTS5 tables, which write sorted runs and merge them,
 * so a random digest costs no random page write as it would in a B-tree.
 */
import type { Connection } from "./connection.js";

export const TERM_INDEXES = ["facet_terms", "entity_terms", "edge_terms", "entry_terms"] as const;
export type TermIndex = (typeof TERM_INDEXES)[number];

export function anyOf(tokens: string[]): string {
  return `(${tokens.map((text) => `"${text.replaceAll('"', '""')}"`).join(" OR ")})`;
}

/** Matches the rows that hold one token of each list. */
export function allOf(choices: string[][]): string {
  return choices.map(anyOf).join(" AND ");
}

/** Ascending ids past `after`. */
export function search(
  db: Connection,
  index: TermIndex,
  query: string,
  after: number,
  limit: number,
): number[] {
  // FTS5 seeks only to a bound that is an integer, and JavaScript numbers bind as floats.
  const sql = `SELECT rowid FROM ${index} WHERE ${index} MATCH ? AND rowid > ? ORDER BY rowid LIMIT ?`;
  return db.rows<[number]>(sql, query, BigInt(after), limit).map(([id]) => id);
}

/**
 * A commit's changes to one index. They are written together and by ascending id, since FTS5 ends
 * its run whenever an id goes down or another table's statement opens a savepoint.
 */
export class IndexChanges {
  private readonly stale = new Set<number>();
  private readonly fresh = new Map<number, string>();

  constructor(private readonly index: TermIndex) {}

  add(id: number, tokens: string): void {
    if (tokens !== "") this.fresh.set(id, tokens);
  }

  remove(id: number): void {
    this.stale.add(id);
    this.fresh.delete(id);
  }

  write(db: Connection): void {
    const ascending = (ids: Iterable<number>): Float64Array => Float64Array.from(ids).sort();
    const remove = `DELETE FROM ${this.index} WHERE rowid = ?`;
    const add = `INSERT INTO ${this.index} (rowid, tokens) VALUES (?, ?)`;
    for (const id of ascending(this.stale)) db.run(remove, BigInt(id));
    for (const id of ascending(this.fresh.keys())) db.run(add, BigInt(id), this.fresh.get(id));
  }
}
