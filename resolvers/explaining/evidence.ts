/** A score as rows that a person can read. The rows sum to the score exactly. */
import type { Parts } from "../parts.js";
import type { Comparison, Evidence } from "../resolver.js";
import { BIT, NONE, probabilityOf } from "../scoring/bits.js";
import { NO_LEVEL } from "../scoring/comparer.js";
import type { Veto } from "../scoring/judge.js";
import type { Side } from "../scoring/side.js";

export type Verdict = Omit<Comparison, "obstacles">;

function row(
  field: string,
  level: string,
  score: number,
  left: string[] = [],
  right: string[] = [],
): Evidence {
  return { field, level, bits: score / BIT, left, right };
}

export function weigh({ judge, scorer, sides, profiles }: Parts, a: Side, b: Side, bond: number): Verdict {
  const total = judge.score(a, b, bond);
  const plain = scorer.score(a, b);
  const { weights } = scorer;
  const keysOf = (side: Side, column: number): string[] => [
    ...new Set(
      sides
        .valuesOf(side, column)
        .map((id) => profiles.values[column].keyOf(id))
        .sort(),
    ),
  ];
  const prior = weights.prior + scorer.sizeScore(a, b);
  const evidence = [row("prior", "before any evidence", prior)];
  for (const [at, unit] of weights.units.slice(0, -1).entries()) {
    const columns = unit.columns.filter(
      (column) => a.starts[column + 1] > a.starts[column] && b.starts[column + 1] > b.starts[column],
    );
    if (columns.length === 0) continue;
    const levels = columns.map((column) => {
      const level = scorer.bestLevels[column];
      return level === NO_LEVEL ? "noEvidence" : scorer.comparers[column].levels[level].name;
    });
    const [left, right] = [a, b].map((side) => columns.flatMap((column) => keysOf(side, column)));
    const field = columns.map((column) => profiles.columns[column].name).join(", ");
    const score = weights.unitScores[at];
    evidence.push(row(field, levels.join(", "), score === NONE ? 0 : score, left, right));
  }
  const related = plain - prior - weights.evidence;
  if (related !== 0) {
    const likeliest = weights.relationScores.indexOf(Math.max(...weights.relationScores));
    evidence.push(row("related", `may only share a ${weights.relations[likeliest].name}`, related));
  }
  if (total !== plain) {
    const shared = judge.identifiers.filter((column) =>
      keysOf(a, column).some((key) => keysOf(b, column).includes(key)),
    );
    const keys = shared.flatMap((column) =>
      keysOf(a, column).filter((key) => keysOf(b, column).includes(key)),
    );
    const field = shared.map((column) => profiles.columns[column].name).join(", ");
    evidence.push(row(field || "identifier", "sharedIdentifier", total - plain, keys, keys));
  }
  return { bits: total / BIT, probability: probabilityOf(total), evidence };
}

/** A vetoed pair shows as this unlikely, whatever its score. */
const VETOED_BITS = -10;

/** The verdict with one more row, which takes it well below any threshold. */
export function vetoed(verdict: Verdict, veto: Veto): Verdict {
  const bits = Math.min(verdict.bits, VETOED_BITS);
  const evidence = [...verdict.evidence, row("veto", describeVeto(veto), (bits - verdict.bits) * BIT)];
  return { bits, probability: probabilityOf(bits * BIT), evidence };
}

export function describeVeto({ cause, name }: Veto): string {
  const descriptions: Record<Veto["cause"], string> = {
    distinct: `decision ${name} says that they are distinct`,
    duplicateFree: `each has a facet from ${name}, which is duplicate-free`,
    exclusive: `they have different values of ${name}, which is exclusive`,
    contradiction: `they plainly differ in ${name}`,
  };
  return descriptions[cause];
}
