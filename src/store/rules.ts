/** The parts of the port's meaning that need no database, so that both stores agree on them. */
import { Problem } from "../../core/errors.js";
import type { Commit } from "./store.js";

/** Thrown inside a transaction to undo it, when a version or revision differs. */
export class Conflict extends Error {}

export function headOf(stream: string): string {
  return `head:${stream}`;
}

/** What a commit adds to each counter, stream heads included. */
export function counterAmounts({ counters = {}, appends = [] }: Commit): Map<string, number> {
  const amounts = new Map(Object.entries(counters));
  for (const { stream } of appends) {
    const head = headOf(stream);
    amounts.set(head, (amounts.get(head) ?? 0) + 1);
  }
  return amounts;
}

/** For each appended entry, how far it lies behind its stream's head once the commit is applied. */
export function distancesFromHead(appends: { stream: string }[]): number[] {
  const later = new Map<string, number>();
  const distances = appends.toReversed().map(({ stream }) => {
    const distance = later.get(stream) ?? 0;
    later.set(stream, distance + 1);
    return distance;
  });
  return distances.reverse();
}

export function refuseNewerFormat(stored: number, known: number): void {
  if (stored <= known) return;
  throw new Problem(
    "unavailable",
    `The stored data has format ${stored}, and this Onefold reads up to format ${known}. Upgrade Onefold.`,
  );
}
