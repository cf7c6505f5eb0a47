import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { record, recordPath } from "../support/api.js";
import { onefold, ROOT, serve } from "../support/onefold.js";
import { backends, scratchDir } from "../support/services.js";
import { start } from "../support/start.js";

describe.each(backends)("operating, on $name", (backend) => {
  it("derives facets again under a new configuration, and changes nothing for a bad one", async () => {
    const api = await start(backend);
    await api.send("club", [
      record("Member", "1", { mail: "ida@example.org" }),
      record("Person", "2", { email: "ida@example.org" }),
    ]);
    const original = await api.get("/v1/config");
    const before = await api.picture();

    const bad = await api.call(
      "PUT",
      "/v1/config",
      "entities:\n  Person:\n    fields:\n      email: { knid: email }\n",
      { "content-type": "application/yaml" },
    );
    expect(bad.body).toMatchObject({
      status: 422,
      code: "invalid_config",
      detail: expect.stringMatching(/line 4, entities.Person.fields.email.knid/),
    });
    expect(await api.get("/v1/config")).toEqual(original);

    await api.configure({
      entities: { Human: { fields: { email: { kind: "email", identifier: true } } } },
      sources: {
        club: {
          facets: { Member: { entity: "Human", fields: { email: "mail" } }, Person: { entity: "Human" } },
        },
      },
    });
    expect((await api.get("/v1/entities")).items).toMatchObject([{ type: "Human", facetCount: 2 }]);
    await api.configure(original.text);
    expect(await api.picture()).toEqual(before);
    expect(await api.all("/v1/config/versions")).toHaveLength(3);
  });

  it("moves a record to another entity type when it gains a name", async () => {
    const api = await start(backend);
    await api.send("billing", record("Account", "1", { accountNumber: "NW-204" }));
    const person = await api.entity("billing/1");
    await api.send("billing", record("Account", "1", { accountNumber: "NW-204", name: "Northwind" }));
    const { items } = await api.get("/v1/entities");
    expect(items).toMatchObject([{ type: "Organization" }]);
    expect((await api.call("GET", `/v1/entities/${person.id}`)).headers.get("location")).toBe(
      `/v1/entities/${items[0].id}`,
    );
  });

  it("holds each role to its calls", async () => {
    const api = await start(backend);
    const holder = async (role, rest = {}) =>
      api.as((await api.ok("POST", "/v1/keys", { name: role, role, ...rest })).key);
    const callers = {
      ingest: await holder("ingest", { sources: ["crm"] }),
      read: await holder("read"),
      steward: await holder("steward"),
    };
    await api.send("shop", record("Note", "1"));
    const allowed = async (method, path, body) => {
      const statuses = await Promise.all(
        Object.values(callers).map(async (caller) => (await caller.call(method, path, body)).status),
      );
      return Object.keys(callers).filter((_, at) => statuses[at] !== 403);
    };
    expect(await allowed("POST", "/v1/sources/crm/records", record("Note", "1"))).toEqual(["ingest"]);
    expect(await allowed("POST", "/v1/sources/shop/records", record("Note", "1"))).toEqual([]);
    expect(await allowed("GET", recordPath("shop/1"))).toEqual(["read", "steward"]);
    expect(await allowed("GET", "/v1/entities")).toEqual(["read", "steward"]);
    expect(await allowed("POST", "/v1/decisions", {})).toEqual(["steward"]);
    expect(await allowed("PUT", "/v1/config", {})).toEqual([]);
    expect(await allowed("GET", "/v1/keys")).toEqual([]);

    const { id } = await callers.read.get("/v1/me");
    await api.ok("DELETE", `/v1/keys/${id}`);
    expect((await callers.read.call("GET", "/v1/entities")).status).toBe(401);
    const expired = await holder("read", { expiresAt: "2020-01-01T00:00:00Z" });
    expect((await expired.call("GET", "/v1/entities")).body.detail).toContain("expired");
  });

  it("asks a key of every call in its OpenAPI document but the two probes", async () => {
    const stranger = (await start(backend)).as("wrong");
    const { paths } = await stranger.get("/openapi.json");
    const open = [];
    for (const [path, operations] of Object.entries(paths)) {
      for (const method of Object.keys(operations)) {
        const { status } = await stranger.call(method.toUpperCase(), path.replace(/{\w+}/g, "1"));
        if (status !== 401) open.push(`${path} ${status}`);
      }
    }
    expect(open).toEqual(["/healthz 200", "/readyz 200"]);
    expect(await stranger.get("/docs")).toContain("swagger");
  });

  it("prints an admin key once, and stores only its hash", async () => {
    const fresh = await backend.fresh();
    const place = { ...fresh, env: { ...fresh.env, ONEFOLD_ADMIN_KEY: "" } };
    const first = await serve(place);
    const [, key] = /ONEFOLD_ADMIN_KEY=(\S+)/.exec(first.output);
    await first.stop();
    const second = await serve(place);
    expect(second.output).not.toContain("ONEFOLD_ADMIN_KEY");
    const { text } = await second.api.as(key).call("GET", "/v1/keys");
    expect(text).toContain('"role":"admin"');
    expect(text).not.toContain(key);
  });

  it("serves the file that init writes, and takes keys and imports from the command line", async () => {
    const cwd = scratchDir();
    expect(await onefold(["init"], { cwd })).toMatchObject({ code: 0 });
    expect((await onefold(["init"], { cwd })).stderr).toContain("exists already");
    const file = join(cwd, "onefold.yaml");
    writeFileSync(file, readFileSync(file, "utf8").replace("Lead:", "Subscriber:"));
    const { api } = await serve(await backend.fresh(), ["--config", file, "--demo"]);
    const url = ["--url", api.url];
    const key = (
      await onefold(["keys", "create", "mailer", "--role", "ingest", "--sources", "news", ...url])
    ).stdout.trim();
    expect((await onefold(["keys", "list", ...url])).stdout).toContain("mailer\tingest\tnews");

    const send = (path, ...args) =>
      onefold(["import", path, "--type", "Subscriber", "--key", key, ...url, ...args]);
    const csv = `${ROOT}examples/newsletter.csv`;
    expect(await send(csv, "--source", "news")).toMatchObject({
      code: 0,
      stdout: expect.stringContaining("2 accepted"),
    });
    expect((await api.entity("news/n-1")).facetCount).toBe(4);
    expect(await send(csv, "--source", "crm")).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("limited to the sources news"),
    });
    writeFileSync(
      join(cwd, "ragged.csv"),
      "id,email\n1,a@example.org\n2,b@example.org,extra\n3,c@example.org\n",
    );
    expect(await send(join(cwd, "ragged.csv"), "--source", "news")).toMatchObject({
      code: 1,
      stdout: expect.stringContaining("2 accepted, 1 rejected"),
      stderr: expect.stringMatching(/line 3/i),
    });
  });
});
