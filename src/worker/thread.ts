/** The resolver's thread. */
import { workerData } from "node:worker_threads";
import { type BackendSettings, openStore } from "../backend.js";
import { giveWay, serveThread } from "../threads.js";
import { createCrew } from "./crew.js";

const settings: BackendSettings = workerData;
if (settings.kind === "sqlite") giveWay();
const store = await openStore(settings, { blocking: true });
const parent = serveThread<{ wake(lane: string): void }>(createCrew(store, (lane) => void parent.wake(lane)));
