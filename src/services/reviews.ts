/** The queue of doubtful matches, most at stake first. */
import { digest } from "../../core/digest.js";
import type { Entity } from "../../core/entity.js";
import { Problem } from "../../core/errors.js";
import { facetRef } from "../../core/facet.js";
import type { ReviewReason } from "../../core/review.js";
import { shardOfType, typeOfShard } from "../state/lanes.js";
import { reviews, type StoredReview } from "../state/reviews.js";
import type { Document, Page, Paging } from "../store/store.js";
import type { DecisionView, ReviewVerdict, ReviewView } from "../views/stewardship.js";
import type { Context } from "./context.js";
import { makeDecision } from "./decisions.js";
import { findEntities } from "./entities.js";

export interface ReviewFilter {
  type?: string;
  source?: string;
  reason?: ReviewReason;
}

interface OpenReview {
  view: ReviewView;
  entities: Entity[];
}

/** Leaves out a review whose sides the worker is halfway through changing. */
async function openReviews(context: Context, stored: Document<StoredReview>[]): Promise<OpenReview[]> {
  const found = (
    await findEntities(
      context,
      stored.flatMap(({ body }) => body.sides.map(({ anchor }) => facetRef(anchor))),
    )
  ).values();
  return stored.flatMap(({ key, body: { sides, shard, reason, probability, field } }) => {
    const entities = [...new Set(sides.flatMap(() => found.next().value ?? []))];
    if (entities.length < sides.length) return [];
    const state = JSON.stringify([probability, entities.map(({ id, version }) => [id, version])]);
    const version = Number.parseInt(digest(state).slice(0, 7), 16);
    const view = {
      id: key,
      version,
      type: typeOfShard(shard) ?? "",
      reason,
      probability,
      entities: entities.map(({ id }) => id),
      field,
    };
    return [{ view, entities }];
  });
}

export async function listReviews(
  context: Context,
  { type, source, reason, ...paging }: ReviewFilter & Paging,
): Promise<Page<ReviewView>> {
  const term = reason ? `reason:${reason}` : type && `shard:${shardOfType(type)}`;
  const passes = ({ view, entities }: OpenReview): boolean =>
    (type ?? view.type) === view.type &&
    (!source || entities.some(({ facets }) => facets.some((facet) => facet.source === source)));
  const items: ReviewView[] = [];
  let after = paging.after;
  do {
    const page = await reviews.list(context.store, { term, after, limit: paging.limit - items.length });
    items.push(...(await openReviews(context, page.items)).filter(passes).map(({ view }) => view));
    after = page.next ?? undefined;
  } while (after !== undefined && items.length < paging.limit);
  return { items, next: after ?? null };
}

async function findReview(context: Context, id: string): Promise<OpenReview | undefined> {
  const stored = await reviews.get(context.store, id);
  return stored && (await openReviews(context, [stored]))[0];
}

export async function getReview(context: Context, id: string): Promise<ReviewView> {
  const review = await findReview(context, id);
  if (!review) throw new Problem("not_found", "There is no such review. It may have been settled.");
  return review.view;
}

/** The verdict covers every facet that the steward saw. Of three or more entities, `distinct` sets the first apart. */
export async function decideReview(
  context: Context,
  id: string,
  { verdict, version, note }: ReviewVerdict,
  by: string,
): Promise<DecisionView> {
  const review = await findReview(context, id);
  if (!review)
    throw new Problem(
      "version_conflict",
      "The review is no longer open: it was settled, or its entities have changed.",
    );
  if ((version ?? review.view.version) !== review.view.version)
    throw new Problem("version_conflict", "The review has changed. Read it again.");
  const [first, ...others] = review.entities.map(({ facets }) =>
    facets.map(({ source, externalId }) => ({ source, externalId })),
  );
  return makeDecision(context, { verdict, left: first, right: others.flat(), note }, by, id);
}
