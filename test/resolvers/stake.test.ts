import { expect, test } from "vitest";
import { stakeOf } from "../../resolvers/reviews/stake.js";

const [PERSON, FIRM] = [{ isPerson: true }, { isPerson: false }];
const stake = ([sizes, probability, doubt]) =>
  stakeOf(
    sizes.map((facets) => ({ anchor: "", facets })),
    probability,
    doubt,
  );

test.each([
  ["a likelier match", [[1, 1], 0.4, PERSON], [[1, 1], 0.1, PERSON]],
  ["a facet of a larger entity", [[9, 1], 0.2, PERSON], [[1, 1], 0.4, PERSON]],
  ["a stray facet over two well-attested people", [[9, 1], 0.2, PERSON], [[9, 8], 0.4, PERSON]],
  ["two large firms over a stray facet", [[9, 8], 0.2, FIRM], [[9, 1], 0.4, FIRM]],
  [
    "firms at one street over firms at two",
    [[1, 1], 0.1, FIRM],
    [[2, 2], 0.5, { ...FIRM, isContradicted: true }],
  ],
])("the queue prefers %s", (_, first, second) => {
  expect(stake(first)).toBeGreaterThan(stake(second));
});
