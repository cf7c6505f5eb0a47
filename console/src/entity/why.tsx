import { useQuery } from "@tanstack/react-query";
import type { ReactElement, ReactNode } from "react";
import { api, byId, dataOf, type Schemas } from "../app/api.js";
import { Badge, Facets, type Tone } from "../ui/bits.js";
import { count, facetName, own } from "../ui/format.js";
import { Gradual } from "../ui/lists.js";
import { Card } from "../ui/page.js";
import { Empty, Loaded } from "../ui/states.js";
import { Waterfall } from "../ui/waterfall.js";
import type { Entity } from "./members.js";

type Merge = Schemas["Explanation"]["links"][number];

/** In the order shown: the links most likely to be wrong come first. */
const WEIGHED: Record<string, [string, Tone]> = {
  score: ["Similar enough", "accent"],
  identifier: ["A shared identifier", "good"],
};

/** These have no evidence to weigh, so one card tells of them all. */
const UNWEIGHED = {
  decision: ["A steward matched them", "The timeline says who, when and why."],
  identical: ["Identical values", "These facets say just what another does."],
};

function Weighed({ merges }: { merges: Merge[] }): ReactNode {
  const order = Object.keys(WEIGHED);
  const sorted = merges.toSorted(
    (a, b) => order.indexOf(a.reason) - order.indexOf(b.reason) || a.bits - b.bits,
  );
  return (
    merges.length > 0 && (
      <Gradual items={sorted} step={12}>
        {(shown) => (
          <ul className="cards wide">
            {shown.map(({ left, right, reason, evidence }) => {
              const [name, tone] = own(WEIGHED, reason) ?? [reason, "plain"];
              return (
                <li key={`${facetName(left)} ${facetName(right)}`} className="card stack">
                  <div className="row">
                    <span className="grow">
                      <Facets facets={[left, right]} />
                    </span>
                    <Badge tone={tone}>{name}</Badge>
                  </div>
                  {evidence.length > 0 && <Waterfall evidence={evidence} withValues />}
                </li>
              );
            })}
          </ul>
        )}
      </Gradual>
    )
  );
}

function Unweighed({ merges }: { merges: Merge[] }): ReactNode {
  return Object.entries(UNWEIGHED).map(([reason, [title, note]]) => {
    const ends = merges.flatMap((merge) => (merge.reason === reason ? [merge.left, merge.right] : []));
    return (
      ends.length > 0 && (
        <Card key={reason} title={`${title}: ${count(ends.length / 2, "merge")}`} note={note}>
          <Facets facets={[...new Map(ends.map((facet) => [facetName(facet), facet])).values()]} most={12} />
        </Card>
      )
    );
  });
}

export function WhyOne({ entity }: { entity: Entity }): ReactElement {
  const query = useQuery({
    queryKey: ["explain", entity.id],
    queryFn: () => dataOf(api.GET("/v1/entities/{id}/explain", byId(entity.id))),
  });
  return (
    <Loaded query={query}>
      {({ links }) =>
        links.length === 0 ? (
          <div className="card">
            <Empty title="It has only one facet">
              <p>Nothing has been merged into it.</p>
            </Empty>
          </div>
        ) : (
          <>
            <p className="muted">
              {count(links.length, "merge")} made this entity. Of those that were scored, the weakest come
              first; each point doubles the odds.
            </p>
            <Unweighed merges={links} />
            <Weighed merges={links.filter(({ reason }) => !own(UNWEIGHED, reason))} />
          </>
        )
      }
    </Loaded>
  );
}
