/** Things that an operator should hear of. They hold names and counts, never record contents. */
import type { Commit, Documents, StreamEntry } from "../store/store.js";

export interface Alert {
  /** Such as `check.failed`. */
  kind: string;
  message: string;
  source?: string;
  loadId?: string;
  atMs: number;
}

export const ALERTS = "alerts";

export function raiseAlert(alert: Omit<Alert, "atMs">): Commit {
  return { appends: [{ stream: ALERTS, terms: [], body: { ...alert, atMs: Date.now() } }] };
}

export function readAlerts(store: Documents, after: number, limit: number): Promise<StreamEntry<Alert>[]> {
  return store.readStream({ stream: ALERTS, after, limit }) as Promise<StreamEntry<Alert>[]>;
}
