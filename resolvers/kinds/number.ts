/** Numbers. The key is plain decimal digits, so that no precision is lost. */
import { exactNumber, isNumber, type Json, textOf } from "../../core/json.js";
import { type Kind, unusable } from "./kind.js";

const MAX_DIGITS = 400;
const DECIMAL = /^([+-]?)(\d*)(?:\.(\d*))?(?:e([+-]?\d{1,3}))?$/i;

/** Takes out digit grouping, and makes a decimal comma a point. "1,234" is read as grouped. */
function withDecimalPoint(text: string): string {
  if (/^[+-]?[1-9]\d{0,2}(,\d{2,3})*,\d{3}(\.\d*)?$/.test(text)) return text.replaceAll(",", "");
  if (/^[+-]?\d{1,3}((\.\d{3})+,\d+|(\.\d{3}){2,})$/.test(text))
    return text.replaceAll(".", "").replace(",", ".");
  return text.replace(/(?<=\d)[\s'_](?=\d{3}(?!\d))/g, "").replace(",", ".");
}

export function decimalOf(sent: Json): string | undefined {
  if (typeof sent === "object") return undefined;
  const text = textOf(sent).trim();
  if (text.length > MAX_DIGITS) return undefined;
  const parts = DECIMAL.exec(isNumber(sent) ? text : withDecimalPoint(text));
  if (!parts) return undefined;
  const [, sign, whole, fraction = "", exponent = "0"] = parts;
  if (whole + fraction === "") return undefined;
  const point = whole.length + Number(exponent);
  const digits = "0".repeat(Math.max(0, -point)) + (whole + fraction).padEnd(point, "0");
  const before = digits.slice(0, Math.max(0, point)).replace(/^0+/, "") || "0";
  const after = digits.slice(Math.max(0, point)).replace(/0+$/, "");
  const magnitude = after === "" ? before : `${before}.${after}`;
  return sign === "-" && magnitude !== "0" ? `-${magnitude}` : magnitude;
}

export const number: Kind = {
  parse(sent) {
    const key = decimalOf(sent);
    return key === undefined ? unusable("it is not a number") : { key };
  },
  canonical: exactNumber,
};
