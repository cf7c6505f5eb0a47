/** A value's anchors as one integer, so that two values can be told apart without reading them. */
import { hashText } from "../memory/hash.js";

const PIECE_BITS = 10;
const PIECE = 2 ** PIECE_BITS - 1;
const ANY = -1;

/** Never 0. */
export function packAnchors(pieces: string[]): number {
  if (pieces.includes("")) return ANY;
  let packed = 0;
  for (let at = 0; at < 3; at++)
    packed = (packed << PIECE_BITS) | (hashText(pieces[at] ?? pieces[0]) & PIECE);
  return packed || ANY;
}

export function shareAnchor(x: number, y: number): boolean {
  const differing = x ^ y;
  return (
    x === ANY ||
    y === ANY ||
    (differing & PIECE) === 0 ||
    (differing & (PIECE << PIECE_BITS)) === 0 ||
    differing >>> (2 * PIECE_BITS) === 0
  );
}
