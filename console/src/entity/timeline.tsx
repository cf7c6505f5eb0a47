/** What changed when, with the stewards' decisions among it. */
import { useQuery } from "@tanstack/react-query";
import { ArrowRight } from "lucide-react";
import type { ReactElement } from "react";
import { Link } from "wouter";
import { allItems, api, dataOf, type Schemas } from "../app/api.js";
import { DecisionSummary, UndoButton } from "../decisions/summary.js";
import { Facets, Value } from "../ui/bits.js";
import { dateTime, label } from "../ui/format.js";
import { Gradual } from "../ui/lists.js";
import { Loaded } from "../ui/states.js";
import { type Entity, refsOf } from "./members.js";

type Change = Schemas["HistoryItem"];
type Moment = Change | Schemas["Decision"];

/** Decisions are listed by facet. A review's verdict, a split and an override each name all of an entity's. */
const FACETS_ASKED = 12;

async function readMoments(entity: Entity): Promise<Moment[]> {
  const moments: Moment[] = [];
  const path = { id: entity.id };
  for await (const change of allItems((after) =>
    dataOf(
      api.GET("/v1/entities/{id}/history", {
        params: { path, query: { after: Number(after ?? 0), limit: 1000 } },
      }),
    ),
  ))
    moments.push(change);
  const stride = Math.ceil(entity.facets.length / FACETS_ASKED);
  const pages = await Promise.all(
    refsOf(entity)
      .filter((_, at) => at % stride === 0)
      .map((query) => dataOf(api.GET("/v1/decisions", { params: { query } }))),
  );
  const decisions = new Map(pages.flatMap(({ items }) => items.map((decision) => [decision.id, decision])));
  return [...decisions.values(), ...moments].sort((a, b) => Date.parse(a.at) - Date.parse(b.at)).reverse();
}

function headline({ kind, joined, left, fields, edgesChanged }: Change): string {
  if (kind !== "updated") return label(kind);
  if (joined.length + left.length > 0) return "Its facets changed";
  if (fields.length > 0) return "Golden values changed";
  return edgesChanged ? "Its edges changed" : "A source’s own properties changed";
}

function ChangeSummary({ change }: { change: Change }): ReactElement {
  const { joined, left, fields, successors, entityId } = change;
  return (
    <>
      <strong>{headline(change)}</strong>
      {Object.entries({ Joined: joined, Left: left }).map(
        ([name, facets]) =>
          facets.length > 0 && (
            <p key={name} className="row">
              <span className="muted">{name}</span> <Facets facets={facets} most={5} />
            </p>
          ),
      )}
      {successors.length > 1 && (
        <p className="row">
          <span className="muted">Now in</span>
          {successors
            .filter((id) => id !== entityId)
            .slice(0, 10)
            .map((id) => (
              <Link key={id} href={`/entities/${id}`}>
                {id}
              </Link>
            ))}
        </p>
      )}
      {fields.map(({ field, from, to }) => (
        <p key={field} className="row">
          <span className="muted">{label(field)}</span> <Value value={from} />{" "}
          <ArrowRight role="img" aria-label="became" aria-hidden={false} className="muted" />{" "}
          <Value value={to} />
        </p>
      ))}
    </>
  );
}

export function Timeline({ entity }: { entity: Entity }): ReactElement {
  const query = useQuery({
    queryKey: ["timeline", entity.id, entity.version],
    queryFn: () => readMoments(entity),
  });
  return (
    <div className="card">
      <Loaded query={query}>
        {(moments) => (
          <Gradual items={moments}>
            {(shown) => (
              <ol className="timeline">
                {shown.map((moment) => (
                  <li
                    key={"verdict" in moment ? moment.id : moment.cursor}
                    className={"verdict" in moment ? "decided" : undefined}
                  >
                    <time className="muted small" dateTime={moment.at}>
                      {dateTime(moment.at)}
                    </time>
                    <div>
                      {"verdict" in moment ? (
                        <>
                          <p className="row">
                            <strong>{moment.by} decided</strong> <UndoButton decision={moment} />
                          </p>
                          <DecisionSummary decision={moment} />
                        </>
                      ) : (
                        <ChangeSummary change={moment} />
                      )}
                    </div>
                  </li>
                ))}
              </ol>
            )}
          </Gradual>
        )}
      </Loaded>
    </div>
  );
}
