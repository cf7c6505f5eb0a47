/** The evidence in plain words. Each bar starts where the last ended, so the bars add up to the verdict. */
import type { ReactElement } from "react";
import type { Schemas } from "../app/api.js";
import { clip, label, likelihood, own, words } from "./format.js";

const LEVELS: Record<string, string> = {
  exact: "the same",
  different: "different",
  acronym: "one is the other's initials",
  alias: "two spellings of one address",
  contained: "one contains the other",
  dayMonthSwapped: "day and month swapped",
  fewWords: "few words in common",
  halfTheWords: "half the words in common",
  initial: "the initial fits",
  misplaced: "the same, in another field",
  misspelled: "a likely typo",
  mostWords: "most words in common",
  nearlyAllWords: "nearly the same words",
  nickname: "a known nickname",
  numberSlip: "a slip in the number",
  oneReading: "the same, if read one way",
  oneSlip: "one character apart",
  otherDecade: "the same but for the decade",
  otherSuffix: "a different ending",
  otherUnit: "same building, another unit",
  padded: "the same but for padding",
  partOfDouble: "part of a double name",
  partial: "agrees as far as it goes",
  related: "related",
  respelled: "another spelling",
  shortened: "one is a short form",
  sharedIdentifier: "a shared identifier",
  sameInTwoSources: "the same, but each source has its own numbers",
  noEvidence: "tells nothing",
  someWords: "some words in common",
  twoSlips: "two characters apart",
};

/** A row may be about several fields that count once, such as a street and its town. */
function finding({ field, level, left, right }: Schemas["Evidence"]): [string, string] {
  if (field === "prior") return ["Before looking", "few pairs are one"];
  if (field === "related" && level.includes(" ")) return ["Or related", level];
  const [fields, levels] = [
    field.split(", "),
    level.split(", ").map((name) => own(LEVELS, name) ?? words(name)),
  ];
  // Of several values, the row names the pair that weighs most, which would hide that two are equal.
  if (
    fields.length === 1 &&
    left.length + right.length > 2 &&
    level !== "noEvidence" &&
    left.some((key) => right.includes(key))
  )
    return [label(field), "a value in common"];
  if (new Set(levels).size === 1 || levels.length !== fields.length)
    return [label(fields.join(", ")), [...new Set(levels)].join(", ")];
  return [
    label(fields[0]),
    levels.map((text, at) => (at === 0 ? text : `${words(fields[at])} ${text}`)).join("; "),
  ];
}

function signed(bits: number): string {
  return `${bits < 0 ? "−" : "+"}${Math.abs(bits).toFixed(1)}`;
}

export function Waterfall({
  evidence,
  withValues,
}: {
  evidence: Schemas["Evidence"][];
  withValues?: boolean;
}): ReactElement {
  let total = 0;
  const steps = evidence
    .toSorted((a, b) => Number(b.field === "prior") - Number(a.field === "prior") || b.bits - a.bits)
    .map((row) => {
      const from = total;
      total += row.bits;
      return { row, from, to: total };
    });
  const ends = [-1, 1, ...steps.map(({ to }) => to)];
  const [low, high] = [Math.min(...ends), Math.max(...ends)];
  const share = (bits: number): string => `${(100 * bits) / (high - low)}%`;
  const bar = (from: number, to: number, tone: string): ReactElement => (
    <span className="track" aria-hidden>
      <i className="even" style={{ left: share(-low) }} />
      <i
        className={`bar ${tone}`}
        style={{ left: share(Math.min(from, to) - low), width: share(Math.abs(to - from)) }}
      />
    </span>
  );
  return (
    <ol className="waterfall">
      {steps.map(({ row, from, to }) => {
        const [name, verdict] = finding(row);
        const values = [row.left, row.right].map((side) => clip(side.join(", "), 60));
        return (
          <li key={`${row.field} ${row.level}`}>
            <span>
              <strong>{name}</strong>{" "}
              <span className={withValues ? "muted" : "muted small block"}>{verdict}</span>
              {withValues && row.left.length > 0 && (
                <bdi className="muted small block">{[...new Set(values)].join(" vs ")}</bdi>
              )}
            </span>
            {bar(from, to, row.field === "prior" ? "plain" : row.bits < 0 ? "bad" : "good")}
            <span className="number">{signed(row.bits)}</span>
          </li>
        );
      })}
      <li className="total">
        <span>Together, {likelihood(1 / (1 + 2 ** -total))} likely</span>
        {bar(0, total, "accent")}
        <span className="number">{signed(total)}</span>
      </li>
    </ol>
  );
}
