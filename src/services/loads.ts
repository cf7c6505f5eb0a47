/** Ways for records to come in: a body, a patch, a deletion. Each is one load, and gets one report. */
import { Problem } from "../../core/errors.js";
import { type FacetRef, facetKey } from "../../core/facet.js";
import type { JsonObject } from "../../core/json.js";
import type { Admitted } from "../ingest/admission.js";
import { type Arrival, arrive, isArrival, type Rejection } from "../ingest/arrival.js";
import { Landing, type LandingOptions } from "../ingest/landing.js";
import { patched } from "../ingest/patch.js";
import { removeAbsent } from "../ingest/snapshot.js";
import { LIMITS } from "../limits.js";
import { chunks } from "../state/collection.js";
import { feedHead } from "../state/events.js";
import { entityOf } from "../state/membership.js";
import type { LoadReport } from "../views/loads.js";
import type { Context } from "./context.js";
import { settle } from "./settle.js";

export interface LoadOptions extends Omit<LandingOptions, "onOutcome"> {
  /** Answer only once the load is resolved; the signal gives up on that. */
  wait?: AbortSignal;
}

type Sender = (landing: Landing, warnings: string[]) => Promise<void>;

async function results(
  { store }: Context,
  source: string,
  admitted: Admitted[],
): Promise<LoadReport["results"]> {
  const found: NonNullable<LoadReport["results"]> = [];
  for (const chunk of chunks(
    admitted.sort((a, b) => a.index - b.index),
    LIMITS.pageSize,
  )) {
    const facets = await store.getFacets(chunk.map(({ externalId }) => facetKey({ source, externalId })));
    found.push(
      ...chunk.map(({ externalId }, at) => ({ externalId, entityId: entityOf(facets[at]) ?? null })),
    );
  }
  return found;
}

async function runLoad(
  context: Context,
  source: string,
  options: LoadOptions,
  send: Sender,
): Promise<LoadReport> {
  const cursor = feedHead(await context.store.readCounters());
  const rejected: Rejection[] = [];
  const admitted: Admitted[] = [];
  const ties: LoadReport["ties"] = [];
  const unmapped = new Set<string>();
  const warnings: string[] = [];
  const onOutcome = (outcome: Admitted | Rejection): void => {
    if (!("outcome" in outcome)) {
      if (rejected.length < LIMITS.rejectionsListed) rejected.push(outcome);
      return;
    }
    const { index, externalId } = outcome;
    if (options.wait) admitted.push(outcome);
    if (outcome.unmapped) unmapped.add(outcome.unmapped);
    if (outcome.tie && ties.length < LIMITS.rejectionsListed)
      ties.push({ index, externalId, kept: outcome.outcome === "accepted" ? "sent" : "stored" });
  };
  const landing = new Landing(context.store, context.queue, source, { ...options, onOutcome });
  const report = (): LoadReport => {
    const { id, counts } = landing.load;
    rejected.sort((a, b) => a.index - b.index);
    return {
      loadId: id,
      ...counts,
      rejectedCount: counts.rejected,
      rejected,
      ties,
      unmapped: [...unmapped].sort(),
      warnings,
      cursor,
    };
  };
  try {
    await send(landing, warnings);
  } catch (error) {
    // The batches before the fault have landed, and the sender must know.
    throw error instanceof Problem
      ? new Problem(error.code, error.message, { ...report(), ...error.extra })
      : error;
  }
  const { rejected: refused, ...rest } = landing.load.counts;
  if (refused > 0 && Object.values(rest).every((count) => count === 0)) {
    const [{ index, externalId, message }] = report().rejected;
    throw new Problem(
      "all_rejected",
      `Record ${index}${externalId ? ` (${externalId})` : ""}: ${message}`,
      report(),
    );
  }
  if (!options.wait || !(await settle(context, options.wait))) return report();
  return { ...report(), results: await results(context, source, admitted) };
}

/** `snapshotOf` is the type whose absent facets are to be tombstoned once the whole body has landed. */
export function landRecords(
  context: Context,
  source: string,
  batches: AsyncIterable<(Arrival | Rejection)[]>,
  options: LoadOptions & { snapshotOf?: string } = {},
): Promise<LoadReport> {
  const { snapshotOf } = options;
  return runLoad(context, source, options, async (landing, warnings) => {
    const listed = new Set<string>();
    let nameless = 0;
    // The next batch is read and parsed while this one is being committed.
    let landed = Promise.resolve();
    try {
      for await (const batch of batches) {
        for (const item of snapshotOf ? batch : []) {
          const externalId = isArrival(item) ? item.record.externalId : item.externalId;
          if (externalId === undefined) nameless++;
          else listed.add(externalId);
        }
        await landed;
        landed = landing.add(batch);
        landed.catch(() => {});
      }
    } finally {
      await landed;
      await landing.finish();
    }
    if (!snapshotOf) return;
    if (nameless === 0) await removeAbsent(context.store, landing, snapshotOf, listed);
    else
      warnings.push(
        `The snapshot removed nothing: ${nameless} of its records had no readable id, so what is absent is not known.`,
      );
  });
}

export function patchRecord(
  context: Context,
  { source, externalId }: FacetRef,
  patch: JsonObject,
  options: LoadOptions = {},
): Promise<LoadReport> {
  return runLoad(context, source, options, (landing) =>
    landing.land(async (draft) => {
      await draft.load([externalId]);
      const current = draft.get(externalId);
      if (!current || current.deleted) throw new Problem("not_found", "There is no such record to patch.");
      const item = patched(current, patch);
      if (isArrival(item) && "edges" in patch) await landing.checkStrictEdges([item]);
      return [item];
    }),
  );
}

export function deleteRecord(
  context: Context,
  { source, externalId }: FacetRef,
  options: LoadOptions & { timestamp?: string; sequence?: number } = {},
): Promise<LoadReport> {
  const tombstone = JSON.stringify({
    externalId,
    timestamp: options.timestamp,
    sequence: options.sequence,
    deleted: true,
  });
  return runLoad(context, source, options, (landing) => landing.add([arrive(0, tombstone)]));
}
