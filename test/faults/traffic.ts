import { setTimeout } from "node:timers/promises";
import { expect } from "vitest";
import { record } from "../support/api.js";
import { onStore } from "../support/onefold.js";

const SOURCES = ["crm", "shop"];
const IDS = 400;
const PAUSE_MS = 30;

export function seededRandom(seed) {
  let state = seed;
  return (below) => {
    state = (state * 48271) % 2147483647;
    return state % below;
  };
}

/** Sends edits that merge, split and rebind, without pause, and remembers each that was acknowledged. */
export class Traffic {
  /** By source: the last acknowledged sequence of each id. */
  acknowledged = Object.fromEntries(SOURCES.map((source) => [source, new Map()]));
  batches = 0;
  statuses = new Set();
  sequence = 0;
  running = true;

  /** `apiNow` gives the API's address, which changes when it restarts. */
  constructor(apiNow, seed) {
    this.apiNow = apiNow;
    this.random = seededRandom(seed);
    this.senders = SOURCES.map((source) => this.send(source));
  }

  edit() {
    const { random } = this;
    const id = random(IDS);
    const email = () => `person${random(IDS / 2)}@example.org`;
    const order = { timestamp: "2026-03-01T00:00:00Z", sequence: ++this.sequence };
    if (id % 4 === 0)
      return record(
        "Order",
        `${id}`,
        {},
        { ...order, edges: [{ rel: "placedBy", to: { hint: { email: email() } } }] },
      );
    return record("Person", `${id}`, { emails: random(8) === 0 ? [email(), email()] : [email()] }, order);
  }

  async send(source) {
    while (this.running) {
      const records = Array.from({ length: 1 + this.random(40) }, () => this.edit());
      const reply = await this.apiNow()
        .call("POST", `/v1/sources/${source}/records`, records)
        .catch(() => null);
      if (reply) this.statuses.add(reply.status);
      if (reply?.status === 202) {
        this.batches++;
        for (const { externalId, sequence } of records) this.acknowledged[source].set(externalId, sequence);
      }
      await setTimeout(PAUSE_MS);
    }
  }

  /** Waits until a few more batches have been acknowledged. */
  async flows(batches = 1 + this.random(10)) {
    const goal = this.batches + batches;
    await expect.poll(() => this.batches >= goal, { timeout: 100_000 }).toBe(true);
  }

  async stop() {
    this.running = false;
    await Promise.all(this.senders);
  }

  /** A write that was not acknowledged may have landed too, so a stored sequence may be later. */
  async expectNothingLost(place) {
    await this.stop();
    const api = this.apiNow();
    await api.settled();
    expect([...this.statuses].filter((status) => status !== 202 && status !== 503)).toEqual([]);
    for (const source of SOURCES) {
      const stored = new Map(
        (await api.all(`/v1/sources/${source}/records?limit=1000`)).map(({ externalId, sequence }) => [
          externalId,
          sequence,
        ]),
      );
      expect(
        [...this.acknowledged[source]].filter(([id, sequence]) => !(stored.get(id) >= sequence)),
      ).toEqual([]);
    }
    const versions = new Map();
    const events = await api.all("/v1/changes?limit=1000");
    const faulty = events.filter(({ cursor, entityId, version }, at) => {
      const isNext = cursor === at + 1 && version === (versions.get(entityId) ?? 0) + 1;
      versions.set(entityId, version);
      return !isNext;
    });
    expect(faulty).toEqual([]);
    expect(events.map(({ kind }) => kind)).toContain("merged");
    expect(await onStore(place, "verify")).toMatchObject({
      code: 0,
      stdout: expect.stringContaining("no differences"),
    });
  }
}
