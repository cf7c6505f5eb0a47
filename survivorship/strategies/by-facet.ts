/** Strategies that judge where a value came from. */
import { highest, type Ranking, type Strategy } from "../candidate.js";

/** Sources that are not listed tie for last. */
export function trust(sources: string[]): Ranking {
  return highest(({ source }) => (sources.includes(source) ? -sources.indexOf(source) : -Infinity));
}

export const recency: Strategy = () => highest(({ timestampMs }) => timestampMs ?? -Infinity);

export const oldest: Strategy = () => highest(({ timestampMs }) => -(timestampMs ?? Infinity));

export const completeness: Strategy = () => highest((candidate) => candidate.completeness);
