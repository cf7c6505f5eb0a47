/** The resolver's thread. */
import { workerData } from "node:worker_threads";
import { type BackendSettings, openStore } from "../backend.js";
import { serveThread } from "../threads.js";
import { createCrew } from "./crew.js";

const store = await openStore(workerData as BackendSettings, { blocking: true });
const parent = serveThread<{ wake(lane: string): void }>(createCrew(store, (lane) => void parent.wake(lane)));
