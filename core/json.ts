/**
 * JSON that survives a round trip. A number that a double would respell (20 digits, `1.10`) is held
 * as a tagged string, so it crosses threads and stores as plain JSON and leaves as it came.
 */

export type Json = null | boolean | number | string | Json[] | JsonObject;
export type JsonObject = { [key: string]: Json };

/** U+FDD0 is a noncharacter, which Unicode reserves for a program's internal use. */
const NUMBER_TAG = "\uFDD0number:";
const NUMBER = String.raw`-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?`;
const MAY_BE_RESPELLED = /[:,[]\s*(?:-0|-?\d{16}|-?\d+[.eE])/;
const STRING_OR_NUMBER = new RegExp(String.raw`"[^"\\]*(?:\\.[^"\\]*)*"|${NUMBER}`, "g");
const TAGGED_VALUE = new RegExp(`(?<=^|[:,[])"${NUMBER_TAG}(${NUMBER})"(?!:)`, "g");

/** The JSON value of a number's digits. */
export function exactNumber(digits: string): number | string {
  const number = Number(digits);
  return String(number) === digits ? number : NUMBER_TAG + digits;
}

export function parseJson(text: string): Json {
  // Parsed first as it is, so that a syntax error points into the user's own text.
  const rounded: Json = JSON.parse(text);
  if (!MAY_BE_RESPELLED.test(text)) return rounded;
  const tagged = text.replace(STRING_OR_NUMBER, (token) =>
    token.startsWith('"') ? token : JSON.stringify(exactNumber(token)),
  );
  return tagged.length === text.length ? rounded : JSON.parse(tagged);
}

export function stringifyJson(value: unknown): string {
  const text = JSON.stringify(value);
  return text.includes(NUMBER_TAG) ? text.replace(TAGGED_VALUE, "$1") : text;
}

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function isNumber(value: Json): boolean {
  return typeof value === "number" || (typeof value === "string" && value.startsWith(NUMBER_TAG));
}

/** Equal for values that differ only in the order of their keys. */
export function canonicalJson(value: Json): string {
  if (Array.isArray(value)) return `[${value.map(canonicalJson).join(",")}]`;
  if (!isObject(value)) return JSON.stringify(value);
  let members = "";
  for (const key of Object.keys(value).sort())
    members += `,${JSON.stringify(key)}:${canonicalJson(value[key])}`;
  return `{${members.slice(1)}}`;
}

/** A value as a person would type it. */
export function textOf(value: Json): string {
  if (typeof value !== "string") return stringifyJson(value);
  return value.startsWith(NUMBER_TAG) ? value.slice(NUMBER_TAG.length) : value;
}

/** Reads a key that users chose, so that `constructor` finds nothing inherited. */
export function own<T>(record: Record<string, T> | undefined, key: string): T | undefined {
  return record !== undefined && Object.hasOwn(record, key) ? record[key] : undefined;
}
