import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { gzipSync } from "node:zlib";
import { afterAll, expect, test, vi } from "vitest";
import { gunzip, limitBytes, openFile } from "../../src/formats/bytes.js";
import { chunked, endless, failure } from "./support.js";

const folder = mkdtempSync(join(tmpdir(), "onefold-formats-"));
afterAll(() => rmSync(folder, { recursive: true }));

const ZIPPED = gzipSync("id,name\n1,Ann\n");

test("a gzipped file is opened unzipped", async () => {
  writeFileSync(join(folder, "people.csv.gz"), ZIPPED);
  const { format, bytes } = openFile(join(folder, "people.csv.gz"));
  expect([format, await text(bytes)]).toEqual(["csv", "id,name\n1,Ann\n"]);
});

test.each(["absent.csv", "absent.csv.gz"])("%s is reported as missing", async (name) => {
  const path = join(folder, name);
  expect(await failure(text(openFile(path).bytes))).toBe(
    `not_found: Cannot read ${path}: no such file or directory.`,
  );
});

test("a folder is not a file", async () => {
  mkdirSync(join(folder, "folder.csv"));
  expect(await failure(text(openFile(join(folder, "folder.csv")).bytes))).toMatch(
    /^malformed_file.*directory/,
  );
});

test.each([
  ["not gzip", "id,name\n"],
  ["cut short", ZIPPED.subarray(0, -6)],
  ["wrong in its checksum", Buffer.concat([ZIPPED.subarray(0, -8), Buffer.alloc(8)])],
])("data that is %s is a Problem", async (_, content) => {
  expect(await failure(text(gunzip(chunked(content, [3]))))).toMatch(/^malformed_file: .*gzip/);
});

test("the limit allows exactly its number of bytes", async () => {
  expect(await text(limitBytes(chunked("abcd", [1]), 4))).toBe("abcd");
  expect(await failure(text(limitBytes(chunked("abcde", [1]), 4)))).toMatch(/^too_large: .*4 bytes/);
});

test("a limit on the zipped bytes keeps its own code", async () => {
  expect(await failure(text(gunzip(limitBytes(chunked(ZIPPED, [3]), 10))))).toMatch(/^too_large/);
});

test("a limit on the unzipped bytes stops and closes an endless input", async () => {
  const source = endless(ZIPPED, gzipSync(Buffer.alloc(1_000_000)));
  expect(await failure(text(limitBytes(gunzip(source.bytes), 100_000)))).toMatch(/^too_large/);
  await vi.waitFor(() => expect(source.closed).toBe(true));
});
