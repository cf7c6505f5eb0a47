import { Collection } from "./collection.js";

/** By lane. The document's version is the lane's epoch: each takeover raises it, and each commit checks it. */
export const owners = new Collection<{ worker: string }>("owners");

/** By worker. One whose version stops rising has died or frozen. */
export const heartbeats = new Collection<{ atMs: number }>("heartbeats");
