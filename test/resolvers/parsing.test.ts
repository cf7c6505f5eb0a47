import { describe, expect, test } from "vitest";
import { exactNumber } from "../../core/json.js";
import { goldenValue, parseValue, valueQuality } from "../../resolvers/kinds/index.js";
import { kindSchema } from "../../resolvers/schema.js";

const US = { region: "US" };

describe("keys", () => {
  test.each([
    ["personName", "Dr. Ida BERG", "ida berg"],
    ["personName", "Berg, Ida", "ida berg"],
    ["personName", "Sam O'Neil, Jr.", "sam oneil,jr"],
    ["personName", { last: "Berg", first: "Ida" }, "ida berg"],
    ["personName", "李明", "ming li"],
    ["givenName", "Zoë", "zoe"],
    ["givenName", "J", "j"],
    ["orgName", "Acme Corporation Ltd", "acme"],
    ["orgName", "ACME B.V.", "acme"],
    ["orgName", "The Company", "the company"],
    ["email", "Ida Berg <Ida@Example.org>", "ida@example.org"],
    ["phone", "(415) 555-0134 ext. 12", "+14155550134"],
    ["phone", "+44 (0)20 7946 0018", "+442079460018"],
    ["phone", "555-0134", "5550134"],
    ["address", "12 North Elm Street, Apt #4", "12 n elm st unit 4"],
    ["address", { city: "Leeds", street: "12 Elm Road" }, "12 elm rd leeds"],
    ["postcode", "60640-1234", "60640"],
    ["postcode", "se1 7sp", "SE17SP"],
    ["date", "4th March 1980", "1980-03-04"],
    ["date", "1980-03-04T23:30:00-08:00", "1980-03-04"],
    ["date", 19800304, "1980-03-04"],
    ["date", "25/3/80", "1980-03-25"],
    ["date", "Mar 1980", "1980-03"],
    ["gender", "F", "female"],
    ["domain", "https://www.Acme.com/about", "acme.com"],
    ["domain", "facebook.com/acme/?ref=1", "facebook.com/acme"],
    ["code", "nw-204", "NW204"],
    ["code", exactNumber("12345678901234567890"), "12345678901234567890"],
    ["number", "1,234.50", "1234.5"],
    ["number", "1.234,50", "1234.5"],
    ["number", 1.5e-7, "0.00000015"],
    ["money", "($1,200.50)", "-1200.5 USD"],
    ["money", { amount: 12, currency: "eur" }, "12 EUR"],
    ["boolean", "No", "false"],
  ])("%s %j", (kind, sent, key) => {
    expect(parseValue(kind, sent, US)).toEqual({ sent, key });
  });

  test.each([
    ["personName", "N/A"],
    ["email", "noreply@example.com"],
    ["email", "ida at example"],
    ["phone", "000-000-0000"],
    ["date", "1900-01-01"],
    ["date", "1981-02-29"],
    ["code", "000000"],
    ["domain", "not a site"],
    ["number", "twelve"],
    ["money", { currency: "EUR" }],
    ["boolean", "maybe"],
  ])("%s %j has none, and says why", (kind, sent) => {
    expect(parseValue(kind, sent, US)).toEqual({ sent, key: null, problem: expect.any(String) });
  });

  test("the order of day and month is stated, never guessed", () => {
    expect(parseValue("date", "03/04/1980", { dateOrder: "DMY" }).key).toBe("1980-04-03");
    expect(parseValue("date", "4/3/1980", { dateOrder: "MDY" }).key).toBe("1980-04-03");
    const unsure = parseValue("date", "03/04/1980", US);
    expect(unsure.problem).toContain("dateOrder");
    expect(goldenValue("date", unsure)).toBe("03/04/1980");
  });

  test.each(kindSchema.options)("a huge %s has a short key", (kind) => {
    for (const sent of ["ab 1".repeat(25_000), "龘".repeat(100_000), { a: "9".repeat(100_000) }]) {
      expect(parseValue(kind, sent, US).key?.length ?? 0).toBeLessThanOrEqual(1100);
    }
  });
});

test.each([
  ["money", "€5", { amount: 5, currency: "EUR" }],
  ["number", "12345678901234567890", exactNumber("12345678901234567890")],
  ["boolean", "no", false],
  ["phone", "none", undefined],
  ["orgName", "ACME Ltd", "ACME Ltd"],
])("the golden %s of %j", (kind, sent, golden) => {
  expect(goldenValue(kind, parseValue(kind, sent, US))).toEqual(golden);
});

test.each([
  ["personName", "Ida Berg", "I. Berg"],
  ["personName", "Ida Berg", "IDA BERG"],
  ["date", "1980-03-04", "1980-03"],
  ["phone", "415 555 0134", "555 0134"],
])("as a %s, %j is of better quality than %j", (kind, better, worse) => {
  const quality = (sent) => valueQuality(kind, parseValue(kind, sent, US));
  expect(quality(better)).toBeGreaterThan(quality(worse));
});
