import { useQuery } from "@tanstack/react-query";
import type { ReactElement } from "react";
import { api, byId, dataOf } from "../app/api.js";
import { Badge, Facets, type Tone } from "../ui/bits.js";
import { count, facetName, own } from "../ui/format.js";
import { Gradual } from "../ui/lists.js";
import { Empty, Loaded } from "../ui/states.js";
import { Waterfall } from "../ui/waterfall.js";
import type { Entity } from "./members.js";

/** In the order shown: the links most likely to be wrong come first. */
const REASONS: Record<string, [string, Tone]> = {
  score: ["Similar enough", "accent"],
  identifier: ["A shared identifier", "good"],
  decision: ["A steward matched them", "good"],
  identical: ["Identical values", "plain"],
};

export function WhyOne({ entity }: { entity: Entity }): ReactElement {
  const query = useQuery({
    queryKey: ["explain", entity.id],
    queryFn: () => dataOf(api.GET("/v1/entities/{id}/explain", byId(entity.id))),
  });
  const order = Object.keys(REASONS);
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
              {count(links.length, "merge")} made this entity. The weakest come first; each point doubles the
              odds.
            </p>
            <Gradual
              items={links.toSorted(
                (a, b) => order.indexOf(a.reason) - order.indexOf(b.reason) || a.bits - b.bits,
              )}
              step={12}
            >
              {(shown) => (
                <ul className="cards wide">
                  {shown.map(({ left, right, reason, evidence }) => {
                    const [name, tone] = own(REASONS, reason) ?? [reason, "plain"];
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
          </>
        )
      }
    </Loaded>
  );
}
