/** What is left of an erased record: a keyed hash of its key, by which a re-send is refused. */
import { createHmac } from "node:crypto";
import type { FacetKey } from "../../core/facet.js";
import type { Documents } from "../store/store.js";
import { Collection, descending } from "./collection.js";

export interface Erasure {
  by: string;
  atMs: number;
}

/** By the keyed hash. */
export const erasures = new Collection<Erasure>("erasures", ({ atMs }) => ({ sort: descending(atMs) }));

/** One document, made by the first erasure. */
export const erasureSecret = new Collection<string>("erasureSecret");
export const SECRET = "secret";

export function erasureId(secret: string, key: FacetKey): string {
  return createHmac("sha256", secret).update(key).digest("hex");
}

export async function erasedAmong(store: Documents, keys: FacetKey[]): Promise<boolean[]> {
  const secret = await erasureSecret.get(store, SECRET);
  if (!secret) return keys.map(() => false);
  return (
    await erasures.getMany(
      store,
      keys.map((key) => erasureId(secret.body, key)),
    )
  ).map(Boolean);
}
