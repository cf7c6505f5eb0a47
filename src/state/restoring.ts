import { Problem } from "../../core/errors.js";
import type { Documents } from "../store/store.js";
import { Collection } from "./collection.js";

/** One document, which is there from the first write of a restore until the last. */
export const restoring = new Collection<null>("restoring");
export const UNDER_WAY = "underWay";

export async function refuseHalfRestored(store: Documents): Promise<void> {
  if (await restoring.get(store, UNDER_WAY)) {
    throw new Problem(
      "unavailable",
      "A restore into this store has not finished. If it was cut short, empty the store and restore again.",
    );
  }
}
