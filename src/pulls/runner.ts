/**
 * Carries out one run. Every page is kept before any row lands, so a fetch that fails has changed nothing.
 * A run that was interrupted fetches again from its start, or, if it had all its pages, loads them again.
 */
import { isDeepStrictEqual } from "node:util";
import { Problem } from "../../core/errors.js";
import { own } from "../../core/json.js";
import type { Config } from "../config/schema.js";
import type { Arrival, Rejection } from "../ingest/arrival.js";
import { localeOf } from "../ingest/mapping.js";
import { landRecords } from "../services/loads.js";
import { readConfig } from "../state/configs.js";
import type { LoadReport } from "../views/loads.js";
import type { DutyContext } from "../worker/duty.js";
import { type Claim, isLostClaim } from "./claim.js";
import { fetchPages } from "./fetch.js";
import { endRun } from "./outcome.js";
import type { Pacer } from "./pacer.js";
import { keptPages, pageKey, readRows } from "./pages.js";
import type { Pull } from "./schema.js";
import { Secrets } from "./secrets.js";
import { pullOf, type Run, readStates, type Window } from "./state.js";

/** A run that keeps killing its worker must not do so for ever. */
const MAX_ATTEMPTS = 10;

/** The cause is quoted only for a row with no id: any other belongs to a record that may be erased. */
function describeRejections({ rejectedCount, rejected: [first] }: LoadReport, rows: number): string | null {
  if (rejectedCount === 0) return null;
  const cause =
    first.externalId === undefined ? first.message : [first.code, first.field].filter(Boolean).join(" at ");
  return `${rejectedCount} of ${rows} rows were rejected. Row ${first.index + 1}: ${cause}`;
}

function loadOutcome(report: LoadReport, rows: number): Pick<Run, "loadId" | "counts" | "error"> {
  const { loadId, accepted, unchanged, stale, held, quarantined, removed, rejectedCount: rejected } = report;
  const counts = { accepted, unchanged, stale, held, quarantined, removed, rejected };
  return { loadId, counts, error: describeRejections(report, rows) };
}

export class Runner {
  private readonly secrets = new Secrets();

  constructor(
    private readonly context: DutyContext,
    private readonly claim: Claim,
    private readonly pacer: Pacer,
  ) {}

  /** Throws, and leaves the run open, only for a fault that is Onefold's own and may pass. */
  async work(): Promise<void> {
    const { context, claim } = this;
    const { config } = await readConfig(context.store);
    try {
      await claim.update({ attempts: claim.run.attempts + 1 });
      const pull = pullOf(config, claim.run);
      if (!pull) throw new Problem("pull_failed", "The pull is no longer in the configuration.");
      if (claim.run.attempts > MAX_ATTEMPTS)
        throw new Problem("pull_failed", `The run was interrupted ${MAX_ATTEMPTS} times.`);
      if (!claim.run.fetched) await this.fetch(config, pull);
      await this.load(config);
    } catch (error) {
      const passing = error instanceof Problem && error.code === "unavailable";
      if (passing || isLostClaim(error) || context.signal.aborted) throw error;
      await endRun(context.store, claim, { ...this.failure(error), status: "failed" });
    }
  }

  private failure(error: unknown): Partial<Run> {
    const { id, rows, pages, status } = this.claim.run;
    if (!(error instanceof Problem)) {
      this.context.log.error({ err: error, runId: id }, "a pull failed");
      return { error: "Something went wrong in Onefold. The log has it under this run's id." };
    }
    if (error.code === "all_rejected") return loadOutcome(error.extra as LoadReport, rows);
    const place = status === "fetching" ? `Page ${pages + 1}: ` : "";
    return { error: place + this.secrets.strike(error.message) };
  }

  private async windowUpTo(toMs: number, { overlap, since }: Pull): Promise<Window | null> {
    const { run } = this.claim;
    if (run.kind !== "sync") return run.window;
    const [{ state }] = await readStates(this.context.store, [run]);
    return { fromMs: state.watermarkMs === null ? (since ?? null) : state.watermarkMs - overlap, toMs };
  }

  private async fetch(config: Config, pull: Pull): Promise<void> {
    const { claim, pacer, secrets } = this;
    const { store, signal } = this.context;
    await claim.dropPages();
    const startedMs = Date.now();
    const window = await this.windowUpTo(startedMs, pull);
    await claim.update({ status: "fetching", startedMs, window, pages: 0, rows: 0 });
    const { timeZone } = localeOf(config, claim.run.source);
    pacer.rate = own(config.sources, claim.run.source)?.rateLimit;
    for await (const texts of fetchPages({ pull, window, timeZone, pacer, secrets, signal })) {
      const struck = texts.map((text) => secrets.strikeFromRow(text));
      const { page } = await readRows(store, config, claim.run, struck, claim.run.rows);
      const pages = claim.run.pages + 1;
      await claim.update({ pages, keptPages: pages, rows: claim.run.rows + texts.length }, (run) => ({
        documents: [keptPages.document(pageKey(run, pages), page)],
      }));
    }
    await claim.update({ status: "loading", fetched: true });
  }

  private async load(config: Config): Promise<void> {
    const { context, claim } = this;
    const { source, type, kind, number, rows, startedMs } = claim.run;
    const report = await landRecords(context, source, this.batches(config), {
      type,
      snapshotOf: kind === "snapshot" ? type : undefined,
      takenMs: startedMs ?? undefined,
      asOfMs: startedMs ?? undefined,
      file: `${type} pull ${number}`,
    });
    const outcome = loadOutcome(report, rows);
    if (report.state === "held") await claim.update({ ...outcome, status: "held" });
    else await endRun(context.store, claim, { ...outcome, status: "succeeded" });
  }

  private async *batches(config: Config): AsyncGenerator<(Arrival | Rejection)[]> {
    const { store, signal } = this.context;
    const { run } = this.claim;
    for (let number = 1, index = 0; number <= run.pages; number++) {
      signal.throwIfAborted();
      await this.claim.confirm();
      const key = pageKey(run, number);
      const stored = await keptPages.get(store, key);
      if (!stored) throw new Problem("pull_failed", `Page ${number} is no longer kept.`);
      const texts = stored.body.rows.map(({ text }) => text);
      const { page, items } = await readRows(store, config, run, texts, index);
      // A mended mapping reads other ids, and erasure must find the page by those.
      if (!isDeepStrictEqual(page, stored.body))
        await store.commit(keptPages.replace(key, page, stored.version));
      index += texts.length;
      if (items.length > 0) yield items;
    }
  }
}
