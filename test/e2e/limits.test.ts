import { once } from "node:events";
import { request } from "node:http";
import { describe, expect, it } from "vitest";
import { ADMIN_KEY, record } from "../support/api.js";
import { serve, work } from "../support/onefold.js";
import { neo4jBackend, sqliteBackend } from "../support/services.js";
import { start } from "../support/start.js";

describe("past a limit", () => {
  it("a request is refused with its cause", async () => {
    const api = await start(sqliteBackend);
    const edge = { rel: "r", to: { externalId: "1" } };
    const refusals = [
      ["GET", "/v1/entities?limit=1001", undefined, 400, /limit/],
      ["GET", `/v1/entities?q=${"a".repeat(20_000)}`, undefined, 413, /URL and headers/],
      ["GET", "/v1/entities?after=nonsense", undefined, 400, /after/],
      ["GET", "/v1/entities/e1/graph?depth=5", undefined, 400, /depth/],
      ["POST", "/v1/entities/lookup", Array(1001).fill({ id: "e1" }), 400, /1000/],
      ["POST", "/v1/match", `${"[".repeat(100_000)}${"]".repeat(100_000)}`, 413, /nests deeper/],
      [
        "POST",
        "/v1/sources/s/records",
        record("Note", "x".repeat(1001)),
        422,
        /externalId: it is longer than 1000/,
      ],
      [
        "POST",
        "/v1/sources/s/records",
        record("Note", "1", {}, { edges: Array(10_001).fill(edge) }),
        422,
        /edges.*10000/,
      ],
    ];
    for (const [method, path, body, status, detail] of refusals) {
      expect((await api.call(method, path, body)).body).toMatchObject({
        status,
        detail: expect.stringMatching(detail),
      });
    }
  });

  it.each([
    ["/v1/sources/s/records", 3 * 1024 ** 3],
    ["/v1/match", 9 * 1024 ** 2],
  ])("a body for %s is refused before it is sent", async (path, bytes) => {
    const api = await start(sqliteBackend);
    const headers = {
      authorization: `Bearer ${ADMIN_KEY}`,
      "content-type": "application/json",
      "content-length": bytes,
    };
    const sending = request(api.url + path, { method: "POST", headers }).on("error", () => {});
    sending.flushHeaders();
    const [{ statusCode }] = await once(sending, "response");
    sending.destroy();
    expect(statusCode).toBe(413);
  });

  it("a key is slowed down, and other keys are not", async () => {
    const api = await start(sqliteBackend);
    const slow = api.as(
      (await api.ok("POST", "/v1/keys", { name: "slow", role: "read", requestsPerSecond: 1 })).key,
    );
    const replies = await Promise.all(Array.from({ length: 20 }, () => slow.call("GET", "/v1/status")));
    expect(replies.find(({ status }) => status === 429).headers.get("retry-after")).toBe("1");
    await api.get("/v1/status");
    await expect.poll(async () => (await slow.call("GET", "/v1/status")).status).toBe(200);
  });

  it("a backlog turns loads away until a worker has caught up", async () => {
    const fresh = await neo4jBackend.fresh();
    const place = { ...fresh, env: { ...fresh.env, ONEFOLD_MAX_BACKLOG: "5" } };
    const { api } = await serve(place, ["--no-worker"]);
    const post = (ids) =>
      api.call(
        "POST",
        "/v1/sources/s/records",
        [...ids].map((id) => record("Note", id)),
      );
    expect((await post("abcdefgh")).body.accepted).toBe(8);
    const refused = await post("i");
    expect([refused.status, refused.headers.get("retry-after")]).toEqual([429, "30"]);
    await work(place);
    await api.settled();
    expect((await post("i")).body.accepted).toBe(1);
  });
});
