/** Keeps the graph equal to what scoring every candidate pair afresh would give. */
import { grown, IdSet } from "../memory/arrays.js";
import type { Parts } from "../parts.js";
import { BIT } from "../scoring/bits.js";
import { NO_BOND } from "../scoring/judge.js";
import { emptySide } from "../scoring/side.js";

/** A pair this far below the review threshold can still lead to a merge, once its clusters have grown. */
const KEPT_BELOW_REVIEW = 4 * BIT;

export class Linker {
  private loose = new Uint8Array(0);
  /** The order in which profiles entered their blocks. */
  private arrivals = new Float64Array(0);
  private arrived = 0;
  private readonly candidates = new IdSet();
  private readonly left = emptySide();
  private readonly right = emptySide();

  constructor(private readonly parts: Parts) {}

  /**
   * Whether a profile's facets, though identical, say too little to be one entity. Each is then a
   * cluster by itself, since nothing can fit it better than its twin does.
   */
  isLoose(profile: number): boolean {
    return this.loose[profile] === 1;
  }

  /** The score of two facets that have this profile. */
  selfScore(profile: number): number {
    const { judge, sides } = this.parts;
    return judge.score(sides.load(profile, this.left), this.left, judge.bond(profile, profile));
  }

  admit(added: number[]): void {
    const { end } = this.parts.profiles;
    this.parts.graph.reserve(end);
    this.loose = grown(this.loose, end);
    this.arrivals = grown(this.arrivals, end);
    for (const profile of added) {
      this.arrivals[profile] = this.arrived++;
      this.loose[profile] = 0;
    }
  }

  /**
   * Scores the pairs of `dirty` profiles again, and adds to `shaken` both ends of each pair that it
   * drops or makes. Returns the profiles that have just become loose.
   */
  relink(dirty: IdSet, shaken: IdSet, isEverything: boolean): number[] {
    const { facets, graph, judge } = this.parts;
    const loosened: number[] = [];
    for (const profile of dirty.ids) {
      shaken.add(profile);
      graph.disconnect(profile, shaken);
      const isLoose = facets.countOf(profile) > 1 && this.selfScore(profile) <= judge.threshold;
      if (isLoose && !this.isLoose(profile)) loosened.push(profile);
      this.loose[profile] = Number(isLoose);
    }
    for (const profile of dirty.ids) {
      if (facets.countOf(profile) > 0 && !this.isLoose(profile))
        this.link(profile, dirty, shaken, isEverything);
    }
    return loosened;
  }

  private link(profile: number, dirty: IdSet, shaken: IdSet, isEverything: boolean): void {
    const { blocks, graph, judge, sides, reviewThreshold } = this.parts;
    blocks.addCandidates(profile, this.candidates, isEverything);
    sides.load(profile, this.left);
    for (const other of this.candidates.drain()) {
      // Of two dirty profiles, the later one scores their pair.
      if (dirty.has(other) && this.arrivals[other] >= this.arrivals[profile]) continue;
      if (this.isLoose(other)) continue;
      const bond = judge.bond(profile, other);
      const score = judge.score(this.left, sides.load(other, this.right), bond);
      if (bond === NO_BOND && score <= reviewThreshold - KEPT_BELOW_REVIEW) continue;
      graph.connect(profile, other, score, bond);
      shaken.add(other);
    }
  }
}
