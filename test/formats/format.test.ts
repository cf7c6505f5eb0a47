import { expect, test } from "vitest";
import { formatOfFile, formatOfMediaType, MEDIA_TYPES } from "../../src/formats/format.js";

test.each([
  ["a.json", "json", false],
  ["exports.csv/a.jsonl.gz", "ndjson", true],
  ["PEOPLE.TSV.GZ", "csv", true],
  ["v1.2.xlsx", "xlsx", false],
])("%s is %s", (path, format, gzip) => {
  expect(formatOfFile(path)).toEqual({ format, gzip });
});

test.each(["a.xls", "a.gz", "csv"])("%s is refused with the extensions that work", (path) => {
  expect(() => formatOfFile(path)).toThrow(".json, .ndjson, .jsonl, .csv, .tsv, .txt, .xlsx");
});

test.each(Object.entries(MEDIA_TYPES))("%s is sent as %s", (format, type) => {
  expect(formatOfMediaType(type)).toEqual({ format });
});

test("a charset states the encoding", () => {
  expect(formatOfMediaType('Text/CSV; header=present; Charset="windows-1252"')).toEqual({
    format: "csv",
    encoding: "windows-1252",
  });
});

test.each([undefined, "", "csv", "application/x-www-form-urlencoded"])("the type %j is refused", (type) => {
  expect(() => formatOfMediaType(type)).toThrow(
    expect.objectContaining({ code: "unsupported_media_type", message: expect.stringContaining("text/csv") }),
  );
});
