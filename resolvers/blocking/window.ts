/** A block too large to compare in full. Its profiles are in content order, and each meets its neighbours. */
import type { IdSet } from "../memory/arrays.js";

export class Window {
  private sorted: number[] = [];
  added: number[] = [];
  removed: number[] = [];

  constructor(
    private readonly byContent: (a: number, b: number) => number,
    private readonly reach: number,
  ) {}

  /** Works in what was added and removed, and marks every profile whose neighbours that changed. */
  settle(dirty: IdSet): void {
    if (this.removed.length > 0) {
      for (const profile of this.removed) this.addNeighbours(profile, dirty);
      const gone = new Set(this.removed);
      this.sorted = this.sorted.filter((profile) => !gone.has(profile));
    }
    const added = this.added.sort(this.byContent);
    const places = added.map((profile) => this.placeOf(profile));
    const { sorted } = this;
    let from = sorted.length - 1;
    for (const profile of added) sorted.push(profile);
    for (let i = added.length - 1; i >= 0; i--) {
      for (; from >= places[i]; from--) sorted[from + i + 1] = sorted[from];
      sorted[places[i] + i] = added[i];
    }
    for (const [i, place] of places.entries()) this.addAround(place + i, this.reach, dirty);
    this.added = [];
    this.removed = [];
  }

  /** Adds the profiles around where this one is, or would be. */
  addNeighbours(profile: number, into: IdSet): void {
    const place = this.placeOf(profile);
    this.addAround(place, this.sorted[place] === profile ? this.reach : this.reach - 1, into);
  }

  private addAround(place: number, after: number, into: IdSet): void {
    const last = Math.min(this.sorted.length - 1, place + after);
    for (let at = Math.max(0, place - this.reach); at <= last; at++) into.add(this.sorted[at]);
  }

  private placeOf(profile: number): number {
    let low = 0;
    let high = this.sorted.length;
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (this.byContent(this.sorted[middle], profile) < 0) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}
