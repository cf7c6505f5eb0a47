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

/** A row of fewer points than this rounds to nothing. */
const NEGLIGIBLE_BITS = 0.05;

type Row = Schemas["Evidence"];

/** Beside the one pair that the row names for each of its fields. */
function hasOtherValues({ field, left, right }: Row): boolean {
  return left.length + right.length > 2 * field.split(", ").length;
}

/** A row may be about several fields that count once, such as a street and its town. */
function finding(row: Row): [string, string] {
  const { field, level } = row;
  if (field === "prior") return ["Before looking", "two records rarely match"];
  if (field === "related" && level.includes(" ")) return ["Could be two", `who ${level}`];
  const fields = field.split(", ");
  const levels = level
    .split(", ")
    .map((name) =>
      name === "exact" && hasOtherValues(row) ? "a value in common" : (own(LEVELS, name) ?? words(name)),
    );
  if (new Set(levels).size === 1 || levels.length !== fields.length)
    return [label(fields.join(", ")), [...new Set(levels)].join(", ")];
  return [
    label(fields[0]),
    levels.map((text, at) => (at === 0 ? text : `${words(fields[at])} ${text}`)).join("; "),
  ];
}

/** The values that the row's words are about, which come first on each side. */
function namedValues({ field, left, right }: Row): string {
  return left
    .slice(0, field.split(", ").length)
    .map((value, at) => [...new Set([value, right[at] ?? ""])].map((text) => clip(text, 60)).join(" vs "))
    .join("; ");
}

function allValues({ left, right }: Row): string {
  return [left, right].map((side) => clip(side.join(", "), 400)).join("\nvs\n");
}

function signed(bits: number): string {
  const size = Math.abs(bits);
  return size < NEGLIGIBLE_BITS ? "0.0" : `${bits < 0 ? "−" : "+"}${size.toFixed(1)}`;
}

export function Waterfall({ evidence, withValues }: { evidence: Row[]; withValues?: boolean }): ReactElement {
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
        const isNegligible = Math.abs(row.bits) < NEGLIGIBLE_BITS;
        if (isNegligible && row.field === "related") return null;
        const [name, verdict] = finding(row);
        // Among several values, nobody could guess which two are the near miss.
        const needsValues =
          withValues || (hasOtherValues(row) && !/^(exact|different|noEvidence|, )+$/.test(row.level));
        return (
          <li key={`${row.field} ${row.level}`}>
            <span>
              <strong>{name}</strong>{" "}
              <span className={withValues ? "muted" : "muted small block"}>{verdict}</span>
              {needsValues && row.left.length > 0 && (
                <bdi className="muted small block" title={allValues(row)}>
                  {namedValues(row)}
                </bdi>
              )}
            </span>
            {bar(from, to, row.field === "prior" || isNegligible ? "plain" : row.bits < 0 ? "bad" : "good")}
            <span className="number">{signed(row.bits)}</span>
          </li>
        );
      })}
      <li className="total">
        <span>In all, {likelihood(1 / (1 + 2 ** -total))} likely</span>
        {bar(0, total, "accent")}
        <span className="number">{signed(total)}</span>
      </li>
    </ol>
  );
}
