import { describe, expect, test } from "vitest";
import { backends } from "../support/services.js";
import { AWKWARD, all, document, freshStore } from "./support.js";

describe.each(backends)("documents on $name", (backend) => {
  test("come back as written, whatever their keys and terms", async () => {
    const { store } = await freshStore(backend);
    const documents = ["", ...AWKWARD].map((name) => document(name, { terms: [name, name] }));
    await store.commit({ documents: [...documents, document("a", { collection: "other", terms: ["a"] })] });
    expect(await store.getDocuments("notes", ["absent", "", ...AWKWARD])).toEqual([undefined, ...documents]);
    expect(new Set(await all(store.listDocuments, { collection: "notes" }))).toEqual(new Set(documents));
    for (const each of documents) {
      expect(await all(store.listDocuments, { collection: "notes", term: each.key })).toEqual([each]);
    }
  });

  test("are listed by sort, then key, and move when rewritten", async () => {
    const { store } = await freshStore(backend);
    const sorts = { z: "1", b: "1 ", a: "10", c: "10", d: "~" };
    await store.commit({
      documents: Object.entries(sorts).map(([name, sort]) => document(name, { sort, terms: ["t"] })),
    });
    const keys = async (term) =>
      (await all(store.listDocuments, { collection: "notes", term })).map(({ key }) => key).join("");
    expect([await keys(), await keys("t")]).toEqual(["zbacd", "zbacd"]);
    await store.commit({
      documents: [document("z", { sort: "2", terms: ["t"] }), document("a", { sort: "10", terms: ["u"] })],
      deleteDocuments: ["c", "absent"].map((key) => ({ collection: "notes", key })),
    });
    expect([await keys(), await keys("t"), await keys("u")]).toEqual(["bazd", "bzd", "a"]);
  });

  test("every list refuses a made-up cursor", async () => {
    const { store } = await freshStore(backend);
    for (const list of [store.listDocuments, store.listFacets, store.listEntities, store.listEdges]) {
      await expect(list({ collection: "notes", all: true, after: "?", limit: 1 })).rejects.toMatchObject({
        code: "invalid_request",
      });
    }
  });
});

describe.each(backends)("streams and counters on $name", (backend) => {
  const entry = (stream, body, ...terms) => ({ stream, terms, body });

  test("number each stream from 1, and report what changed", async () => {
    const { store } = await freshStore(backend);
    expect(await store.readCounters()).toEqual({});
    await store.commit({
      appends: [entry("a", 1, "x"), entry("b", 2, "x"), entry("a", 3)],
      counters: { n: 2 ** 40 },
    });
    const result = await store.commit({ appends: [entry("a", 4, "x", "y")], counters: { n: -1, m: 0 } });
    expect(result).toEqual({ ok: true, counters: { "head:a": 3, n: 2 ** 40 - 1, m: 0 } });
    expect(await store.readCounters()).toEqual({ ...result.counters, "head:b": 1 });
    const bodies = async (query) =>
      (await store.readStream({ stream: "a", after: 0, limit: 9, ...query })).map(({ body }) => body);
    expect(await bodies({})).toEqual([1, 3, 4]);
    expect(await bodies({ after: 1, limit: 1 })).toEqual([3]);
    expect(await bodies({ term: "x" })).toEqual([1, 4]);
    expect(await bodies({ term: "x", limit: 1 })).toEqual([1]);
    expect(await bodies({ term: "x", after: 1 })).toEqual([4]);
    expect(await bodies({ term: "x", after: 3 })).toEqual([]);
    expect(await bodies({ stream: "none" })).toEqual([]);
  });

  test("keep their numbers through amendments and trims", async () => {
    const { store } = await freshStore(backend);
    const read = (term) => store.readStream({ stream: "a", after: 0, limit: 9, term });
    await store.commit({ appends: [entry("b", 0), entry("a", 1, "x"), entry("a", 2, "x", "y")] });
    const amended = { ...entry("a", null, "y", "z"), position: 2 };
    await store.commit({ amendments: [amended] });
    expect([await read("x"), await read("y"), await read("z")]).toEqual([
      [{ ...entry("a", 1, "x"), position: 1 }],
      [amended],
      [amended],
    ]);
    await store.commit({ trims: [{ stream: "a", through: 2 }] });
    await store.commit({ appends: [entry("a", 3)] });
    expect([await read(), await read("x"), await read("z")]).toEqual([
      [{ ...entry("a", 3), position: 3 }],
      [],
      [],
    ]);
    expect(await store.readStream({ stream: "b", after: 0, limit: 9 })).toHaveLength(1);
  });
});
