import { hash } from "node:crypto";

/** 80 bits of SHA-256 in hex: one token to a full-text index, and too long to collide by chance. */
export function digest(text: string): string {
  return hash("sha256", text).slice(0, 20);
}
