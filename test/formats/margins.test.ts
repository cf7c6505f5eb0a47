import { expect, it } from "vitest";
import { readTable } from "../../src/formats/table.js";
import { chunked, collect } from "./support.js";

async function read(text) {
  const table = await readTable(chunked(text, [7]), { format: "csv" });
  return { rows: await collect(table.rows), notes: table.notes };
}

it("passes over a title, units and a total, and says so", async () => {
  expect(await read("Stock list\n\nitem,weight,price\n,(kg),€\na,1,2.50\nb,3,4\nTotal,4,6.50\n")).toEqual({
    rows: [
      ["a", "1", "2.50"],
      ["b", "3", "4"],
    ],
    notes: [
      'Passed over line 1 as a title: "Stock list".',
      'Passed over line 4 as a row of units: "(kg) €".',
      'Passed over line 7 as a total: "Total 4 6.50".',
    ],
  });
});

it.each([
  ["a company of that name above other rows", "name,staff\nTotal,100\nShell,90\n"],
  ["a last row with other text", "name,city\nShell,London\nTotal,Paris\n"],
  ["a last row that has an id", "id,name\n1,Shell\n2,Total\n"],
  ["a first row of units over text", "unit,currency\nkg,EUR\nm,USD\n"],
])("reads %s as data", async (_, text) => {
  expect(await read(text)).toMatchObject({ rows: { length: 2 }, notes: [] });
});

it("drops the space after each separator only where the header has it too", async () => {
  expect((await read("id, name\n1, Ida\n")).rows).toEqual([["1", "Ida"]]);
  expect((await read("id,name\n1, Ida\n")).rows).toEqual([["1", " Ida"]]);
});
