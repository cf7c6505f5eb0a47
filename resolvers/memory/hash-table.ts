/** An open-addressing table from hashes to non-zero integers, free of a `Map`'s size limit and garbage. */
import { prefetch } from "./arrays.js";

const MAX_LOAD = 0.7;

export class HashTable {
  /** A slot is its hash, its value (0 when it is empty), and whatever more the owner keeps there. */
  slots: Int32Array;
  private mask = 63;
  private used = 0;

  constructor(private readonly width = 2) {
    this.slots = new Int32Array(64 * width);
  }

  /** The offset of the first slot that holds `hash` or is empty; with `after`, the next such slot. */
  seek(hash: number, after = -1): number {
    const { slots, width } = this;
    let at = after < 0 ? (hash & this.mask) * width : after + width;
    for (; ; at += width) {
      if (at === slots.length) at = 0;
      if (slots[at + 1] === 0 || slots[at] === hash) return at;
    }
  }

  prefetch(hashes: number[]): void {
    prefetch(this.slots, this.width, hashes, this.mask);
  }

  /** Fills the empty slot that `seek` found. Offsets are void afterwards. */
  fill(at: number, hash: number, value: number): void {
    this.slots[at] = hash;
    this.slots[at + 1] = value;
    if (++this.used > this.mask * MAX_LOAD) this.reserve(this.used);
  }

  remove(hash: number, value: number): void {
    const { slots, width, mask } = this;
    let at = this.seek(hash);
    while (slots[at + 1] !== value) at = this.seek(hash, at);
    // Later slots move up, so that no search stops early at the hole.
    let hole = at / width;
    for (let slot = (hole + 1) & mask; slots[slot * width + 1] !== 0; slot = (slot + 1) & mask) {
      if (((slot - slots[slot * width]) & mask) < ((slot - hole) & mask)) continue;
      slots.copyWithin(hole * width, slot * width, (slot + 1) * width);
      hole = slot;
    }
    slots.fill(0, hole * width, (hole + 1) * width);
    this.used--;
  }

  /** Makes room for `count` slots in all. */
  reserve(count: number): void {
    if (count <= this.mask * MAX_LOAD) return;
    while (count > this.mask * MAX_LOAD) this.mask = this.mask * 2 + 1;
    const { slots: old, width, mask } = this;
    const slots = new Int32Array((mask + 1) * width);
    for (let from = 0; from < old.length; from += width) {
      if (old[from + 1] === 0) continue;
      let slot = old[from] & mask;
      while (slots[slot * width + 1] !== 0) slot = (slot + 1) & mask;
      for (let i = 0; i < width; i++) slots[slot * width + i] = old[from + i];
    }
    this.slots = slots;
  }
}
