/**
 * Users' values as Neo4j properties, for analysts. Onefold never reads them back, so whatever Neo4j
 * cannot hold is respelled or left out, and no value or name can fail a commit.
 */
import { isNumber, type Json, type JsonObject, textOf } from "../../../core/json.js";

type Scalar = string | number | bigint | boolean;
export type Properties = Record<string, Scalar | Scalar[] | null>;

const MAX_PROPERTIES = 200;
/** Past about 8 kB, a value would fail its commit as soon as an analyst indexed its property. */
const MAX_VALUE_LENGTH = 2000;
const USABLE_NAME = /^[^\p{Cc}\p{Cs}]{1,200}$/u;

/** Adds `values` to `own`. A name that `own` has or that starts with `_` is given `prefix`. */
export function withValues(own: Properties, prefix: string, ...values: JsonObject[]): Properties {
  const properties = { ...own };
  let room = MAX_PROPERTIES;
  for (const [name, value] of values.flatMap(Object.entries)) {
    const property = USABLE_NAME.test(name) ? propertyOf(value) : undefined;
    // The driver takes a map with some names, such as `constructor`, for another kind of value.
    const key = name in own || name.startsWith("_") ? prefix + name : name;
    if (property === undefined || Object.hasOwn(properties, key)) continue;
    properties[key] = property;
    if (--room === 0) break;
  }
  return properties;
}

function propertyOf(value: Json): Scalar | Scalar[] | undefined {
  if (value === null) return undefined;
  const text = textOf(value);
  if (text.length > MAX_VALUE_LENGTH) return undefined;
  if (!Array.isArray(value)) return scalarOf(value, text);
  if (value.length * 8 > MAX_VALUE_LENGTH) return undefined;
  const present = value.filter((item) => item !== null);
  const items = present.map((item) => scalarOf(item, textOf(item)));
  if (items.every((item) => typeof item === typeof items[0])) return items;
  if (items.every((item) => typeof item === "number" || typeof item === "bigint")) return items.map(Number);
  return present.map(textOf);
}

/** A whole number is an integer if 64 bits hold it, and otherwise keeps its digits as text. */
function scalarOf(value: Json, text: string): Scalar {
  if (typeof value === "boolean") return value;
  if (!isNumber(value)) return text;
  if (/^-?\d+$/.test(text)) return BigInt.asIntN(64, BigInt(text)) === BigInt(text) ? BigInt(text) : text;
  const number = Number(text);
  return Number.isFinite(number) ? number : text;
}
