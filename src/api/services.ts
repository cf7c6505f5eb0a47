import type { BackendSettings } from "../backend.js";
import type { Runtime } from "../runtime.js";
import { BulkLoads } from "../services/bulk-loads.js";
import type { Context } from "../services/context.js";
import { Keys } from "../services/keys.js";
import { type Previewer, previewer } from "../services/preview.js";

/** What every group of routes is given. */
export interface Services extends Context {
  keys: Keys;
  preview: Previewer;
  bulkLoads: BulkLoads;
}

/** They stop with the runtime. */
export function servicesOf(
  runtime: Runtime,
  settings: BackendSettings,
  adminKey: string | undefined,
): Services {
  const { store, queue } = runtime;
  const bulkLoads = new BulkLoads(runtime, settings);
  runtime.onStop(() => bulkLoads.stop());
  return {
    store,
    queue,
    keys: new Keys(runtime, adminKey),
    preview: previewer(runtime, settings),
    bulkLoads,
  };
}
