/** Opens the back end and starts the halves of a running Onefold: the API, the worker, or both. */

import type { Problem } from "../core/errors.js";
import { type BackendSettings, claimDataFolder, openQueue, openStore } from "./backend.js";
import { DUTIES } from "./duties.js";
import type { Logger } from "./log.js";
import { setConfig } from "./services/config.js";
import type { Context } from "./services/context.js";
import { refuseHalfRestored } from "./state/restoring.js";
import { startThread } from "./threads.js";
import type { Crew } from "./worker/crew.js";
import { engineThreadLimits } from "./worker/heap.js";
import { Supervisor, type SupervisorOptions } from "./worker/supervisor.js";

type WorkerOptions = Partial<Pick<SupervisorOptions, "takes" | "duties">>;

export interface Runtime extends Context {
  /** Settles if the resolver's thread dies. The process should then end, and be started again. */
  startWorker(options?: WorkerOptions): Promise<{ died: Promise<Problem | undefined> }>;
  /** A supervisor, not yet started, that stops with the runtime. `startWorker` gives it a crew on a thread. */
  supervise(crew: Crew, options?: WorkerOptions): Supervisor;
  /** Runs before whatever was started earlier is stopped. */
  onStop(stop: () => unknown): void;
  stop(): Promise<void>;
}

export async function openRuntime(
  settings: BackendSettings,
  log: Logger,
  configText?: string,
): Promise<Runtime> {
  const stops: (() => unknown)[] = [claimDataFolder(settings)];
  const stop = async (): Promise<void> => {
    for (let next = stops.pop(); next; next = stops.pop()) await next();
  };
  try {
    const store = await openStore(settings, { blocking: false });
    stops.push(() => store.close());
    await store.migrate();
    await refuseHalfRestored(store);
    const queue = openQueue(settings);
    stops.push(() => queue.close());
    const { upgraded } = await setConfig({ store, queue }, configText, "start-up");
    if (upgraded)
      log.warn("this release matches differently from the last, so everything is being resolved again");

    const supervise: Runtime["supervise"] = (crew, options) => {
      const alone = settings.kind === "sqlite";
      const supervisor = new Supervisor({ store, queue, crew, log, alone, duties: DUTIES, ...options });
      stops.push(() => supervisor.stop());
      return supervisor;
    };
    const startWorker: Runtime["startWorker"] = async (options) => {
      const thread = startThread<Crew>("src/worker/thread.js", {
        workerData: settings,
        functions: { wake: (lane: string) => supervisor.wake(lane) },
        resourceLimits: engineThreadLimits(),
      });
      stops.push(thread.stop, () => thread.calls.close().catch(() => {}));
      const supervisor: Supervisor = supervise(thread.calls, options);
      await supervisor.start();
      return { died: thread.ended };
    };
    return { store, queue, startWorker, supervise, onStop: (step) => void stops.push(step), stop };
  } catch (error) {
    await stop();
    throw error;
  }
}
