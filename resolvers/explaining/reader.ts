/** Answers questions about the resolved state, and leaves it as it was. */
import type { Link } from "../../core/entity.js";
import { type FacetKey, facetKey } from "../../core/facet.js";
import { compareText } from "../../core/order.js";
import type { FieldValues } from "../../core/value.js";
import type { Clusters } from "../clustering/clusters.js";
import type { Linker } from "../clustering/linker.js";
import { IdSet } from "../memory/arrays.js";
import type { Parts } from "../parts.js";
import type { Candidate, Cluster, Comparison, ExplainedLink, Obstacle } from "../resolver.js";
import { BIT, probabilityOf } from "../scoring/bits.js";
import { IDENTIFIER_BOND, NO_BOND } from "../scoring/judge.js";
import { describeVeto, vetoed, weigh } from "./evidence.js";

/** Values to be matched come from no source, so no serial number is theirs. */
const NOBODY = facetKey({ source: "", externalId: "" });

const byEnds = (a: Link, b: Link): number => compareText(a.left, b.left) || compareText(a.right, b.right);
const percent = (probability: number): string => `${(100 * probability).toFixed(1)}%`;

export class Reader {
  private readonly found = new IdSet();

  constructor(
    private readonly parts: Parts,
    private readonly linker: Linker,
    private readonly clusters: Clusters,
  ) {}

  clusterOf(key: FacetKey): Cluster | undefined {
    const { facets, rulings } = this.parts;
    const profile = facets.profileOf(key);
    if (profile === 0) return undefined;
    if (this.linker.isLoose(profile)) return { members: [key], links: [] };
    const members: FacetKey[] = [];
    const links: Link[] = [];
    const anchors = new Map<number, FacetKey>();
    for (const member of this.clusters.final.members(profile)) {
      const keys = facets.keysOf(member).sort();
      const [left] = keys;
      anchors.set(member, left);
      for (const right of keys) {
        members.push(right);
        if (right !== left) links.push({ left, right, reason: "identical", bits: 0 });
      }
      const first = rulings.groupOf(left)?.[0] ?? left;
      if (first !== left) links.push({ left: first, right: left, reason: "decision", bits: 0 });
    }
    for (const { half, score } of this.clusters.mergesOf(profile)) {
      links.push(this.linkOf(half, score, (end) => anchors.get(end) as FacetKey));
    }
    return { members: members.sort(), links: links.sort(byEnds) };
  }

  explain(key: FacetKey): ExplainedLink[] {
    const { facets, graph } = this.parts;
    const links = this.clusterOf(key)?.links ?? [];
    const explained = links
      .filter(({ reason }) => reason === "identical" || reason === "decision")
      .map((link): ExplainedLink => ({ ...link, evidence: [] }));
    if (explained.length === links.length) return explained;
    this.clusters.replay(facets.profileOf(key), ({ half, score, sides }) => {
      const link = this.linkOf(half, score, (end) => facets.leastKeyOf(end));
      const [left, right] = facets.profileOf(link.left) === graph.ownEnd(half) ? sides : sides.toReversed();
      explained.push({ ...link, evidence: weigh(this.parts, left, right, graph.bond(half)).evidence });
    });
    return explained.sort(byEnds);
  }

  match(fields: FieldValues, limit: number): Candidate[] {
    const { profiles, blocks, sides, judge, facets, scorer } = this.parts;
    const { final } = this.clusters;
    const probe = profiles.acquire(NOBODY, fields);
    try {
      blocks.probe(probe, this.found);
      const bonds = new Map<number, number>();
      for (const other of this.found.drain()) {
        if (profiles.partitionOf(other) !== profiles.partitionOf(probe)) continue;
        const root = final.roots[other];
        bonds.set(root, Math.max(bonds.get(root) ?? NO_BOND, judge.bond(probe, other)));
      }
      const own = sides.of([probe]);
      const candidates: Candidate[] = [];
      for (const [root, bond] of bonds) {
        const members = final.members(root);
        const side = sides.of(members);
        const verdict = weigh(this.parts, own, side, bond);
        if (bond === NO_BOND && scorer.weights.evidence <= 0) continue;
        const veto = judge.veto(own, side, bond);
        const [anchor] = members.map((member) => facets.leastKeyOf(member)).sort();
        candidates.push({ ...(veto ? vetoed(verdict, veto) : verdict), anchor });
      }
      return candidates.sort((a, b) => b.bits - a.bits || compareText(a.anchor, b.anchor)).slice(0, limit);
    } finally {
      profiles.release(probe);
    }
  }

  compare(leftKeys: FacetKey[], rightKeys: FacetKey[]): Comparison {
    const { facets, sides } = this.parts;
    const [left, right] = [leftKeys, rightKeys].map((keys) =>
      [...new Set(keys.map((key) => facets.profileOf(key)))].filter((profile) => profile !== 0),
    );
    const verdict = weigh(this.parts, sides.of(left), sides.of(right), this.contact(left, right) ?? NO_BOND);
    const all = [...left, ...right];
    const isOne = all.every(
      (profile) => this.clusters.final.roots[profile] === this.clusters.final.roots[all[0]],
    );
    const isApart = !isOne || (this.linker.isLoose(all[0]) && new Set([...leftKeys, ...rightKeys]).size > 1);
    return { ...verdict, obstacles: isApart ? this.obstacles(left, right) : [] };
  }

  /** Merges are judged on whole clusters, so that is where the obstacles are sought. */
  private obstacles(leftProfiles: number[], rightProfiles: number[]): Obstacle[] {
    const { judge, sides } = this.parts;
    const { final } = this.clusters;
    const [left, right] = [leftProfiles, rightProfiles].map((profiles) =>
      [...new Set(profiles.map((profile) => final.roots[profile]))].flatMap((root) => final.members(root)),
    );
    const [a, b] = [sides.of(left), sides.of(right)];
    const bond = this.contact(left, right);
    const score = judge.score(a, b, bond ?? NO_BOND);
    const veto = judge.veto(a, b, bond, score);
    const obstacles: Obstacle[] = veto ? [{ kind: "veto", message: describeVeto(veto) }] : [];
    if (score <= judge.threshold) {
      const [got, needed] = [score, judge.threshold].map((each) => percent(probabilityOf(each)));
      obstacles.push({ kind: "weakScore", message: `the entities match at ${got}, and need over ${needed}` });
    }
    if (bond === undefined) {
      const message = "they share no blocking key, or only very common ones, so they were never compared";
      obstacles.push({ kind: "noBlockingKey", message });
    }
    if (obstacles.length > 0) return obstacles;
    const others = new Set(right);
    return left.some((profile) => this.parts.graph.reaches(profile, others))
      ? [{ kind: "ambiguous", message: "one fits another entity about as well, and cannot belong to both" }]
      : [{ kind: "weakScore", message: "no two of their facets are alike enough to start a merge" }];
  }

  /** The strongest bond between candidates on the two sides; undefined if blocking pairs none. */
  private contact(left: number[], right: number[]): number | undefined {
    const others = new Set(right);
    let strongest: number | undefined;
    for (const profile of left) {
      this.found.add(profile);
      this.parts.blocks.addCandidates(profile, this.found);
      for (const other of this.found.drain()) {
        if (others.has(other))
          strongest = Math.max(strongest ?? NO_BOND, this.parts.judge.bond(profile, other));
      }
      if (strongest === IDENTIFIER_BOND) break;
    }
    return strongest;
  }

  private linkOf(half: number, score: number, anchorOf: (profile: number) => FacetKey): Link {
    const { graph } = this.parts;
    const [left, right] = [anchorOf(graph.ownEnd(half)), anchorOf(graph.otherEnd(half))].sort();
    return { left, right, reason: graph.bond(half) === NO_BOND ? "score" : "identifier", bits: score / BIT };
  }
}
