import { readFileSync } from "node:fs";
import { join } from "node:path";
import Papa from "papaparse";
import { describe, expect, it } from "vitest";
import { record } from "../support/api.js";
import { onefold } from "../support/onefold.js";
import { backends, scratchDir, sqliteBackend } from "../support/services.js";
import { start } from "../support/start.js";
import { download, lines, queryParquet } from "./support.js";

const config = {
  entities: {
    Person: {
      fields: {
        email: { kind: "email", identifier: true },
        number: { kind: "code", identifier: true },
        note: {},
        type: {},
        balance: "number",
        active: "boolean",
        tags: { survivorship: ["union"] },
      },
    },
  },
};

const person = (id, properties, rest = {}) => record("Person", id, properties, rest);
const billTo = (email) => ({ edges: [{ rel: "billTo", to: { hint: { email } } }] });

describe.each(backends)("exports, on $name", (backend) => {
  it("give the same entities, crosswalk and edges in every format", async () => {
    const api = await start(backend, config);
    await api.send("crm", [
      person("1", {
        email: "ida@example.org",
        note: 'says "hei",\nog ha det 👋',
        type: "vip",
        balance: -2.5,
        tags: "a",
      }),
      record("Invoice", "i1", { total: 310 }, billTo("ida@example.org")),
      record("Invoice", "i2", {}, billTo("nobody@example.org")),
    ]);
    await api.send("shop", person("7", { email: "ida@example.org", active: "yes", tags: "b" }));
    await api.send(
      "shop",
      '{"type":"Person","externalId":"8","properties":{"balance":12345678901234567891}}',
    );
    const [ida, invoice] = await Promise.all(["crm/1", "crm/i1"].map((name) => api.entity(name)));
    const read = (what, format) =>
      download(api, `/v1/exports/${what}${what.includes("?") ? "&" : "?"}format=${format}`);

    const entities = await read("entities", "ndjson");
    expect(entities.text).toContain('"balance":12345678901234567891');
    expect(lines(entities.text)).toEqual(
      expect.arrayContaining([
        expect.objectContaining({ ...ida.fields, id: ida.id, type: "Person", "fields.type": "vip" }),
        expect.objectContaining({ id: invoice.id, type: "Invoice", extra: { total: 310 } }),
      ]),
    );
    const crosswalk = lines((await read("crosswalk?type=Person", "ndjson")).text);
    expect(crosswalk.filter(({ entity }) => entity === ida.id).map(({ id }) => id)).toEqual(["1", "7"]);
    expect(crosswalk).toHaveLength(3);
    const edges = lines((await read("edges", "ndjson")).text);
    expect(edges.map(({ externalId, to, status }) => [externalId, to, status]).sort()).toEqual([
      ["i1", ida.id, "resolved"],
      ["i2", null, "pending"],
    ]);

    const asText = (rows) =>
      rows.map((row) =>
        Object.entries(row).flatMap(([name, value]) => {
          if (name === "_exact" || name === "balance") return [];
          return `${name}=${typeof value === "object" && value ? JSON.stringify(value) : (value ?? "")}`;
        }),
      );
    for (const what of ["entities", "crosswalk", "edges"]) {
      const expected = asText(lines((await read(what, "ndjson")).text));
      const csv = Papa.parse((await read(what, "csv")).text, { header: true, skipEmptyLines: true });
      expect(asText(csv.data)).toEqual(expected);
      expect(asText(await queryParquet((await read(what, "parquet")).bytes, "FROM exported"))).toEqual(
        expected,
      );
    }
    const { bytes } = await read("entities?type=Person", "parquet");
    expect(
      await queryParquet(bytes, "SELECT balance, active, _exact FROM exported ORDER BY balance"),
    ).toEqual([
      { balance: -2.5, active: true, _exact: null },
      { balance: Number(12345678901234567891n), active: null, _exact: '{"balance":12345678901234567891}' },
    ]);
  });

  it("keep a reader's copy equal to a whole export, from cursor to cursor", async () => {
    const api = await start(backend, config);
    const copies = { entities: ["id"], crosswalk: ["entity"], edges: ["from"] };
    let cursor = 0;
    const catchUp = async () => {
      const changes = {};
      let reached;
      for (const [what, [owner, ...rows]] of Object.entries(copies)) {
        const since = await download(api, `/v1/exports/${what}?since=${cursor}`);
        const changed = lines(since.text);
        const touched = new Set(changed.map((row) => row[owner]));
        const added = changed.flatMap(({ deleted, successor, ...row }) => (deleted ? [] : [row]));
        const copy = [...rows.filter((row) => !touched.has(row[owner])), ...added];
        const sorted = (items) => items.map((item) => JSON.stringify(item)).sort();
        expect(sorted(copy)).toEqual(sorted(lines((await download(api, `/v1/exports/${what}`)).text)));
        [copies[what], changes[what], reached] = [[owner, ...copy], changed, since.cursor];
      }
      cursor = reached;
      return changes.entities;
    };

    await api.send("crm", [
      person("a", { email: "ida@example.org" }),
      person("b", { number: "NW-204" }),
      person("z", {}),
    ]);
    await api.send("crm", record("Invoice", "i", {}, billTo("ida@example.org")));
    expect(await catchUp()).toHaveLength(4);
    expect(await catchUp()).toEqual([]);

    await api.send("crm", person("c", { email: "ida@example.org", number: "NW-204" }));
    const { id } = await api.entity("crm/c");
    expect((await catchUp()).filter(({ deleted }) => deleted)).toMatchObject([{ successor: id }]);

    for (const name of ["crm/c", "crm/z"]) await api.remove(name);
    await api.send("crm", record("Invoice", "i"));
    expect((await catchUp()).filter(({ deleted }) => deleted)).toMatchObject([{ successor: null }]);
  });
});

it("never lets exported text run as a spreadsheet formula", async () => {
  const api = await start(sqliteBackend, config);
  const formulas = ["=1+1", "+1+1", "-1+1", "@SUM(A1)", "\t=1+1", " =1+1", "=1+\n1", "＝1+1"];
  const plain = ["<img src=x onerror=alert(1)>", "a;=1+1", "+4722334455"];
  await api.send(
    "=crm",
    [...formulas, ...plain].map((note, at) => person(`=${at}`, { note, balance: -7 })),
  );
  const sheet = async (what) => (await download(api, `/v1/exports/${what}?format=csv`)).text;
  const rows = (text) => Papa.parse(text, { header: true, skipEmptyLines: true, delimiter: "," }).data;

  const text = await sheet("entities");
  const sent = new Map(
    lines((await download(api, "/v1/exports/entities")).text).map(({ id, note }) => [id, note]),
  );
  expect(rows(text)).toHaveLength(11);
  for (const { id, note, balance } of rows(text))
    expect([note, balance]).toEqual([plain.includes(sent.get(id)) ? sent.get(id) : `'${sent.get(id)}`, "-7"]);
  expect(text).toContain('"a;=1+1"');
  expect(rows(await sheet("crosswalk"))[0]).toMatchObject({
    source: "'=crm",
    id: expect.stringMatching(/^'=\d/),
  });
});

it("writes files from the command line, and refuses what would mislead", async () => {
  const api = await start(sqliteBackend, config);
  const run = (...args) => onefold(["export", ...args, "--url", api.url]);
  const file = join(scratchDir(), "people.parquet");
  await run("--out", file);
  expect(await queryParquet(readFileSync(file), "FROM exported")).toEqual([]);

  await api.send("crm", person("1", { email: "ida@example.org" }));
  expect(await run("crosswalk")).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/^source,id,entity,type\r\ncrm,1,e\d+,Person\r\n$/),
    stderr: expect.stringContaining("--since 1"),
  });
  const refusals = [
    [["--type", "Persn"], /never been an entity of type "Persn"/],
    [["--since", "99"], /has not reached this cursor/],
    [["--since", ""], /expected a cursor/],
    [["--out", "people.xls"], /Cannot tell the format/],
    [["--feed", "partner"], /no feed "partner"/],
  ];
  for (const [args, cause] of refusals)
    expect(await run(...args)).toMatchObject({ code: 1, stdout: "", stderr: expect.stringMatching(cause) });
});
