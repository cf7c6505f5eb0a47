/** The one place that picks a back end. A driver is loaded only once its back end is opened. */
import { resolve } from "node:path";
import { Problem } from "../core/errors.js";
import { InProcessQueue } from "./queue/in-process.js";
import type { Queue } from "./queue/queue.js";
import { claimFolder } from "./store/sqlite/locks.js";
import { openSqliteStore } from "./store/sqlite/store.js";
import type { Store } from "./store/store.js";

/** Plain data, so that it can be handed to a thread. It holds passwords: never log it. */
export type BackendSettings =
  | { kind: "sqlite"; dataDir: string }
  | {
      kind: "neo4j";
      neo4j: { uri: string; username: string; password: string; database: string };
      redis: { url: string; prefix: string };
    };

export function backendSettings(_env: NodeJS.ProcessEnv, dataDir: string): BackendSettings {
  return { kind: "sqlite", dataDir: resolve(dataDir) };
}

/** `blocking` lets a commit hold up the calling thread. Call `migrate` before anything else. */
export async function openStore(
  settings: BackendSettings,
  { blocking }: { blocking: boolean },
): Promise<Store> {
  if (settings.kind !== "sqlite") throw new Problem("unavailable", "Only SQLite is available.");
  return openSqliteStore(settings.dataDir, blocking);
}

export function openQueue(_settings: BackendSettings): Queue {
  return new InProcessQueue();
}

/**
 * Keeps a second server off an embedded store, until the returned function is called or the process
 * ends. Any number of servers may share Neo4j.
 */
export function claimDataFolder(settings: BackendSettings): () => void {
  return settings.kind === "sqlite" ? claimFolder(settings.dataDir) : () => {};
}
