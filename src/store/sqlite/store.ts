/** The embedded store: one SQLite file in the data folder. Each read sees whole commits only. */
import { Problem } from "../../../core/errors.js";
import { startThread, type Thread } from "../../threads.js";
import type { CommitResult, Store } from "../store.js";
import { Connection, guarded } from "./connection.js";
import { makeFolder } from "./locks.js";
import { getDocuments, listDocuments, readCounters, readStream } from "./read-documents.js";
import {
  findEntities,
  findFacets,
  getEntities,
  getFacets,
  listEdges,
  listEntities,
  listFacets,
} from "./read-graph.js";
import { type Rows, rowsOf } from "./rows.js";
import { Writer } from "./writer.js";

interface Writes {
  commit(rows: Rows): CommitResult | Promise<CommitResult>;
  migrate(): void | Promise<void>;
  close(): void | Promise<void>;
}

/** Unless `blocking`, commits go to a thread of their own. */
export function openSqliteStore(dataDir: string, blocking: boolean): Store {
  makeFolder(dataDir);
  const connection = guarded(() => new Connection(dataDir));
  const writer: Writes = blocking ? guarded(() => new Writer(connection, dataDir)) : threadedWriter(dataDir);

  function mustBeOpen(): void {
    if (!connection.db.open) throw new Problem("unavailable", "The SQLite store is closed.");
  }

  function reading<Args extends unknown[], Result>(read: (db: Connection, ...args: Args) => Result) {
    return async (...args: Args): Promise<Result> => {
      mustBeOpen();
      return guarded(() => connection.transaction("DEFERRED", () => read(connection, ...args)));
    };
  }

  return {
    getFacets: reading(getFacets),
    listFacets: reading(listFacets),
    findFacets: reading(findFacets),
    getEntities: reading(getEntities),
    listEntities: reading(listEntities),
    findEntities: reading(findEntities),
    listEdges: reading(listEdges),
    getDocuments: reading(getDocuments),
    listDocuments: reading(listDocuments),
    readCounters: reading(readCounters),
    readStream: reading(readStream),
    ping: reading((db) => void db.row("SELECT 1 FROM sqlite_schema")),
    async commit(commit) {
      mustBeOpen();
      return writer.commit(rowsOf(commit));
    },
    async migrate() {
      mustBeOpen();
      await writer.migrate();
    },
    async close() {
      if (!connection.db.open) return;
      connection.db.close();
      await writer.close();
    },
  };
}

/** A thread that dies fails its calls, and the next call starts another. */
function threadedWriter(dataDir: string): Writes {
  let thread: Thread<Writer> | undefined;
  function running(): Thread<Writer> {
    if (!thread) {
      thread = startThread<Writer>("src/store/sqlite/writer-thread.js", { workerData: dataDir });
      void thread.ended.then(() => {
        thread = undefined;
      });
    }
    return thread;
  }
  return {
    commit: (rows) => running().calls.commit(rows),
    migrate: () => running().calls.migrate(),
    async close() {
      // Calls are served in order, so this waits for the commits under way.
      await thread?.calls.close();
      await thread?.stop();
    },
  };
}
