/** The steward's place in the queue. The address names the open review, so it never changes unasked. */
import { type UseQueryResult, useQueries, useQuery } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { useLocation } from "wouter";
import { api, byId, dataOf, queries, useMayDecide } from "../app/api.js";
import { randomId, useCell } from "../app/cell.js";
import { type Letter, outbox, post, retract } from "../app/outbox.js";
import { dossierQuery, type Review } from "./dossier.js";
import { type ReviewFilter, withFilter } from "./filters.js";

const HAND_SIZE = 5;
const RENEW_MS = 30_000;
const LOOK_AGAIN_MS = 10_000;
const MAX_SKIPPED = 900;

/** Two tabs are two hands, and a reload keeps its own. */
const tab = sessionStorage.getItem("onefold.tab") ?? randomId();
sessionStorage.setItem("onefold.tab", tab);

/** A review that the steward has left behind: decided with this letter, or else skipped. */
interface Step {
  id: string;
  letter?: Letter;
}

export interface Verdict {
  verdict: "match" | "distinct";
  entities?: string[];
  note?: string;
}

export interface Desk {
  hand: UseQueryResult<Review[]>;
  /** The open review, unless it is on its way back from an undo. */
  current: Pick<UseQueryResult<Review>, "data" | "error" | "refetch">;
  /** More is about to come: a review is in hand, or decisions are still on their way. */
  expectsMore: boolean;
  decided: number;
  skipped: number;
  decide(review: Review, label: string, verdict: Verdict): void;
  skip(): void;
  undo?: () => void;
  revisitSkipped(): void;
}

function reviewsOf({ errand }: Letter): string[] {
  if ("retract" in errand) return reviewsOf(errand.retract);
  return ("decide" in errand && errand.decide.reviews?.map(({ review }) => review)) || [];
}

/** A key that cannot decide claims nothing, and just reads down the queue. */
async function readHand(
  mayDecide: boolean,
  filter: ReviewFilter,
  skip: string[],
  first?: string,
): Promise<Review[]> {
  const body = { ...filter, limit: HAND_SIZE, session: tab, skip, first };
  const query = { ...filter, limit: HAND_SIZE + skip.length };
  return mayDecide
    ? (await dataOf(api.POST("/v1/reviews/claim", { body }))).items
    : (await dataOf(api.GET("/v1/reviews", { params: { query } }))).items;
}

export function useDesk(id: string | undefined, filter: ReviewFilter): Desk {
  const [, navigate] = useLocation();
  const mayDecide = useMayDecide();
  const [steps, setSteps] = useState<Step[]>([]);
  const skipped = steps.flatMap((step) => (step.letter ? [] : [step.id])).slice(-MAX_SKIPPED);
  const underWay = new Set(useCell(outbox).flatMap((letter) => (letter.refusal ? [] : reviewsOf(letter))));

  const hand = useQuery({
    queryKey: ["hand", filter],
    queryFn: () => readHand(mayDecide, filter, skipped, id),
    refetchInterval: id ? RENEW_MS : LOOK_AGAIN_MS,
    gcTime: 0,
  });
  const upcoming = (hand.data ?? []).filter(
    (review) => review.id !== id && !underWay.has(review.id) && !skipped.includes(review.id),
  );
  useQueries({ queries: upcoming.map((review) => dossierQuery(review)) });

  const isReturning = id !== undefined && underWay.has(id);
  const held = hand.data?.find((review) => review.id === id);
  const linked = useQuery({
    queryKey: ["review", id],
    queryFn: () => dataOf(api.GET("/v1/reviews/{id}", byId(id ?? ""))),
    enabled: id !== undefined && !held && !isReturning && !hand.isPending,
    gcTime: 0,
  });

  const open = (next: string | undefined): void =>
    navigate(withFilter(next ? `/reviews/${next}` : "/reviews", filter), { replace: true });
  const next = upcoming.at(0)?.id;
  useEffect(() => {
    if (!id && next) open(next);
  });
  const skipList = skipped.join();
  useEffect(() => void queries.invalidateQueries({ queryKey: ["hand"] }), [skipList]);
  useEffect(
    () => () => {
      if (mayDecide) api.POST("/v1/reviews/claim", { body: { limit: 0, session: tab } }).catch(() => {});
    },
    [mayDecide],
  );

  const leave = (step: Step): void => {
    setSteps([...steps, step]);
    open(next);
  };
  const last = steps.at(-1);
  return {
    hand,
    current: {
      data: isReturning ? undefined : (held ?? linked.data),
      error: isReturning || held ? null : linked.error,
      refetch: linked.refetch,
    },
    expectsMore: next !== undefined || underWay.size > 0,
    decided: steps.filter(({ letter }) => letter).length,
    skipped: skipped.length,
    decide: ({ id: review, version }, label, verdict) =>
      leave({ id: review, letter: post(label, { decide: { reviews: [{ review, version, ...verdict }] } }) }),
    skip: () => id && leave({ id }),
    undo:
      last &&
      (() => {
        if (last.letter) retract(last.letter);
        setSteps(steps.slice(0, -1));
        open(last.id);
      }),
    revisitSkipped: () => setSteps(steps.filter(({ letter }) => letter)),
  };
}
