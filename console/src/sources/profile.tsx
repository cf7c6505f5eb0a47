/** What a source's raw records hold, before any mapping. */
import { useQuery } from "@tanstack/react-query";
import type { ReactElement, ReactNode } from "react";
import { api, dataOf } from "../app/api.js";
import { Badge, Value } from "../ui/bits.js";
import { count, number, percent, words } from "../ui/format.js";
import { Gradual } from "../ui/lists.js";
import { Card, Table } from "../ui/page.js";
import { Empty, Loaded } from "../ui/states.js";

export function Profile({ source }: { source: string }): ReactNode {
  const query = useQuery({
    queryKey: ["profile", source],
    queryFn: () => dataOf(api.GET("/v1/sources/{source}/profile", { params: { path: { source } } })),
    refetchOnWindowFocus: false,
  });
  return (
    <Loaded query={query}>
      {({ types, complete }): ReactElement | ReactElement[] =>
        types.length === 0 ? (
          <Empty title="No records to profile" />
        ) : (
          types.map(({ type, sampled, fields, edges, children }) => (
            <Card
              key={type}
              title={type}
              note={`From ${complete ? "all" : "a sample of"} ${count(sampled, "record")}.${children.length > 0 ? ` Lists that could be records of their own: ${children.join(", ")}.` : ""}`}
            >
              <Gradual items={fields} step={50}>
                {(shown) => (
                  <Table columns={["Field", "Filled", "#Distinct", "Looks like", "Examples", "Shared with"]}>
                    {shown.map(
                      ({ path, fillRate, distinct, kind, types, identifier, key, examples, sharedWith }) => (
                        <tr key={path}>
                          <td>
                            <code>{path}</code>
                          </td>
                          <td className="narrow">
                            <progress className="short" value={fillRate} aria-label={`${path}, filled`} />{" "}
                            {percent(fillRate)}
                          </td>
                          <td className="number">{number(distinct)}</td>
                          <td>
                            {kind ? words(kind) : <span className="muted">{types.join(", ")}</span>}{" "}
                            {(key || identifier) && <Badge tone="accent">{key ? "key" : "identifier"}</Badge>}
                          </td>
                          <td className="muted roomy">
                            <Value value={examples.slice(0, 3).join(" · ")} />
                          </td>
                          <td className="small">
                            {[
                              ...edges
                                .filter((edge) => edge.path === path)
                                .map((edge) => `ids of ${edge.source} ${edge.type} (${percent(edge.share)})`),
                              ...sharedWith.map(
                                (other) => `${other.source} ${words(other.field)} (${percent(other.share)})`,
                              ),
                            ].join(", ")}
                          </td>
                        </tr>
                      ),
                    )}
                  </Table>
                )}
              </Gradual>
            </Card>
          ))
        )
      }
    </Loaded>
  );
}
