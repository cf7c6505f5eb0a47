import fc from "fast-check";
import { expect, test } from "vitest";
import { Problem } from "../../core/errors.js";
import { CsvRows } from "../../src/formats/csv-rows.js";
import { readTable } from "../../src/formats/table.js";
import { decodeText } from "../../src/formats/text.js";
import { chunked, chunkSizes, collect, SEEDED, shown } from "./support.js";

// A table buffers its start to find the header, so small inputs only meet chunk boundaries at this level.
async function cut(text, delimiter, maxRowBytes, sizes = undefined) {
  const reader = new CsvRows(delimiter, maxRowBytes);
  const rows = [];
  for await (const piece of decodeText(chunked(text, sizes))) rows.push(...reader.push(piece));
  return [...rows, ...reader.push("", true)];
}

const delimiters = fc.constantFrom(",", "\t", "|");
const awkwardText = (maxLength) =>
  fc.string({ unit: fc.constantFrom(...'"",,\t| \r\naé😀'), maxLength, size: "max" });

test("written cells come back, whatever the line endings, padding and chunks", async () => {
  const line = fc.record({
    cells: fc.array(awkwardText(5), { maxLength: 3 }).map((cells) => [...cells, "z"]),
    padding: fc.constantFrom("", " "),
    ending: fc.constantFrom("\n", "\r\n", "\r"),
  });
  const property = fc.asyncProperty(
    fc.array(line),
    delimiters,
    chunkSizes,
    async (lines, delimiter, sizes) => {
      const written = lines.map(({ cells, padding, ending }) => {
        const quoted = (cell) => `${padding}"${cell.replaceAll('"', '""')}"${padding}`;
        return cells.map((cell) => (/[",\t|\r\n]/.test(cell) ? quoted(cell) : cell)).join(delimiter) + ending;
      });
      const rows = await cut(written.join(""), delimiter, 1000, sizes);
      expect(rows.map((row) => row.cells)).toEqual(lines.map(({ cells }) => cells));
    },
  );
  await fc.assert(property, SEEDED);
});

test("broken text gives the same rows and Problems however it is chunked", async () => {
  const property = fc.asyncProperty(
    awkwardText(60),
    delimiters,
    chunkSizes,
    async (text, delimiter, sizes) => {
      const whole = await cut(text, delimiter, 12);
      expect((await cut(text, delimiter, 12, sizes)).map(shown)).toEqual(whole.map(shown));
    },
  );
  await fc.assert(property, SEEDED);
});

test("no broken text disturbs the row that follows it", async () => {
  const property = fc.asyncProperty(awkwardText(40), delimiters, async (text, delimiter) => {
    const last = (await cut(`${text}\nlast${delimiter}row`, delimiter, 1000)).at(-1);
    expect(last).not.toBeInstanceOf(Problem);
    expect(last.cells).toEqual(["last", "row"]);
  });
  await fc.assert(property, SEEDED);
});

test("a table longer than its sample keeps every row, in order", async () => {
  const expected = Array.from({ length: 12_000 }, (_, id) => [String(id), `Zoë;\r\n${id}`]);
  const text = `id;note\r\n${expected.map(([id, note]) => `${id};"${note}"\r\n`).join("")}`;
  const { rows } = await readTable(chunked(text, [4093, 1, 70_001]), { format: "csv" });
  expect(await collect(rows)).toEqual(expected);
});
