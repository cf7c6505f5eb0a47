/** Pages and their cursors. A cursor that no store gave out is the problem `invalid_request`. */
import { Problem } from "../../core/errors.js";
import type { Page } from "./store.js";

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

/** A cursor that holds texts, and is safe in a URL. */
export function textCursor(...texts: string[]): string {
  return Buffer.from(JSON.stringify(texts)).toString("base64url");
}

export function textsAfter(after: string, count: number): string[] {
  try {
    const texts: unknown[] = JSON.parse(Buffer.from(after, "base64url").toString());
    if (Array.isArray(texts) && texts.length === count && texts.every((text) => typeof text === "string")) {
      return texts;
    }
  } catch {
    // Refused below, like any other text that is no cursor.
  }
  throw badCursor();
}

function badCursor(): Problem {
  return new Problem("invalid_request", "`after` must be the `next` of an earlier page of this list.");
}
