import { expect, it } from "vitest";
import { parseConfig } from "../../src/config/parse.js";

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
