import { describe, expect, test } from "vitest";
import { configOf, key, resolved } from "./support.js";

const CONFIG = configOf({ name: "personName", dob: "date", city: "place", postcode: "postcode" });

function rowOf(field, a, b) {
  const { resolver } = resolved(CONFIG, { a, b });
  return resolver.compare([key("a")], [key("b")]).evidence.find((row) => row.field === field);
}

describe("an evidence row over several values", () => {
  test("calls equal dates exact, though a rarer near miss weighs more", () => {
    expect(
      rowOf("dob", { dob: ["1951-01-01", "1951-07-04"] }, { dob: ["1951-04-07", "1951-01-01"] }),
    ).toMatchObject({
      level: "exact",
      left: ["1951-01-01", "1951-07-04"],
      right: ["1951-01-01", "1951-04-07"],
    });
  });

  test("starts with the pair that its level is about", () => {
    expect(
      rowOf("dob", { dob: ["1920-11-23", "1951-07-04"] }, { dob: ["1933-02-17", "1951-04-07"] }),
    ).toMatchObject({
      level: "dayMonthSwapped",
      left: ["1951-07-04", "1920-11-23"],
      right: ["1951-04-07", "1933-02-17"],
    });
  });

  test("starts with a pair for each of the fields that count once", () => {
    const a = { city: ["Bath", "Leeds"], postcode: ["10001", "60640"] };
    expect(rowOf("city, postcode", a, { city: "Leeds", postcode: "60640" })).toMatchObject({
      level: "exact, exact",
      left: ["leeds", "60640", "bath", "10001"],
      right: ["leeds", "60640"],
    });
  });
});
