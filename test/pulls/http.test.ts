import { gzipSync } from "node:zlib";
import { describe, expect, it } from "vitest";
import { sqliteBackend } from "../support/services.js";
import { fakeApi, pageNumber, people, puller, reply, sharedPuller, TOKEN } from "./support.js";

const ROWS = people(1, 5);
const from = (start) => ROWS.slice(start, start + 2);
const numberIn = (url, name) => Number(url.searchParams.get(name) ?? 0);
const bearer = { scheme: "bearer", secret: "ONEFOLD_SECRET_TOKEN" };

const PAGINGS = {
  "a Link header": [
    {},
    (url) => {
      const next = numberIn(url, "at") + 2;
      return reply(
        200,
        from(next - 2),
        next < 5 ? { link: `</first>; rel="first", <?at=${next}>; rel="next"` } : {},
      );
    },
  ],
  "a link in the reply": [
    { records: "value", paging: { style: "link", next: "@odata.nextLink" } },
    (url) => {
      const next = numberIn(url, "at") + 2;
      return { value: from(next - 2), "@odata.nextLink": next < 5 ? `${url.origin}/?at=${next}` : undefined };
    },
  ],
  "a cursor": [
    { records: "result.rows", paging: { style: "cursor", param: "at", next: "meta.next" } },
    (url) => {
      const next = numberIn(url, "at") + 2;
      return { result: { rows: from(next - 2) }, meta: { next: next < 5 ? next : null } };
    },
  ],
  "the last row's id": [
    { records: "data", paging: { style: "cursor", param: "after", next: "data.id", more: "has_more" } },
    (url) => ({ data: from(numberIn(url, "after")), has_more: numberIn(url, "after") < 4 }),
  ],
  "page numbers": [{ paging: { style: "page" } }, (url) => from(2 * pageNumber(url) - 2)],
  offsets: [{ paging: { style: "offset" } }, (url) => from(numberIn(url, "offset"))],
};

const cutShort = (_, response) => {
  response.writeHead(200, { "content-length": 1000 }).write('[{"id":', () => response.destroy());
};

/** What the second page does, and what the run should say. */
const FAULTS = {
  "a reply with no list": [() => ({ results: [] }), /Page 2: The reply is not a list.*"results"/],
  "a list of other things": [() => [1, 2], /Item 1 of the reply's list is not an object/],
  "a login page": [
    () => reply(200, "<html>ida@example.org", { "content-type": "text/html" }),
    /not JSON.*text\/html\.$/,
  ],
  "a refused login": [() => reply(401, { token: TOKEN }), /refused the login with 401 Unauthorized\.$/],
  "a server that stays down": [() => reply(503), /503 Service Unavailable\. Attempts: 3/],
  "a dropped connection": [cutShort, /The connection failed.*Attempts: 3/],
  "a reply that never comes": [
    () => undefined,
    /No whole reply came within/,
    { timeout: "700ms", retry: { attempts: 1 } },
  ],
  "a link to an earlier page": [() => reply(200, people(20, 1), { link: '</>; rel="next"' }), /goes round/],
  "a page that repeats": [() => people(10, 2), /repeats an earlier one/],
  "a redirect to itself": [(url) => reply(302, {}, { location: url.href }), /redirected more than 5 times/],
  "pages without end": [
    (url) =>
      reply(200, people(100 + pageNumber(url), 1), { link: `<?page=${pageNumber(url) + 1}>; rel="next"` }),
    /not ended after maxPages, 9/,
  ],
};

// What becomes of fetched rows is tested on both back ends in runs.test.ts.
describe("fetching from HTTP", () => {
  const shared = sharedPuller(sqliteBackend);

  it.each(Object.entries(PAGINGS))("follows %s to the last page", async (_, [http, answer]) => {
    const crm = shared();
    const source = await fakeApi(answer);
    await crm.configure({ http: { url: source.url, ...http } });
    expect(await crm.pull()).toMatchObject({ status: "succeeded", rows: 5, error: null });
    expect(await crm.ids()).toEqual([1, 2, 3, 4, 5]);
  });

  it.each(Object.entries(FAULTS))(
    "fails on %s, and changes nothing",
    async (_, [answer, cause, settings]) => {
      const crm = shared();
      const source = await fakeApi(() => ROWS);
      const http = { url: source.url, auth: bearer, maxPages: 9 };
      await crm.configure({ http });
      await crm.pull();
      await crm.configure({ http, ...settings });
      source.answer = (url, response) =>
        pageNumber(url) === 1
          ? reply(200, people(10, 2), { link: '<?page=2>; rel="next"' })
          : answer(url, response);
      const before = [await crm.cursor(), await crm.ids(), (await crm.state()).lastSuccessAt];
      const run = await crm.pull();
      expect(run).toMatchObject({ status: "failed", error: expect.stringMatching(cause), replayable: false });
      const state = await crm.state();
      expect(state).toMatchObject({ failing: true, lastError: { message: run.error, runId: run.id } });
      expect([await crm.cursor(), await crm.ids(), state.lastSuccessAt]).toEqual(before);
      expect((await crm.api.all("/v1/alerts")).at(-1)).toMatchObject({
        kind: "pull.failed",
        source: crm.name,
      });
    },
  );

  it("rides out throttling and faults, waits as it is told, and reports the quota", async () => {
    const crm = shared();
    const quota = { "x-ratelimit-limit": "100", "x-ratelimit-remaining": "42", "content-encoding": "gzip" };
    const answers = [
      () => reply(429, {}, { "retry-after": "1" }),
      () => reply(502),
      cutShort,
      () => reply(200, gzipSync(JSON.stringify(ROWS)), quota),
    ];
    const source = await fakeApi((url, response) => answers.shift()(url, response));
    await crm.configure({ http: { url: source.url }, retry: { attempts: 4, delay: "1ms" } });
    expect(await crm.pull()).toMatchObject({ status: "succeeded", rows: 5 });
    expect(await crm.state()).toMatchObject({ failing: false, quota: { limit: 100, remaining: 42 } });
  });

  it("keeps every digit", async () => {
    const crm = shared();
    const row = '{"id":12345678901234567891,"balance":0.10000000000000000001,"note":1.10}';
    const source = await fakeApi(() => reply(200, `[${row}]`));
    await crm.configure({ http: { url: source.url, window: { from: "since" } } });
    await crm.pull();
    expect((await crm.api.call("GET", crm.path("records/12345678901234567891"))).text).toContain(row);
  });

  it("makes no call while the source has asked for quiet", async () => {
    const crm = shared();
    const source = await fakeApi(() => reply(429, {}, { "retry-after": "3600" }));
    await crm.configure({ http: { url: source.url } });
    for (const run of [await crm.pull(), await crm.pull()])
      expect(run.error).toMatch(/asked for no calls until/);
    expect(source.calls).toHaveLength(1);
  });
});

describe("a pull's secret", () => {
  it("goes to its own origin, in each scheme, and is never kept or shown", async () => {
    const crm = await puller(await sqliteBackend.fresh());
    const elsewhere = await fakeApi(() => []);
    const source = await fakeApi((url) =>
      url.pathname === "/old"
        ? reply(301, {}, { location: "/new" })
        : [{ id: 1, note: `called with ${TOKEN}` }],
    );
    const sent = async (auth) => {
      await crm.configure({ http: { url: `${source.url}/old`, auth: { secret: bearer.secret, ...auth } } });
      expect((await crm.pull()).status).toBe("succeeded");
      return source.calls.at(-1);
    };
    expect((await sent({ scheme: "basic" })).headers.authorization).toBe(`Basic ${btoa(TOKEN)}`);
    expect((await sent({ scheme: "header", name: "X-Key" })).headers["x-key"]).toBe(TOKEN);
    expect((await sent({ scheme: "query", name: "key" })).url.search).toBe(`?key=${TOKEN}`);
    expect((await sent({ scheme: "bearer" })).headers.authorization).toBe(`Bearer ${TOKEN}`);
    expect((await crm.api.entity(`${crm.name}/1`)).fields.note).toBe("called with [secret]");

    const away = `${elsewhere.url}/?key=${TOKEN}`;
    for (const answer of [
      reply(302, {}, { location: away }),
      reply(200, [], { link: `<${away}>; rel="next"` }),
    ]) {
      source.answer = () => answer;
      expect((await crm.pull()).error).toContain(
        `points to ${elsewhere.url}, and a pull stays on ${source.url}`,
      );
    }
    expect(elsewhere.calls).toEqual([]);
    const shown = [await crm.runs(), await crm.state(), await crm.api.all("/v1/alerts"), crm.output];
    expect(JSON.stringify(shown)).not.toContain(TOKEN);
  });

  it("stays home when it is unset, tied to another origin, or the address is not allowed", async () => {
    const source = await fakeApi(() => []);
    const crm = await puller(await sqliteBackend.fresh(), {
      ONEFOLD_ALLOW_PRIVATE: "",
      ONEFOLD_SECRET_TIED: "tied",
      ONEFOLD_SECRET_DB: "postgres://ida:pw@127.0.0.1/shop",
      ONEFOLD_SECRET_TIED_ORIGIN: (await fakeApi(() => [])).url,
    });
    const causes = {
      DB: /database URL/,
      UNSET: /ONEFOLD_SECRET_UNSET is not set/,
      TIED: /_ORIGIN does not allow/,
      TOKEN: /private address/,
    };
    for (const [name, cause] of Object.entries(causes)) {
      await crm.configure({
        http: { url: source.url, auth: { ...bearer, secret: `ONEFOLD_SECRET_${name}` } },
      });
      expect((await crm.pull()).error).toMatch(cause);
    }
    expect(source.calls).toEqual([]);
  });
});
