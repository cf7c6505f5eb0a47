/**
 * Locks on the data folder, between threads and processes alike. Each is SQLite's own lock on an
 * empty file, which the system drops when its holder dies: none is ever stale.
 */
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import { Problem } from "../../../core/errors.js";
import { guarded } from "./connection.js";

const POLL_MS = 0.5;
const neverSignalled = new Int32Array(new SharedArrayBuffer(4));

class FileLock {
  private readonly db: Database.Database;

  constructor(dataDir: string, name: string) {
    this.db = new Database(join(dataDir, name), { timeout: 0 });
  }

  tryTake(): boolean {
    try {
      this.db.exec("PRAGMA journal_mode = MEMORY; BEGIN IMMEDIATE");
      return true;
    } catch (error) {
      if (error instanceof Database.SqliteError && error.code === "SQLITE_BUSY") return false;
      throw error;
    }
  }

  /** Polls, since SQLite's own waiting backs off to 100 ms and would leave the database idle. */
  take(): void {
    while (!this.tryTake()) Atomics.wait(neverSignalled, 0, 0, POLL_MS);
  }

  release(): void {
    this.db.exec("ROLLBACK");
  }

  close(): void {
    this.db.close();
  }
}

/** Writers take turns: the one that waits holds `next`, so the one that just wrote cannot cut in. */
export class Turns {
  private readonly next: FileLock;
  private readonly writing: FileLock;

  constructor(dataDir: string) {
    this.next = new FileLock(dataDir, "next.lock");
    this.writing = new FileLock(dataDir, "writing.lock");
  }

  take<T>(work: () => T): T {
    this.next.take();
    try {
      this.writing.take();
    } finally {
      this.next.release();
    }
    try {
      return work();
    } finally {
      this.writing.release();
    }
  }

  close(): void {
    this.next.close();
    this.writing.close();
  }
}

/** Only its owner may enter a new folder, since it will hold personal data. */
export function makeFolder(dataDir: string): void {
  try {
    mkdirSync(dataDir, { recursive: true, mode: 0o700 });
  } catch (error) {
    throw new Problem("unavailable", `The data folder cannot be made: ${(error as Error).message}`);
  }
}

/** Held here so that the garbage collector cannot close a claim. */
const claims = new Set<FileLock>();

/** Claims the folder until the returned function is called or the process ends. */
export function claimFolder(dataDir: string): () => void {
  makeFolder(dataDir);
  const lock = guarded(() => new FileLock(dataDir, "server.lock"));
  const release = (): void => {
    claims.delete(lock);
    lock.close();
  };
  if (!guarded(() => lock.tryTake())) {
    release();
    throw new Problem(
      "unavailable",
      `Another Onefold server is using the data folder ${dataDir}. Stop it, or choose another with --data.`,
    );
  }
  claims.add(lock);
  return release;
}
