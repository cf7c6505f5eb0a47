import fc from "fast-check";
import { expect, it } from "vitest";
import { canonicalJson, parseJson, stringifyJson, textOf } from "../../core/json.js";

it.each([
  "12345678901234567890",
  "-9007199254740993",
  "1.10",
  "1.0",
  "1E3",
  "-0",
  "0.1234567890123456789",
  "1e400",
  "0.00000001",
  "7",
  "2.5",
])("keeps the digits of %s", (digits) => {
  const text = `{"n":${digits},"list":[${digits}],"text":"a\\":${digits}"}`;
  expect(stringifyJson(parseJson(text))).toBe(text);
  expect(textOf(parseJson(text).n)).toBe(digits);
});

it("leaves any other JSON as JSON.parse reads it", () => {
  fc.assert(
    fc.property(fc.jsonValue(), (value) => {
      const text = JSON.stringify(value);
      expect(stringifyJson(parseJson(text))).toBe(text);
    }),
    { seed: 1 },
  );
});

it("writes valid JSON when a key or part of a text looks like an exact number", () => {
  const tagged = parseJson("[1.10]")[0];
  const value = { [tagged]: `say "${tagged}` };
  expect(JSON.parse(stringifyJson(value))).toEqual(value);
});

it("ignores the order of keys, and not of lists", () => {
  expect(canonicalJson({ b: [{ y: 1, x: 2 }], a: 1 })).toBe(canonicalJson({ a: 1, b: [{ x: 2, y: 1 }] }));
  expect(canonicalJson([1, 2])).not.toBe(canonicalJson([2, 1]));
});
