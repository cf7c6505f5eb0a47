import { useQuery } from "@tanstack/react-query";
import { lazy, type ReactElement, Suspense, useState } from "react";
import { api, dataOf, lookUp, type Schemas, useMayDecide } from "../app/api.js";
import { post } from "../app/outbox.js";
import { Badge, EntityLink, Facets, Value, When } from "../ui/bits.js";
import { Confirm, Filter, useParam } from "../ui/controls.js";
import { label, textOf, titleOf, words } from "../ui/format.js";
import { Paged } from "../ui/lists.js";
import { Card, Table } from "../ui/page.js";
import { Loaded, Loading } from "../ui/states.js";
import type { Entity } from "./members.js";
import { summaryOf } from "./search.js";

const Graph = lazy(() => import("./graph.js"));

type Edge = Schemas["Edge"];

const STATUSES = ["resolved", "pending", "ambiguous"] as const;

function pairs(values: Record<string, unknown>): string {
  return Object.entries(values)
    .map(([name, value]) => `${words(name)} ${textOf(value)}`)
    .join(", ");
}

function Bind({ edge, onClose }: { edge: Edge; onClose(): void }): ReactElement {
  const candidates = useQuery({
    queryKey: ["candidates", edge.candidates],
    queryFn: () => lookUp(edge.candidates.map((id) => ({ id }))),
  });
  const [chosen, setChosen] = useState<Entity>();
  return (
    <Confirm
      title={`Which does “${words(edge.rel)}” mean?`}
      action="Bind"
      withNote
      onClose={onClose}
      onConfirm={(note) => {
        if (!chosen) return;
        const { id, version } = chosen;
        post(`Bind “${words(edge.rel)}” to ${titleOf(chosen)}`, {
          decide: {
            decisions: [
              {
                verdict: "bind",
                facet: edge.facet,
                edge: edge.id,
                to: { id },
                note,
                expect: [{ id, version }],
              },
            ],
          },
        });
      }}
    >
      <p className="muted">
        The record gives only <Value value={pairs(edge.hint ?? {})} />, which fits each of these.
      </p>
      <Loaded query={candidates}>
        {(entities) =>
          entities.map(
            (entity) =>
              entity && (
                <label key={entity.id} className="choice">
                  <input type="radio" name="target" required onChange={() => setChosen(entity)} />
                  <span>
                    <bdi className="strong">{titleOf(entity)}</bdi>
                    <bdi className="muted small block">{summaryOf(entity)}</bdi>
                  </span>
                </label>
              ),
          )
        }
      </Loaded>
    </Confirm>
  );
}

function EdgeList({ id, direction }: { id: string; direction: "out" | "in" }): ReactElement {
  const mayDecide = useMayDecide();
  const [wanted, setWanted] = useParam("status");
  const [binding, setBinding] = useState<Edge>();
  const isOut = direction === "out";
  const query = {
    direction,
    expand: "true",
    limit: 25,
    status: STATUSES.find((status) => isOut && status === wanted),
  };
  const options = STATUSES.map((status): [string, string] => [status, label(status)]);
  return (
    <Card
      title={isOut ? "Edges from here" : "Edges to here"}
      actions={
        isOut && (
          <Filter
            name="Filter by status"
            value={wanted}
            onChange={setWanted}
            options={[["", "Any status"], ...options]}
          />
        )
      }
    >
      <Paged
        name={["edges", id, query]}
        read={(after) =>
          dataOf(api.GET("/v1/entities/{id}/edges", { params: { path: { id }, query: { ...query, after } } }))
        }
        empty={<p className="muted">None.</p>}
      >
        {(edges) => (
          <Table columns={["Relation", isOut ? "To" : "From", "Declared by"]}>
            {edges.map((edge) => (
              <tr key={edge.id}>
                <td>
                  {label(edge.rel)}
                  {Object.keys(edge.properties).length > 0 && (
                    <span className="muted small block">
                      <Value value={pairs(edge.properties)} />
                    </span>
                  )}
                </td>
                <td>
                  {edge.entity ? (
                    <EntityLink entity={edge.entity} />
                  ) : (
                    <>
                      <Badge tone="warn">{label(edge.status)}</Badge>{" "}
                      {mayDecide && edge.status === "ambiguous" && (
                        <button type="button" className="link" onClick={() => setBinding(edge)}>
                          Choose the target
                        </button>
                      )}
                      <span className="muted small block">
                        <Value value={edge.problem ?? pairs(edge.hint ?? edge.target)} /> ·{" "}
                        <When at={edge.since} />
                      </span>
                    </>
                  )}
                </td>
                <td>
                  <Facets facets={[edge.facet]} />
                </td>
              </tr>
            ))}
          </Table>
        )}
      </Paged>
      {binding && <Bind edge={binding} onClose={() => setBinding(undefined)} />}
    </Card>
  );
}

export function Edges({ entity }: { entity: Entity }): ReactElement {
  return (
    <>
      <Suspense fallback={<Loading />}>
        <Graph entity={entity} />
      </Suspense>
      <div className="cards wide top">
        <EdgeList id={entity.id} direction="out" />
        <EdgeList id={entity.id} direction="in" />
      </div>
    </>
  );
}
