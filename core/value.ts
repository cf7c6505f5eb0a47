import type { Json } from "./json.js";

/** One value of an entity field, as a facet holds it. */
export interface FieldValue {
  sent: Json;
  /** The normal form: free of locale, and equal for equal values. Null leaves it out of matching. */
  key: string | null;
  /** Why there is no key, or why the key is in doubt (a date whose order is not known). */
  problem?: string;
}

/** A facet's values by entity field. A field with no value is absent. */
export type FieldValues = Record<string, FieldValue[]>;

/** How a source spells its values. */
export interface Locale {
  region?: string;
  dateOrder?: "DMY" | "MDY" | "YMD";
}
