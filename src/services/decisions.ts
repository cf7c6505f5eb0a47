/** Stewards' decisions: made, listed and undone. No two in force contradict each other. */
import { randomUUID } from "node:crypto";
import { Problem } from "../../core/errors.js";
import { type FacetRef, facetKey, facetRef } from "../../core/facet.js";
import { combine } from "../state/collection.js";
import { readConfig } from "../state/configs.js";
import { type Decision, decisions, type Ruling, type Signature } from "../state/decisions.js";
import { allShards, announce } from "../state/lanes.js";
import { COUNT, decisionCount, readRulings, rememberDecisions } from "../state/rulings.js";
import { facetTerm } from "../state/terms.js";
import type { Commit, Page, Paging } from "../store/store.js";
import type { DecisionRequest, DecisionView } from "../views/stewardship.js";
import { type Context, isoTime, submit } from "./context.js";
import { contradicted } from "./contradictions.js";
import { draftDecision } from "./decision-drafts.js";

function rulingView(ruling: Ruling): Pick<DecisionView, "id" | "verdict"> & Partial<DecisionView> {
  const { id, verdict } = ruling;
  if (ruling.verdict === "override") return { ...ruling, facets: ruling.facets.map(facetRef) };
  if (ruling.verdict === "ignore")
    return { id, verdict, type: ruling.entityType, field: ruling.field, value: ruling.key };
  return { id, verdict, left: ruling.left.map(facetRef), right: ruling.right.map(facetRef) };
}

function decisionView({ ruling, note, reviewId, shown, undone, ...made }: Decision): DecisionView {
  const signed = ({ by, atMs }: Signature): { by: string; at: string } => ({ by, at: isoTime(atMs) });
  return { ...rulingView(ruling), ...signed(made), note, reviewId, shown, undone: undone && signed(undone) };
}

/** Every shard is told, since a facet may move to another shard and take its decisions along. */
async function recording({ store }: Context, decision: Decision, version: number): Promise<Commit> {
  const { id } = decision.ruling;
  const shards = allShards((await readConfig(store)).config, await store.readCounters());
  return combine(
    decisionCount.replace(COUNT, null, version),
    { documents: [decisions.document(id, decision)] },
    ...shards.map((shard) => announce(shard, { kind: "decision", id })),
  );
}

async function record(
  context: Context,
  decide: (known: Awaited<ReturnType<typeof readRulings>>) => Promise<Decision>,
): Promise<DecisionView> {
  const { decision, version } = await submit(context, async () => {
    const known = await readRulings(context.store);
    const decision = await decide(known);
    return { decision, version: known.version, commit: await recording(context, decision, known.version) };
  });
  rememberDecisions(context.store, version + 1, [decision]);
  return decisionView(decision);
}

export async function makeDecision(
  context: Context,
  request: DecisionRequest,
  by: string,
  reviewId: string | null = null,
): Promise<DecisionView> {
  const draft = await draftDecision(context, randomUUID(), request);
  const { ruling } = draft;
  return record(context, async ({ rulings, version }) => {
    const conflicts = "left" in ruling ? contradicted(rulings.constraints(), ruling).map(({ id }) => id) : [];
    if (conflicts.length > 0) {
      throw new Problem(
        "contradiction",
        `It contradicts the decision ${conflicts.join(", ")}. Undo that first.`,
        { decisions: conflicts },
      );
    }
    return {
      ...draft,
      number: version + 1,
      note: request.note ?? null,
      reviewId,
      by,
      atMs: Date.now(),
      undone: null,
    };
  });
}

async function requireDecision({ store }: Context, id: string): Promise<Decision> {
  const decision = await decisions.get(store, id);
  if (!decision) throw new Problem("not_found", "There is no such decision.");
  return decision.body;
}

/** Undoing it twice is the same as once. */
export function undoDecision(context: Context, id: string, by: string): Promise<DecisionView> {
  return record(context, async () => {
    const decision = await requireDecision(context, id);
    return { ...decision, undone: decision.undone ?? { by, atMs: Date.now() } };
  });
}

export async function getDecision(context: Context, id: string): Promise<DecisionView> {
  return decisionView(await requireDecision(context, id));
}

/** Newest first, undone ones too. */
export async function listDecisions(
  { store }: Context,
  paging: Paging,
  facet?: FacetRef,
): Promise<Page<DecisionView>> {
  const { items, next } = await decisions.list(store, {
    ...paging,
    term: facet && facetTerm(facetKey(facet)),
  });
  return { items: items.map(({ body }) => decisionView(body)), next };
}
