import type { Candidate, Ranking } from "../candidate.js";
import type { Step } from "../schema.js";
import { completeness, oldest, recency, trust } from "./by-facet.js";
import { frequency, longest, max, min, quality } from "./by-value.js";

const BY_VALUE = { frequency, quality, longest, min, max };
const STRATEGIES = { recency, oldest, completeness, ...BY_VALUE };

export type RankingStep = Exclude<Step, "union">;

export function rankingOf(step: RankingStep, all: Candidate[]): Ranking {
  return typeof step === "string" ? STRATEGIES[step](all) : trust(step.trust);
}

export function judgesValues(step: RankingStep): boolean {
  return typeof step === "string" && step in BY_VALUE;
}
