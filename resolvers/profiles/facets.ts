/** Which profile each facet has. Changes wait until `apply`, so that readers see only resolved state. */
import type { FacetKey } from "../../core/facet.js";
import { grown, IdSet } from "../memory/arrays.js";
import { Interner } from "../memory/interner.js";
import type { Profiles } from "./profiles.js";

/** What `apply` did. */
export interface Moves {
  /** Facets that came, went or changed. */
  facets: number[];
  /** Profiles that gained or lost a facet, and how many each had before. */
  profiles: number[];
  countsBefore: number[];
  /** Gives up the ids of what is gone, once nothing refers to them. */
  finish(): void;
}

export class Facets {
  count = 0;
  private readonly interner = new Interner();
  readonly keys: FacetKey[] = this.interner.texts;
  private current = new Int32Array(0);
  private coming = new Int32Array(0);
  private readonly changed = new IdSet();
  private readonly moved = new IdSet();
  // Each profile's facets are a doubly linked list.
  private next = new Int32Array(0);
  private previous = new Int32Array(0);
  private first = new Int32Array(0);
  private counts = new Int32Array(0);

  constructor(private readonly profiles: Profiles) {}

  /** Takes over the caller's hold on `profile`; 0 removes the facet. */
  stage(key: FacetKey, profile: number): void {
    const facet = profile === 0 ? this.interner.find(key) : this.interner.intern(key);
    if (facet === 0) return;
    if (facet >= this.current.length) {
      this.current = grown(this.current, facet + 1);
      this.coming = grown(this.coming, facet + 1);
      this.next = grown(this.next, facet + 1);
      this.previous = grown(this.previous, facet + 1);
    }
    if (!this.changed.add(facet) && this.coming[facet] !== 0) this.profiles.release(this.coming[facet]);
    this.coming[facet] = profile;
  }

  /** The profile that the facet will have after `apply`, or 0. */
  stagedProfileOf(key: FacetKey): number {
    const facet = this.interner.find(key);
    return this.changed.has(facet) ? this.coming[facet] : this.profileAt(facet);
  }

  /** 0 for a facet that is not held. */
  profileOf(key: FacetKey): number {
    return this.profileAt(this.interner.find(key));
  }

  profileAt(facet: number): number {
    return facet === 0 ? 0 : this.current[facet];
  }

  countOf(profile: number): number {
    return profile < this.counts.length ? this.counts[profile] : 0;
  }

  anyKeyOf(profile: number): FacetKey {
    return this.keys[this.first[profile]];
  }

  keysOf(profile: number): FacetKey[] {
    const keys: FacetKey[] = [];
    for (let facet = this.first[profile]; facet !== 0; facet = this.next[facet]) keys.push(this.keys[facet]);
    return keys;
  }

  /** The least key of the profile's facets, or the least that comes `after` one. */
  leastKeyOf(profile: number, after = ""): FacetKey {
    let least = "";
    for (let facet = this.first[profile]; facet !== 0; facet = this.next[facet]) {
      const key = this.keys[facet];
      if (key > after && (least === "" || key < least)) least = key;
    }
    return least;
  }

  apply(): Moves {
    this.first = grown(this.first, this.profiles.end);
    this.counts = grown(this.counts, this.profiles.end);
    const staged = this.changed.drain();
    const [facets, countsBefore, left]: number[][] = [[], [], []];
    for (const facet of staged) {
      const from = this.current[facet];
      const to = this.coming[facet];
      if (from !== 0) left.push(from);
      if (from === to) continue;
      facets.push(facet);
      if (from !== 0 && this.moved.add(from)) countsBefore.push(this.counts[from]);
      if (to !== 0 && this.moved.add(to)) countsBefore.push(this.counts[to]);
      if (from !== 0) this.unlink(facet, from);
      if (to !== 0) this.link(facet, to);
      this.current[facet] = to;
    }
    const finish = (): void => {
      for (const profile of left) this.profiles.release(profile);
      for (const facet of staged) if (this.current[facet] === 0) this.interner.release(facet);
    };
    return { facets, profiles: this.moved.drain(), countsBefore, finish };
  }

  private link(facet: number, profile: number): void {
    this.next[facet] = this.first[profile];
    this.previous[facet] = 0;
    this.previous[this.first[profile]] = facet;
    this.first[profile] = facet;
    this.counts[profile]++;
    this.count++;
  }

  private unlink(facet: number, profile: number): void {
    const [before, after] = [this.previous[facet], this.next[facet]];
    if (this.first[profile] === facet) this.first[profile] = after;
    else this.next[before] = after;
    this.previous[after] = before;
    this.counts[profile]--;
    this.count--;
  }
}
