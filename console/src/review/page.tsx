import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { CircleCheck, Info } from "lucide-react";
import { type ReactElement, useContext, useLayoutEffect, useState } from "react";
import { useLocation } from "wouter";
import { ApiError, Me, useMayDecide, useStatus } from "../app/api.js";
import { Badge } from "../ui/bits.js";
import { useSelection } from "../ui/controls.js";
import { count, number, titleOf, words } from "../ui/format.js";
import { Card, Page } from "../ui/page.js";
import { Empty, Loaded, Loading } from "../ui/states.js";
import { Waterfall } from "../ui/waterfall.js";
import { Actions } from "./actions.js";
import { type Dossier, dossierQuery, type Review } from "./dossier.js";
import { Filters, ReasonBadge, useReviewFilter, withFilter } from "./filters.js";
import { MovingEdges } from "./moving-edges.js";
import { Rivals } from "./rivals.js";
import { Sides } from "./sides.js";
import { type Desk, useDesk, type Verdict } from "./use-desk.js";

function whyAsked({ reason, probability, field }: Review): string {
  if (reason === "collision")
    return `They share one ${words(field ?? "identifier")}, but other details conflict.`;
  if (reason === "ambiguous") return "They fit, but one of them fits another entity about as well.";
  return `They are alike, but ${probability < 0.5 ? "not enough" : "differ too plainly"} to be merged unasked.`;
}

function vetoInWords(message: string): string {
  const plain = message.replace(
    /values of (.+), which is exclusive$/,
    (_, field) => `values of ${words(field)}, of which each can have only one`,
  );
  return `${plain.replace(/^./, (first) => first.toUpperCase())}.`;
}

function Evidence({ sides, comparison }: Dossier): ReactElement {
  // That an identifier outweighs everything is the very rule that a review puts in doubt.
  const evidence = comparison?.evidence.filter(({ level }) => level !== "sharedIdentifier");
  const note = `${sides.length > 2 ? "For the first two. " : ""}Each point doubles the odds of a match.`;
  return (
    <Card title="The evidence" note={note}>
      {comparison?.obstacles
        .filter(({ kind }) => kind === "veto")
        .map(({ message }) => (
          <p key={message} className="banner warn">
            <Info />
            {vetoInWords(message)}
          </p>
        ))}
      {evidence ? (
        <Waterfall evidence={evidence} />
      ) : (
        <p className="muted">The resolver is busy. Its evidence will follow.</p>
      )}
    </Card>
  );
}

function OpenReview({ review, desk }: { review: Review; desk: Desk }): ReactElement {
  const mayDecide = useMayDecide();
  const [note, setNote] = useState("");
  const [leftOut, toggle] = useSelection<string>();
  const chosen = review.entities.filter((id) => !leftOut.has(id));
  const whole = useQuery(dossierQuery(review));
  const part = useQuery({
    ...dossierQuery(review, chosen),
    enabled: chosen.length > 1,
    placeholderData: keepPreviousData,
  });
  const { data } = whole;
  // The last review may have been read to its end.
  useLayoutEffect(() => void scrollTo(0, 0), []);
  const decide = (verdict: Verdict["verdict"], entities: string[]): (() => void) | undefined => {
    if (!mayDecide || !data || entities.length < 2) return undefined;
    const names = data.sides.flatMap(({ entity }) => (entities.includes(entity.id) ? [titleOf(entity)] : []));
    const label = `${verdict === "match" ? "Match" : "Distinct"}: ${names.join(" and ")}`;
    return () => desk.decide(review, label, { verdict, entities, note: note.trim() || undefined });
  };
  return (
    <>
      <Loaded query={whole}>
        {(dossier) => (
          <div className="review">
            <div className="stack">
              <Sides
                review={review}
                sides={dossier.sides}
                merged={(part.data ?? dossier).preview.fields}
                choice={mayDecide && dossier.sides.length > 2 ? { leftOut, toggle } : undefined}
              />
              <Rivals {...dossier} />
              <MovingEdges {...(part.data ?? dossier)} />
            </div>
            <Evidence {...(part.data ?? dossier)} />
          </div>
        )}
      </Loaded>
      <Actions
        match={decide("match", chosen)}
        distinct={leftOut.size === 0 ? decide("distinct", review.entities) : undefined}
        skip={desk.skip}
        undo={desk.undo}
        note={mayDecide ? { text: note, set: setNote } : undefined}
      />
    </>
  );
}

function NothingOpen({ desk, isFiltered }: { desk: Desk; isFiltered: boolean }): ReactElement {
  const open = useStatus().data?.reviews ?? 0;
  const { skipped, expectsMore } = desk;
  if (expectsMore) return <Loading />;
  const rest = isFiltered ? "Other filters may find more." : "The rest are with other stewards.";
  return (
    <Empty Icon={CircleCheck} title="Nothing left to review">
      <p>{open > skipped ? rest : "Doubtful matches will appear here as records arrive."}</p>
      {skipped > 0 && (
        <button type="button" onClick={desk.revisitSkipped}>
          Go back to the {number(skipped)} you skipped
        </button>
      )}
    </Empty>
  );
}

export function ReviewPage({ id }: { id?: string }): ReactElement {
  const [, navigate] = useLocation();
  const filter = useReviewFilter();
  const desk = useDesk(id, filter);
  const me = useContext(Me);
  const isSettled = desk.current.error instanceof ApiError && desk.current.error.problem.status === 404;
  const review = isSettled ? undefined : desk.current.data;
  const note = review && (
    <>
      <ReasonBadge reason={review.reason} />
      {whyAsked(review)}
      {review.claimedBy && review.claimedBy !== me?.name && (
        <Badge tone="warn">{review.claimedBy} has this open</Badge>
      )}
      {me?.role === "read" && <Badge>Your key can read, but not decide</Badge>}
    </>
  );
  return (
    <Page
      title={review ? `Are these the same ${words(review.type)}?` : "Review"}
      note={note ?? "Doubtful matches, most at stake first."}
      actions={
        <>
          {desk.decided > 0 && <span className="muted">{count(desk.decided, "decision")} so far</span>}
          <Filters onChange={(next) => navigate(withFilter("/reviews", next))} />
        </>
      }
    >
      {review ? (
        <OpenReview key={review.id} review={review} desk={desk} />
      ) : (
        <>
          <div className="card">
            {isSettled && (
              <Empty Icon={CircleCheck} title="This review is no longer open">
                <p>It was settled, or new records have answered it. Skip to go on.</p>
              </Empty>
            )}
            {id && !isSettled && <Loaded query={desk.current}>{() => null}</Loaded>}
            {!id && (
              <Loaded query={desk.hand}>
                {() => <NothingOpen desk={desk} isFiltered={Object.keys(filter).length > 0} />}
              </Loaded>
            )}
          </div>
          <Actions skip={id ? desk.skip : undefined} undo={desk.undo} />
        </>
      )}
    </Page>
  );
}
