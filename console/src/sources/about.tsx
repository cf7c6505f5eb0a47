/** A source's mapping in sentences, for people who do not read mappings. */
import { useQuery } from "@tanstack/react-query";
import type { ReactElement } from "react";
import { api, dataOf } from "../app/api.js";
import { label } from "../ui/format.js";
import { Card, Table } from "../ui/page.js";
import { Loaded } from "../ui/states.js";
import { Sentence, Sentences } from "./parts.js";

export function About({ source }: { source: string }): ReactElement {
  const query = useQuery({
    queryKey: ["about", source],
    queryFn: () => dataOf(api.GET("/v1/sources/{source}/page", { params: { path: { source } } })),
    refetchOnWindowFocus: false,
  });
  return (
    <Loaded query={query}>
      {({ description, summary, types, checks }) => (
        <>
          <div>
            <Sentences texts={[...(description ? [description] : []), ...summary]} />
          </div>
          {types.map(({ type, entityType, summary, fields }) => (
            <Card
              key={`${type} ${entityType}`}
              title={entityType && entityType !== type ? `${type}, as ${entityType}` : type}
              note={<Sentence text={summary.join(" ")} />}
            >
              {fields.length > 0 && (
                <Table columns={["Field", "Comes from", "How it changes", "When it is missing", "Who wins"]}>
                  {fields.map(({ field, from, changes, whenMissing, winner }) => (
                    <tr key={field}>
                      <th scope="row">{label(field)}</th>
                      {Object.entries({ from, changes, whenMissing, winner }).map(([column, text]) => (
                        <td key={column} className="roomy">
                          <Sentence text={text} />
                        </td>
                      ))}
                    </tr>
                  ))}
                </Table>
              )}
            </Card>
          ))}
          {checks.length > 0 && (
            <Card title="Checks">
              <Sentences texts={checks} />
            </Card>
          )}
        </>
      )}
    </Loaded>
  );
}
