/** Reads a mapping's paths from a record. */
import { LRUCache } from "lru-cache";
import { isObject, type Json, type JsonObject } from "../../core/json.js";
import { foldName } from "../formats/table.js";

/** The values at a path, empty ones left out. */
export type PathReader = (path: string) => Json[];

const folded = new LRUCache<string, string>({ max: 10_000, memoMethod: foldName });

function isEmpty(value: Json): boolean {
  if (typeof value === "string") return value.trim() === "";
  return value === null || (typeof value === "object" && Object.keys(value).length === 0);
}

/** Finds a key as written, or else whatever its case, spaces, `_` and `-`. */
function memberReader(object: JsonObject): (name: string) => Json | undefined {
  let byFold: Map<string, Json> | undefined;
  return (name) => {
    if (Object.hasOwn(object, name)) return object[name];
    // Sorted, so that the order of keys never decides between two that fold alike.
    byFold ??= new Map(
      Object.keys(object)
        .sort()
        .map((key) => [folded.memo(key), object[key]]),
    );
    return byFold.get(folded.memo(name));
  };
}

function readObject(member: (name: string) => Json | undefined, path: string): Json[] {
  const literal = member(path);
  if (literal !== undefined) return isEmpty(literal) ? [] : [literal];
  for (let dot = path.lastIndexOf("."); dot > 0; dot = path.lastIndexOf(".", dot - 1)) {
    const inner = member(path.slice(0, dot));
    if (inner !== undefined) return read(inner, path.slice(dot + 1));
  }
  return [];
}

/** A list takes a position (`emails.0`), or else gives the path's values in all of its items. */
function read(value: Json, path: string): Json[] {
  if (isObject(value)) return readObject(memberReader(value), path);
  if (!Array.isArray(value)) return [];
  if (!/^\d+(\.|$)/.test(path)) return value.flatMap((item) => read(item, path));
  return readObject((name) => (/^\d+$/.test(name) ? value[Number(name)] : undefined), path);
}

export function pathReader(externalId: string, properties: JsonObject): PathReader {
  const member = memberReader(properties);
  return (path) => (path === "$externalId" ? [externalId] : readObject(member, path));
}

/** The items of lists, at any depth, as values of their own. */
export function flatten(values: Json[]): Json[] {
  return values.flatMap((value) => (Array.isArray(value) ? flatten(value) : isEmpty(value) ? [] : [value]));
}
