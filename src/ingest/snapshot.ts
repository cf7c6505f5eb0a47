/** A snapshot is all of a source's records of one type: what it does not list is gone. */
import type { Facet } from "../../core/facet.js";
import { chunks, pages } from "../state/collection.js";
import type { Graph } from "../store/store.js";
import { arrive } from "./arrival.js";
import type { Landing } from "./landing.js";

const BATCH_SIZE = 1000;

/** A record that the source sent while the snapshot was on its way is newer than it, and stays. */
function isAbsentee(facet: Facet | undefined, type: string, startedMs: number): boolean {
  return (
    facet !== undefined &&
    !facet.deleted &&
    !facet.parent &&
    facet.type === type &&
    facet.lastSeenMs <= startedMs
  );
}

export async function removeAbsent(
  store: Graph,
  landing: Landing,
  type: string,
  listed: Set<string>,
): Promise<void> {
  const { source, startedMs } = landing.load;
  const absent: string[] = [];
  for await (const facets of pages((paging) => store.listFacets({ ...paging, source }))) {
    for (const facet of facets)
      if (!listed.has(facet.externalId) && isAbsentee(facet, type, startedMs)) absent.push(facet.externalId);
  }
  for (const externalIds of chunks(absent, BATCH_SIZE)) {
    await landing.land(async (draft) => {
      await draft.load(externalIds);
      return externalIds
        .filter((externalId) => isAbsentee(draft.get(externalId), type, startedMs))
        .map((externalId) => arrive(-1, JSON.stringify({ type, externalId, deleted: true })));
    }, true);
  }
}
