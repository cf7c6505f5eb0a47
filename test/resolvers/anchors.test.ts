import { expect, test } from "vitest";
import { LADDERS } from "../../resolvers/kinds/index.js";
import { packAnchors, shareAnchor } from "../../resolvers/scoring/anchors.js";

function slipsOf(key) {
  return [...key].flatMap((character, at) => {
    const [head, tail] = [key.slice(0, at), key.slice(at + 1)];
    const other = /\d/.test(character) ? "7" : "q";
    return [
      head + tail,
      head + other + tail,
      head + other + character + tail,
      head + tail.slice(0, 1) + character + tail.slice(1),
    ];
  });
}

test.each([
  [
    "email",
    "ida.berg1980@example.org",
    ["idaberg1980+shop@example.org", "ida.berg1980@mail.example"],
    "tom.lund@example.org",
  ],
  ["phone", "+14155550134", ["5550134", "4155550134"], "+12125550199"],
  [
    "address",
    "140 elmwood st",
    ["140 elm", "elmwood st 140", "unit 2 140 elmwood st", "elmwood st"],
    "9 oak rd",
  ],
])("the anchors of one %s hide no likeness, and part strangers", (kind, key, variants, stranger) => {
  const ladder = LADDERS[kind];
  const prepared = (text) => ladder.prepare(text, () => 1);
  const isAnchored = (other) =>
    shareAnchor(packAnchors(ladder.anchors(key)), packAnchors(ladder.anchors(other)));
  const alike = [...slipsOf(key), ...variants].filter(
    (other) => ladder.levels[ladder.compare(prepared(key), prepared(other))].fit !== "different",
  );
  expect(alike.length).toBeGreaterThan(20);
  expect(alike.filter((other) => !isAnchored(other))).toEqual([]);
  expect(isAnchored(stranger)).toBe(false);
});
