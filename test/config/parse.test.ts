import { expect, it } from "vitest";
import { parseConfig } from "../../src/config/parse.js";
import { resolvingPart } from "../../src/config/schema.js";

const person = "entities:\n  Person:\n    fields:\n      name: personName\n";

it.each([
  [`${person}colour: red`, /line 5, colour: Unrecognized key/],
  [`${person}      dob: birthday`, /line 5, entities.Person.fields.dob.kind: .*"date"/],
  [`${person}      code: { identifier: true }`, /needs a kind/],
  [`${person}      code: { kind: code, scope: country }`, /"country" is not another field/],
  [`${person}      x: { survivorship: [newest] }`, /one of recency/],
  [`${person}    groups: { g: { fields: [name, city] } }`, /"city" is not a field/],
  [`${person}    thresholds: { match: 0.2, review: 0.6 }`, /review must not be above match/],
  [`${person}region: Narnia`, /country code/],
  [`${person}sources: { crm: { facets: { Lead: { entity: Persn } } } }`, /"Persn" is not among the entities/],
  [
    `${person}sources: { crm: { facets: { Lead: { entity: Person, fields: { mail: a } } } } }`,
    /Lead.fields.mail: Person has no such field/,
  ],
  ["entities: { 'A B': { fields: {} } }", /letters, digits/],
  ["entities: [", /line 1/],
  ["", /the document/],
])("refuses %j", (text, message) => {
  expect(() => parseConfig(text)).toThrow(message);
});

const mapping = `${person}      email: { kind: email, identifier: true }
sources:
  crm:
    facets:
      Lead:
        entity: Person
        key: id
`;

it.each([
  [
    "        fields:\n          name: first\n          mail: a",
    /^line 14, sources.crm.facets.Lead.fields.mail: /,
  ],
  [
    "        fields:\n          name:\n            expr: 'first &'",
    /^line 14, .*name.expr: the expression is not valid at character 7/,
  ],
  ["        timestamp: { expr: '$now()' }", /^line 12, .*timestamp: .*\$now is not allowed/],
  ["        fields: { name: { expr: '$match(a, /(b)\\1/)' } }", /^line 12, .*not valid/],
  ["        fields: { name: { from: a, expr: b } }", /^line 12, .*either from or expr/],
  ["        fields: { name: { form: a } }", /^line 12, .*name.form: Unrecognized/],
  ["        fields: { name: { codes: titles } }", /^line 12, .*"titles" is not among the codeLists/],
  ["        fields: { email: { default: a@example.org } }", /^line 12, .*cannot have a default/],
  [
    "        edges:\n          - { rel: a, externalId: b }\n          - { rel: c, hint: { name: d } }",
    /^line 14, .*no identifier/,
  ],
  ["    timeZone: Mars/Olympus", /^line 12, .*time zone/],
  ["    checks:\n      - { check: drift }\n      - { check: count }", /^line 14, .*give min, max or both/],
  ["    checks: [{ check: count, min: 1, action: quarantine }]", /^line 12, .*can warn or hold/],
  ["    checks: [{ check: freshness, maxAge: soon }]", /^line 12, .*26h/],
  ["    checks: [{ check: nulls }]", /^line 12, .*nullRate/],
])("refuses the mapping %j, with its line", (lines, message) => {
  expect(() => parseConfig(mapping + lines)).toThrow(message);
});

it("only a change that can alter a facet or an entity calls for a replay", () => {
  const partOf = (rest) =>
    resolvingPart(
      parseConfig(JSON.stringify({ entities: { Person: { fields: { name: "personName" } } }, ...rest })),
    );
  expect(partOf({ sources: { crm: { description: "Leads", checks: [] } }, feeds: {} })).toBe(partOf({}));
  for (const crm of [{ region: "GB" }, { duplicateFree: true }, { facets: { Lead: { entity: "Person" } } }])
    expect(partOf({ sources: { crm } })).not.toBe(partOf({}));
});
