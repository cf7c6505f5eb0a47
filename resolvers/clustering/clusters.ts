/**
 * Clusters, built in stages of falling threshold on top of the stewards' groups. An update redoes,
 * at each stage, the old and new components of what changed, and gives what a fresh start would.
 */
import { grown, IdSet, Rings } from "../memory/arrays.js";
import type { Parts } from "../parts.js";
import { BIT } from "../scoring/bits.js";
import { Component, type Merge } from "./component.js";
import { Neighbours } from "./neighbours.js";
import { Partition } from "./partition.js";

/** Bits above the match threshold. Sure merges come first, so that doubtful ones see whole clusters. */
const STAGE_BITS = [5, 0];

interface Stage {
  threshold: number;
  before: Partition;
  after: Partition;
  components: Rings;
}

export class Clusters {
  /** Profiles that stewards matched; every other one is alone. */
  readonly groups = new Partition();
  readonly final: Partition;
  private readonly stages: Stage[] = [];
  /** By the root that a merge absorbed: the pair that it was made on, and its score. */
  private mergeHalves = new Int32Array(0);
  private mergeScores = new Int32Array(0);
  private readonly seen = new IdSet();

  constructor(private readonly parts: Parts) {
    let before = this.groups;
    for (const bits of STAGE_BITS) {
      const after = new Partition();
      this.stages.push({
        threshold: parts.judge.threshold + bits * BIT,
        before,
        after,
        components: new Rings(),
      });
      before = after;
    }
    this.final = before;
  }

  admit(added: number[]): void {
    this.mergeHalves = grown(this.mergeHalves, this.parts.profiles.end);
    this.mergeScores = grown(this.mergeScores, this.parts.profiles.end);
    for (const profile of added) this.groups.isolate(profile);
    for (const { components } of this.stages) for (const profile of added) components.isolate(profile);
  }

  /** Widens `region` from the profiles that changed to all those whose clusters were redone. */
  update(region: IdSet): void {
    for (const stage of this.stages) {
      const { before, components } = stage;
      // A ring is walked once, up to where another of its changed profiles takes over.
      for (let at = region.ids.length - 1; at >= 0; at--) {
        for (let peer = components.next[region.ids[at]]; region.add(peer); ) peer = components.next[peer];
      }
      const neighbours = new Neighbours(this.parts, before);
      for (let at = 0, count = region.ids.length; at < count; at++) {
        const profile = region.ids[at];
        if (this.parts.facets.countOf(profile) === 0) components.isolate(profile);
        else if (!this.seen.has(before.roots[profile]))
          this.redo(stage, neighbours, before.roots[profile], region);
      }
      this.seen.drain();
    }
  }

  /** The merges between the stewards' groups in the cluster of `profile`. */
  mergesOf(profile: number): { half: number; score: number }[] {
    const root = this.final.roots[profile];
    return this.final
      .members(root)
      .filter((member) => member !== root && this.groups.roots[member] === member)
      .map((member) => ({ half: this.mergeHalves[member], score: this.mergeScores[member] }));
  }

  /** The same merges made over again, with the sides that each was judged on. */
  replay(profile: number, onMerge: (merge: Merge) => void): void {
    const { roots } = this.final;
    const members = this.final.members(profile);
    for (const { before, threshold } of this.stages) {
      const neighbours = new Neighbours(this.parts, before);
      const seen = new Set<number>();
      for (const member of members) {
        if (seen.has(before.roots[member])) continue;
        new Component(this.parts, neighbours, threshold, before.roots[member], seen).merge((merge) => {
          if (roots[merge.absorbed] === roots[profile]) onMerge(merge);
        });
      }
    }
  }

  private redo(stage: Stage, neighbours: Neighbours, start: number, region: IdSet): void {
    const { before, after, components, threshold } = stage;
    const component = new Component(this.parts, neighbours, threshold, start, this.seen);
    component.merge(this.record);
    components.isolate(start);
    component.forEachUnit((root) => after.isolate(root));
    component.forEachUnit((root, newRoot) => {
      let member = root;
      do {
        region.add(member);
        if (member !== root) after.isolate(member);
        if (member !== newRoot) after.attach(member, newRoot);
        if (member !== start) {
          components.isolate(member);
          components.join(member, start);
        }
        member = before.rings.next[member];
      } while (member !== root);
    });
  }

  private readonly record = ({ absorbed, half, score }: Merge): void => {
    this.mergeHalves[absorbed] = half;
    this.mergeScores[absorbed] = score;
  };
}
