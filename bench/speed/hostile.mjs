/** Shapes that make a careless resolver quadratic, each against itself at a tenth of the size. */
import { seconds } from "./processes.mjs";
import { report } from "./report.mjs";
import { serve } from "./service.mjs";

const SYLLABLES = "ba ce di fo gu ha ke li mo nu pa re si to vu wa".split(" ");

/** @param {number} n */
const word = (n) =>
  [...(Math.imul(n + 1, 2654435761) >>> 0).toString(16)]
    .map((digit) => SYLLABLES[Number.parseInt(digit, 16)])
    .join("");
const email = (/** @type {number} */ n) => `${word(n)}@example.org`;
/**
 * @param {number | string} id
 * @param {object} properties
 */
const person = (id, properties) => ({ type: "Person", externalId: `${id}`, properties });

/** @type {Record<string, { size: number, perRequest?: number, record: (n: number, size: number) => object }>} */
const SHAPES = {
  "one giant entity": {
    size: 100_000,
    record: (n) => person(n, { name: "Ida Berg", email: email(0), address: `${n} ${word(n)} Street` }),
  },
  "one very common value": {
    size: 100_000,
    record: (n) => person(n, { name: `${word(n)} ${word(-n)}`, phone: "212 555 0142", city: "Albany" }),
  },
  "a long chain of links": { size: 100_000, record: (n) => person(n, { emails: [email(n), email(n + 1)] }) },
  "a hub with many edges": {
    size: 100_000,
    record: (n, size) =>
      n === size - 1
        ? person("hub", { email: email(0) })
        : {
            type: "Order",
            externalId: `${n}`,
            edges: [{ rel: "placedBy", to: { hint: { email: email(0) } } }],
          },
  },
  "one record edited over and over": {
    size: 5000,
    perRequest: 1,
    record: (n) => person(1, { name: `Ida ${word(n)}`, email: email(n) }),
  },
};

/**
 * @param {(typeof SHAPES)[string]} shape
 * @param {number} size
 */
async function play({ record, perRequest = 5000 }, size) {
  const server = await serve({});
  const spent = await seconds(async () => {
    for (let from = 0; from < size; from += perRequest) {
      await server.call(
        "/v1/sources/s/records",
        Array.from({ length: Math.min(perRequest, size - from) }, (_, n) => record(from + n, size)),
      );
    }
    await server.settled();
  });
  const mb = server.peakMb();
  await server.stop();
  return { seconds: spent, mb };
}

export async function hostile() {
  for (const [name, shape] of Object.entries(SHAPES)) {
    const [small, large] = [await play(shape, shape.size / 10), await play(shape, shape.size)];
    report(name, shape.size, "s", large.seconds, small.seconds);
    report("its peak memory", shape.size, "MB", large.mb, small.mb);
  }
}
