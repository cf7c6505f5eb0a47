/** Gives each distinct text a small id. Ids follow arrival, so they must never order anything. */
import { IdPool } from "./arrays.js";
import { hashText } from "./hash.js";
import { HashTable } from "./hash-table.js";

export class Interner {
  /** By id; empty for an id that is not in use. */
  readonly texts: string[] = [""];
  private readonly ids = new IdPool();
  private readonly table = new HashTable();

  /** 0 if the text has no id. */
  find(text: string): number {
    return this.table.slots[this.slotOf(text, hashText(text)) + 1];
  }

  intern(text: string, hash: number = hashText(text)): number {
    const at = this.slotOf(text, hash);
    const known = this.table.slots[at + 1];
    if (known !== 0) return known;
    const id = this.ids.take();
    this.texts[id] = text;
    this.table.fill(at, hash, id);
    return id;
  }

  release(id: number): void {
    this.table.remove(hashText(this.texts[id]), id);
    this.texts[id] = "";
    this.ids.release(id);
  }

  private slotOf(text: string, hash: number): number {
    const { table } = this;
    let at = table.seek(hash);
    while (table.slots[at + 1] !== 0 && this.texts[table.slots[at + 1]] !== text) at = table.seek(hash, at);
    return at;
  }
}
