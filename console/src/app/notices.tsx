/** Says what became of each decision: saved, waiting or refused. */
import { Check, CloudOff, TriangleAlert } from "lucide-react";
import { type ReactElement, useContext, useEffect } from "react";
import { Link } from "wouter";
import { count } from "../ui/format.js";
import { connected, Me } from "./api.js";
import { useCell } from "./cell.js";
import {
  dismiss,
  isWaiting,
  type Letter,
  lastSaved,
  outbox,
  post,
  repost,
  retract,
  stalled,
} from "./outbox.js";

const TOAST_MS = 6000;

function Refusal({
  letter,
  problem,
}: {
  letter: Letter;
  problem: NonNullable<Letter["refusal"]>;
}): ReactElement {
  const named = Array.isArray(problem.decisions) ? problem.decisions.map(String) : [];
  const contradicts = problem.code === "contradiction" && named.length > 0;
  const reviews = ("decide" in letter.errand && letter.errand.decide.reviews) || [];
  const overrule = (): void => {
    post(`Undo ${count(named.length, "earlier decision")}`, { undo: named });
    // Undoing changes the entities, so the versions that were read no longer apply.
    const decisions =
      "decide" in letter.errand && letter.errand.decide.decisions?.map((one) => ({ ...one, expect: [] }));
    repost(decisions ? { ...letter, errand: { decide: { reviews, decisions } } } : letter);
  };
  return (
    <div className="banner bad" role="alert">
      <TriangleAlert />
      <p>
        <strong>Not saved: {letter.label}.</strong>{" "}
        {contradicts
          ? `It contradicts ${count(named.length, "earlier decision")}.`
          : problem.detail.replace(/^\w+\.\d+: /, "")}{" "}
        {named.slice(0, 3).map((id, at) => (
          <Link key={id} href={`/decisions/${id}`}>
            {named.length > 1 ? `See decision ${at + 1}` : "See that decision"}
          </Link>
        ))}
        {named.length === 0 && reviews.length === 1 && (
          <Link href={`/reviews/${reviews[0].review}`}>Look again</Link>
        )}
      </p>
      {contradicts && (
        <button type="button" onClick={overrule}>
          Undo {named.length > 1 ? "them" : "it"} and save this
        </button>
      )}
      <button type="button" onClick={() => dismiss(letter)}>
        Dismiss
      </button>
    </div>
  );
}

export function Notices(): ReactElement {
  const letters = useCell(outbox);
  const name = useContext(Me)?.name;
  const [isConnected, isStalled] = [useCell(connected), useCell(stalled)];
  const waiting = letters.filter((letter) => isWaiting(letter) && letter.by === name);
  const others = letters.filter((letter) => isWaiting(letter) && letter.by !== name);
  return (
    <div className="notices">
      {(!isConnected || (isStalled && waiting.length > 0)) && (
        <div className="banner warn" role="alert">
          <CloudOff />
          <p>
            <strong>Onefold cannot be reached.</strong>{" "}
            {waiting.length > 0
              ? `${count(waiting.length, "decision")} kept in this browser will be sent when it is back.`
              : "What you decide is kept in this browser until it is back."}
          </p>
        </div>
      )}
      {others.length > 0 && (
        <div className="banner warn" role="alert">
          <TriangleAlert />
          <p>
            This browser holds {count(others.length, "unsent decision")} by {others[0].by}, to be sent when
            they sign in.
          </p>
          <button type="button" onClick={() => others.forEach(repost)}>
            Send as {name}
          </button>
        </div>
      )}
      {letters.map(
        (letter) => letter.refusal && <Refusal key={letter.id} letter={letter} problem={letter.refusal} />,
      )}
    </div>
  );
}

export function SavedToast({ undoable }: { undoable: boolean }): ReactElement {
  const letter = useCell(lastSaved);
  useEffect(() => {
    const timer = letter && setTimeout(() => lastSaved.set(undefined), TOAST_MS);
    return () => clearTimeout(timer);
  }, [letter]);
  return (
    <div className="toast-place" role="status">
      {letter && (
        <div className="toast">
          <Check />
          <span>Saved. {letter.label}</span>
          {undoable && "decide" in letter.errand && (
            <button type="button" onClick={() => retract(letter)}>
              Undo
            </button>
          )}
        </div>
      )}
    </div>
  );
}
