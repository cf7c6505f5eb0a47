/** Pages and their cursors. A cursor that no store gave out is the problem `invalid_request`. */
import { Problem } from "../../core/errors.js";
import type { Document, Page } from "./store.js";

/** `rows` holds one more than `limit` if there is another page. */
export function pageOf<Row, Item>(
  rows: Row[],
  limit: number,
  decode: (row: Row) => Item,
  cursor: (row: Row, item: Item) => string | number,
): Page<Item> {
  const items = rows.slice(0, limit).map(decode);
  return { items, next: rows.length > limit ? String(cursor(rows[limit - 1], items[limit - 1])) : null };
}

export function numberAfter(after: string | undefined): number {
  if (after === undefined) return 0;
  if (!/^\d{1,15}$/.test(after)) throw badCursor();
  return Number(after);
}

export function documentCursor({ sort, key }: Document): string {
  return Buffer.from(JSON.stringify([sort, key])).toString("base64url");
}

export function documentAfter(after: string): { sort: string; key: string } {
  try {
    const [sort, key]: unknown[] = JSON.parse(Buffer.from(after, "base64url").toString());
    if (typeof sort === "string" && typeof key === "string") return { sort, key };
  } catch {
    // Refused below, like any other text that is no cursor.
  }
  throw badCursor();
}

function badCursor(): Problem {
  return new Problem("invalid_request", "`after` must be the `next` of an earlier page of this list.");
}
