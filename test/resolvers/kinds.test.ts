import { expect, test } from "vitest";
import { configOf, key, resolved } from "./support.js";

/** The bits that one field gives two values. Names are compared as a person's own. */
function bits(kind, left, right) {
  const field = kind === "date" ? "dob" : "value";
  const config = configOf({ [field]: kind, ...(kind === "date" ? { name: "personName" } : {}) });
  const { resolver } = resolved(config, { a: { [field]: left }, b: { [field]: right } });
  const { evidence } = resolver.compare([key("a")], [key("b")]);
  return evidence.filter((row) => row.left.length > 0).reduce((sum, row) => sum + row.bits, 0);
}

// A value, a variant that counts in its favour, and a look-alike that counts for less.
test.each([
  ["givenName", "Margaret", "Peggy", "Martha"],
  ["givenName", "Roberta", "Rob", "Robert"],
  ["givenName", "Robert", "B.", "T."],
  ["givenName", "Patrick", "Ptarick", "Patricia"],
  ["givenName", "Mohammed", "Muhammad", "Ahmed"],
  ["givenName", "Alexander", "Александр", "Alexandra"],
  ["familyName", "Müller", "Mueller", "Mellor"],
  ["familyName", "Berg", "Lund-Berg", "Burke"],
  ["familyName", "van der Berg", "Vanderberg", "van der Meer"],
  ["personName", "Ida Berg", "Berg Ida", "Eva Berg"],
  ["personName", "Karl Holm Jr", "Dr. Karl Holm, Jr.", "Karl Holm Sr"],
  ["personName", "Ming Li", "李明", "Wei Li"],
  ["personName", "Ana Ruiz Soto", "Ana Ruiz", "Ana Vega"],
  ["orgName", "Acme Tools Ltd", "Tools, Acme", "Globex Tools"],
  ["orgName", "International Business Machines", "IBM Corp", "International Paper"],
  ["orgName", "Zenith Global Services", "Zenith", "Apex Global Services"],
  ["orgName", "Harbour Fund 2", "Harbor Fund 2", "Harbour Fund 3"],
  ["address", "12 North Elm Street", "12 N. Elm St, Leeds 60640", "48 North Elm Street"],
  ["address", "12 Elm St Apt 4", "Unit 4, 12 Elm Street", "12 Elm St Apt 9"],
  ["address", "Birkenweg 12", "12 Birkenweg", "Birkenweg 58"],
  ["place", "New York", "New York City", "Newark"],
  ["postcode", "SE1 7SP", "SE1 7SR", "NE4 7SP"],
  ["date", "1980-03-04", "03/04/1980", "1980-11-21"],
  ["date", "1980-03-04", "1980-04-03", "1981-04-03"],
  ["date", "1980-07-12", "1980-01-01", "1980-11-25"],
  ["date", "1980-07-12", "1980", "1981"],
  ["phone", "415 555 0134", "555-0134", "415 555 0871"],
  ["email", "ida.berg@example.org", "idaberg+shop@example.org", "ida.berg2@example.org"],
  ["domain", "acme.com", "shop.acme.com", "acne.com"],
  ["code", "48213377", "48231377", "48219911"],
  ["category", "French", "French (new)", "Italian"],
  ["text", "A theory of record linkage", "Theory for record linkage", "A theory of justice"],
])("as a %s, %j is more like %j than %j", (kind, value, variant, other) => {
  expect(bits(kind, value, variant)).toBeGreaterThan(Math.max(0, bits(kind, value, other)));
});

test.each([
  ["date", "1980-07-12", "1980-01-01"],
  ["email", "ida@example.org", "info@example.org"],
  ["domain", "acme.com", "gmail.com"],
  ["givenName", "Ida", "I"],
  ["code", "48213377", "12"],
])("as a %s, agreement on %j is worth more than on %j", (kind, telling, vague) => {
  expect(bits(kind, telling, telling)).toBeGreaterThan(bits(kind, vague, vague));
});

test("a facet that lists several values is judged by the best", () => {
  expect(bits("phone", ["415 555 0134", "212 555 0199"], "212 555 0199")).toBe(
    bits("phone", "212 555 0199", "212 555 0199"),
  );
});
