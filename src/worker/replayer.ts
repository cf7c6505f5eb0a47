/** Derives every facet again from its raw record, under the configuration in force. */
import { isDeepStrictEqual } from "node:util";
import type { Facet, Staging } from "../../core/facet.js";
import type { Config } from "../config/schema.js";
import { FacetDraft } from "../ingest/draft.js";
import { landedRecord } from "../ingest/record.js";
import { type StagedRecord, Stager } from "../ingest/staging.js";
import { combine, pages } from "../state/collection.js";
import { readConfig } from "../state/configs.js";
import { allShards, announce, finish, readWork } from "../state/lanes.js";
import type { Commit, Graph } from "../store/store.js";
import type { Lane, LaneWorker } from "./lane.js";

function agrees(facet: Facet | undefined, staging: Staging): boolean {
  const stored: Staging = JSON.parse(JSON.stringify(staging));
  return (
    facet !== undefined &&
    Object.entries(stored).every(([name, value]) => isDeepStrictEqual(facet[name as keyof Staging], value))
  );
}

/** A part whose id a record of its own holds is left out: what a source sent comes first. */
function withoutTakenParts(draft: FacetDraft, externalId: string, staged: StagedRecord): StagedRecord {
  const taken = draft.takenPart(staged, externalId);
  if (!taken) return staged;
  const parts = staged.parts.filter(({ record }) => record.externalId !== taken);
  const staging = { ...staged.staging, parts: parts.map(({ record }) => record.externalId) };
  return withoutTakenParts(draft, externalId, { staging, parts });
}

export async function restagingDifference(
  store: Graph,
  config: Config,
  source: string,
  externalIds: string[],
): Promise<Commit> {
  const draft = new FacetDraft(store, source);
  const stager = new Stager(config, source);
  await draft.load(externalIds);
  const records = externalIds
    .flatMap((externalId) => draft.get(externalId) ?? [])
    .filter(({ deleted, parent }) => !deleted && !parent)
    .map((facet) => ({ facet, staged: stager.stage(landedRecord(facet.raw)) }));
  await draft.load(records.flatMap(({ facet, staged }) => [...facet.parts, ...staged.staging.parts]));
  for (const { facet, staged: wanted } of records) {
    const staged = withoutTakenParts(draft, facet.externalId, wanted);
    const unchanged =
      agrees(facet, staged.staging) &&
      staged.parts.every(({ record, staging }) => agrees(draft.get(record.externalId), staging));
    if (!unchanged) draft.put(facet.externalId, facet, staged, facet.lastSeenMs);
  }
  return draft.commit();
}

/** The ids of all facets, a page and a source at a time. */
export async function* facetsBySource(store: Graph): AsyncGenerator<[source: string, externalIds: string[]]> {
  for await (const facets of pages((paging) => store.listFacets(paging))) {
    const bySource = new Map<string, string[]>(facets.map(({ source }) => [source, []]));
    for (const { source, externalId } of facets) bySource.get(source)?.push(externalId);
    yield* bySource;
  }
}

export class Replayer implements LaneWorker {
  constructor(private readonly lane: Lane) {}

  async step(): Promise<boolean> {
    const { lane } = this;
    const { store, name } = lane;
    const entries = await readWork(store, await store.readCounters(), name, Infinity);
    if (entries.length === 0) return false;
    const { config } = await readConfig(store);
    for await (const [source, externalIds] of facetsBySource(store)) {
      await lane.commit(() => restagingDifference(store, config, source, externalIds));
    }
    const rebuilds = allShards(config, await store.readCounters()).map((shard) =>
      announce(shard, { kind: "rebuild" }),
    );
    await lane.commit(async () => combine(...rebuilds, finish(name, entries)));
    return true;
  }
}
