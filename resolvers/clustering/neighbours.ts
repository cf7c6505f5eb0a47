/** Reads a partition as a graph of clusters. What it remembers is good only while the partition stands. */
import type { Parts } from "../parts.js";
import type { Side } from "../scoring/side.js";
import type { Partition } from "./partition.js";

/** Sides of more profiles than this are kept for good, or each of a hub's neighbours would build it anew. */
const LARGE_SIDE = 16;
const MAX_RECENT_SIDES = 512;

export class Neighbours {
  private readonly largeSides = new Map<number, Side>();
  private recentSides = new Map<number, Side>();

  constructor(
    private readonly parts: Parts,
    readonly partition: Partition,
  ) {}

  sideOf(root: number): Side {
    const known = this.recentSides.get(root) ?? this.largeSides.get(root);
    if (known) return known;
    const side = this.parts.sides.of(this.partition.members(root));
    if (this.recentSides.size >= MAX_RECENT_SIDES) this.recentSides = new Map();
    (side.profiles > LARGE_SIDE ? this.largeSides : this.recentSides).set(root, side);
    return side;
  }

  /** The best pair that leads to each neighbouring cluster, by that cluster's root. */
  of(root: number, skip?: { has(root: number): boolean }): Map<number, number> | undefined {
    const { graph } = this.parts;
    const { roots, rings } = this.partition;
    let best: Map<number, number> | undefined;
    let member = root;
    do {
      for (let half = graph.first(member); half !== 0; half = graph.next(half)) {
        const other = roots[graph.otherEnd(half)];
        if (other === root || skip?.has(other)) continue;
        best ??= new Map();
        const rival = best.get(other);
        if (rival === undefined || this.isBetter(half, rival)) best.set(other, half);
      }
      member = rings.next[member];
    } while (member !== root);
    return best;
  }

  /** The score of the two clusters that a pair joins. */
  score(half: number): number {
    const { graph, judge } = this.parts;
    const { partition } = this;
    const a = partition.roots[graph.ownEnd(half)];
    const b = partition.roots[graph.otherEnd(half)];
    if (partition.isAlone(a) && partition.isAlone(b)) return graph.score(half);
    return judge.score(this.sideOf(a), this.sideOf(b), graph.bond(half));
  }

  /** Orders pairs by the content of their ends, whichever way round each is. */
  readonly byEnds = (x: number, y: number): number => {
    const { graph, profiles } = this.parts;
    const p = profiles.byHash(graph.ownEnd(x), graph.otherEnd(x)) < 0 ? x : x ^ 1;
    const q = profiles.byHash(graph.ownEnd(y), graph.otherEnd(y)) < 0 ? y : y ^ 1;
    return (
      profiles.byHash(graph.ownEnd(p), graph.ownEnd(q)) ||
      profiles.byHash(graph.otherEnd(p), graph.otherEnd(q))
    );
  };

  private isBetter(x: number, y: number): boolean {
    const { graph } = this.parts;
    return (graph.bond(y) - graph.bond(x) || graph.score(y) - graph.score(x) || this.byEnds(x, y)) < 0;
  }
}
