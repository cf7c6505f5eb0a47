/**
 * What stewards and duplicate-free sources say about single facets. Each such facet has a profile to
 * itself, so that a ruling reaches no other.
 */
import type { Constraint } from "../../core/decision.js";
import { type FacetKey, facetKey, facetRef } from "../../core/facet.js";
import type { IdSet } from "../memory/arrays.js";
import type { Facets } from "../profiles/facets.js";
import { LEFT, RIGHT, SOURCE_MARK } from "../scoring/judge.js";
import type { Marks } from "../scoring/side.js";
import type { Partition } from "./partition.js";

const keysOf = ({ left, right }: Constraint): FacetKey[] => [...left, ...right];
const spelled = (marks: Marks | undefined): string => [...(marks ?? [])].map(String).sort().join();

export class Rulings {
  /** As of the last `apply`. */
  constraints: Constraint[] = [];
  private staged: Constraint[] = this.constraints;
  private named = new Set<FacetKey>();
  private marks = new Map<FacetKey, Marks>();
  /** Each matched facet's group, in key order. */
  private groups = new Map<FacetKey, FacetKey[]>();
  private readonly sourcePrefixes: string[];

  constructor(
    private readonly facets: Facets,
    private readonly duplicateFreeSources: string[],
  ) {
    this.sourcePrefixes = duplicateFreeSources.map((source) => facetKey({ source, externalId: "" }));
  }

  needsOwnProfile(key: FacetKey): boolean {
    for (const prefix of this.sourcePrefixes) if (key.startsWith(prefix)) return true;
    return this.named.size > 0 && this.named.has(key);
  }

  /** Returns the facets that are newly named, or no longer. */
  stage(constraints: Constraint[]): FacetKey[] {
    const before = this.named;
    this.staged = constraints;
    this.named = new Set(constraints.flatMap(keysOf));
    return [...before, ...this.named].filter((key) => before.has(key) !== this.named.has(key));
  }

  marksOf(key: FacetKey): Marks | undefined {
    const { source } = facetRef(key);
    if (!this.duplicateFreeSources.includes(source)) return this.marks.get(key);
    return new Map(this.marks.get(key)).set(SOURCE_MARK + source, LEFT | RIGHT);
  }

  groupOf(key: FacetKey): FacetKey[] | undefined {
    return this.groups.get(key);
  }

  /** Brings `partition` up to date, and adds every profile whose group or marks changed to `shaken`. */
  apply(movedFacets: number[], partition: Partition, shaken: IdSet): void {
    const { facets, named } = this;
    const moved = named.size === 0 ? [] : movedFacets.map((facet) => facets.keys[facet]);
    const changed = new Set(moved.filter((key) => named.has(key)));
    if (changed.size === 0 && this.staged === this.constraints) return;
    const [oldMarks, oldGroups] = [this.marks, this.groups];
    this.constraints = this.staged;
    this.marks = this.currentMarks();
    this.groups = this.currentGroups();

    for (const key of [...oldMarks.keys(), ...this.marks.keys()]) {
      if (spelled(oldMarks.get(key)) !== spelled(this.marks.get(key))) changed.add(key);
    }
    const isIn = (group: FacetKey[], groups: Map<FacetKey, FacetKey[]>): boolean => {
      const other = groups.get(group[0]);
      return other?.length === group.length && group.every((key, at) => key === other[at]);
    };
    const isStale = (group: FacetKey[], groups: Map<FacetKey, FacetKey[]>): boolean =>
      !isIn(group, groups) || group.some((key) => changed.has(key));
    const dropped = [...new Set(oldGroups.values())].filter((group) => isStale(group, this.groups));
    const formed = [...new Set(this.groups.values())].filter((group) => isStale(group, oldGroups));
    for (const key of [...changed, ...dropped.flat(), ...formed.flat()]) {
      const profile = facets.profileOf(key);
      if (profile === 0) continue;
      partition.isolate(profile);
      shaken.add(profile);
    }
    for (const [first, ...others] of formed) {
      for (const key of others) partition.attach(facets.profileOf(key), facets.profileOf(first));
    }
  }

  private currentMarks(): Map<FacetKey, Marks> {
    const all = new Map<FacetKey, Marks>();
    const mark = (key: FacetKey, id: string, side: number): void => {
      const marks: Marks = all.get(key) ?? new Map();
      all.set(key, marks.set(id, (marks.get(id) ?? 0) | side));
    };
    for (const { id, verdict, left, right } of this.constraints) {
      if (verdict !== "distinct") continue;
      for (const key of left) mark(key, id, LEFT);
      for (const key of right) mark(key, id, RIGHT);
    }
    return all;
  }

  private currentGroups(): Map<FacetKey, FacetKey[]> {
    const groups = new Map<FacetKey, FacetKey[]>();
    for (const constraint of this.constraints) {
      if (constraint.verdict !== "match") continue;
      const present = keysOf(constraint).filter((key) => this.facets.profileOf(key) !== 0);
      const parts = new Set([...new Set(present)].map((key) => groups.get(key) ?? [key]));
      if (parts.size < 2) continue;
      const [largest, ...others] = [...parts].sort((a, b) => b.length - a.length);
      groups.set(largest[0], largest);
      for (const key of others.flat()) {
        largest.push(key);
        groups.set(key, largest);
      }
    }
    for (const group of new Set(groups.values())) group.sort();
    return groups;
  }
}
