/** What several of the sources' screens show. */
import type { ReactElement, ReactNode } from "react";
import { Badge, type Tone, Value } from "../ui/bits.js";
import { number } from "../ui/format.js";
import { Gradual } from "../ui/lists.js";
import { Table } from "../ui/page.js";

const OUTCOMES = {
  accepted: "good",
  unchanged: "plain",
  stale: "plain",
  removed: "plain",
  held: "warn",
  quarantined: "warn",
  rejected: "bad",
} satisfies Record<string, Tone>;

export function sourcePath(source: string): string {
  return `/sources/${encodeURIComponent(source)}`;
}

export function Counts({ counts }: { counts: Partial<Record<keyof typeof OUTCOMES, number>> }): ReactElement {
  const outcomes = (Object.keys(OUTCOMES) as (keyof typeof OUTCOMES)[]).filter((outcome) => counts[outcome]);
  return (
    <span className="chips">
      {outcomes.length === 0 && <Badge>no records</Badge>}
      {outcomes.map((outcome) => (
        <Badge key={outcome} tone={OUTCOMES[outcome]}>
          {number(counts[outcome] ?? 0)} {outcome}
        </Badge>
      ))}
    </span>
  );
}

export function Rejections({
  rejected,
}: {
  rejected: { index: number; externalId?: string; message: string }[];
}): ReactNode {
  return (
    rejected.length > 0 && (
      <Gradual items={rejected} step={10}>
        {(shown) => (
          <Table columns={["#Record", "Id", "Why it was rejected"]}>
            {shown.map(({ index, externalId, message }) => (
              <tr key={index}>
                <td className="number narrow">{number(index + 1)}</td>
                <td>
                  <Value value={externalId} />
                </td>
                <td>
                  <Value value={message} />
                </td>
              </tr>
            ))}
          </Table>
        )}
      </Gradual>
    )
  );
}
