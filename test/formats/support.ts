import fc from "fast-check";
import { Problem } from "../../core/errors.js";
import { readTable } from "../../src/formats/table.js";

/** Streams the content in chunks of the given sizes, which repeat. */
export async function* chunked(content, sizes = [Number.POSITIVE_INFINITY]) {
  const bytes = Buffer.from(content);
  for (let start = 0, turn = 0; start < bytes.length; turn++) {
    const end = start + sizes[turn % sizes.length];
    yield bytes.subarray(start, end);
    start = end;
  }
}

export const chunkSizes = fc.array(fc.integer({ min: 1, max: 12 }), { minLength: 1, maxLength: 6 });
export const SEEDED = { seed: 20_260_301, numRuns: 500 };

/** A Problem becomes "code: message", so that it can be compared. */
export function shown(item) {
  return item instanceof Problem ? `${item.code}: ${item.message}` : item;
}

export async function collect(batches) {
  const items = [];
  for await (const batch of batches) items.push(...batch.map(shown));
  return items;
}

export async function tableOf(content, options = {}) {
  const { columns, rows } = await readTable(chunked(content), { format: "csv", ...options });
  return { columns, rows: await collect(rows) };
}

/** What the promise was rejected with. */
export function failure(promise) {
  return promise.then(() => "no failure", shown);
}

/** An input that never ends, and records how much of it was read and whether it was closed. */
export function endless(start, repeated) {
  const source = { chunksRead: 0, closed: false, bytes: bytes() };
  async function* bytes() {
    try {
      yield Buffer.from(start);
      for (; ; source.chunksRead++) yield Buffer.from(repeated);
    } finally {
      source.closed = true;
    }
  }
  return source;
}
