/**
 * Keeps track of the values that are no evidence: those held under many names, and those that a
 * steward set aside. Every holder of a value that changes sides is marked dirty.
 */

import type { IgnoredValue } from "../../core/decision.js";
import type { NameParts } from "../kinds/person-name.js";
import { IdSet } from "../memory/arrays.js";
import { mix } from "../memory/hash.js";
import { isShareable } from "../profiles/columns.js";
import type { Profiles } from "../profiles/profiles.js";
import { CROWDED, IGNORED, IS_LIST } from "../profiles/values.js";
import type { Blocks } from "./blocks.js";

const NAME_ROLES = ["given", "family", "title"];

export class Muting {
  private readonly nameColumns: number[];
  /** By column, the values whose names must be counted again. */
  private readonly recount: (IdSet | undefined)[];
  private readonly ignored: Set<string>[];

  constructor(
    private readonly profiles: Profiles,
    private readonly blocks: Blocks,
    private readonly maxNames: number,
  ) {
    const { columns, values } = profiles;
    this.nameColumns = [...columns.keys()].filter((at) => NAME_ROLES.includes(columns[at].role));
    this.recount = columns.map((column) => (isShareable(column) ? new IdSet() : undefined));
    this.ignored = columns.map(() => new Set());
    for (const at of columns.keys()) {
      values[at].onNew.push((id) => {
        if (this.ignored[at].size > 0 && this.isIgnored(at, id)) values[at].flags[id] |= IGNORED;
      });
    }
  }

  /** To be called once the blocks have taken the same change. */
  update(removed: number[], added: number[], dirty: IdSet): void {
    for (const profile of removed) this.count(profile, -1);
    for (const profile of added) this.count(profile, 1);
    for (const [column, ids] of this.recount.entries()) {
      const { flags } = this.profiles.values[column];
      for (const id of ids?.drain() ?? []) {
        if (this.isCrowded(column, id) === ((flags[id] & CROWDED) !== 0)) continue;
        flags[id] ^= CROWDED;
        for (const holder of this.blocks.holdersOf(column, id)) dirty.add(holder);
      }
    }
  }

  ignore(rulings: IgnoredValue[], onHolder: (profile: number) => void): void {
    const { profiles } = this;
    for (const [at, column] of profiles.columns.entries()) {
      const keys = rulings
        .filter(({ field }) => column.fields.includes(field))
        .flatMap(({ field, key }) => {
          const name = profiles.layout.nameFields.find((name) => name.field === field);
          return name ? (name.split(key)[column.role as keyof NameParts] ?? []) : key;
        });
      const before = this.ignored[at];
      this.ignored[at] = new Set(keys);
      if (before.size === this.ignored[at].size && keys.every((key) => before.has(key))) continue;

      const values = profiles.values[at];
      const flipped = new Set(
        [...values.ids()].filter((id) => this.isIgnored(at, id) !== ((values.flags[id] & IGNORED) !== 0)),
      );
      for (const id of flipped) values.flags[id] ^= IGNORED;
      // Most columns have no index by value, and rulings like these are rare.
      for (let profile = 1; profile < profiles.end; profile++) {
        if (profiles.isHeld(profile) && profiles.partsOf(profile, at).some((id) => flipped.has(id))) {
          onHolder(profile);
        }
      }
    }
  }

  private isIgnored(column: number, id: number): boolean {
    const values = this.profiles.values[column];
    return !(values.flags[id] & IS_LIST) && this.ignored[column].has(values.keyOf(id));
  }

  private count(profile: number, change: number): void {
    for (let at = 0; at < this.recount.length; at++) {
      const cell = this.profiles.cell(profile, at);
      if (cell === 0) continue;
      const values = this.profiles.values[at];
      if (values.flags[cell] & IS_LIST)
        for (const id of values.partsOf(cell)) this.countValue(at, id, change);
      else this.countValue(at, cell, change);
    }
  }

  private countValue(column: number, id: number, change: number): void {
    const { holders } = this.profiles.values[column];
    holders[id] += change;
    if (holders[id] >= this.maxNames) this.recount[column]?.add(id);
  }

  private isCrowded(column: number, id: number): boolean {
    const names = new Set<number>();
    for (const holder of this.blocks.holdersOf(column, id)) {
      let name = 0;
      for (const at of this.nameColumns) {
        const [first] = this.profiles.partsOf(holder, at);
        if (first !== undefined) name = mix(name, this.blocks.keys.stems[at].of(first));
      }
      if (name !== 0 && names.add(name).size > this.maxNames) return true;
    }
    return false;
  }
}
