/** The audit trail. */
import { useQuery } from "@tanstack/react-query";
import { History } from "lucide-react";
import type { ReactElement } from "react";
import { Link } from "wouter";
import { api, byId, dataOf } from "../app/api.js";
import { When } from "../ui/bits.js";
import { dateTime } from "../ui/format.js";
import { Paged } from "../ui/lists.js";
import { Card, Page, Table } from "../ui/page.js";
import { Empty, Loaded } from "../ui/states.js";
import { Waterfall } from "../ui/waterfall.js";
import { DecisionSummary, UndoButton } from "./summary.js";

export function DecisionsPage(): ReactElement {
  const empty = (
    <Empty Icon={History} title="No decisions yet">
      <Link href="/reviews">Start reviewing</Link>
    </Empty>
  );
  return (
    <Page title="Decisions" note="Who decided what, when and why. An undone decision stays on the list.">
      <div className="card flush">
        <Paged
          name={["decisions"]}
          read={(after) => dataOf(api.GET("/v1/decisions", { params: { query: { after, limit: 50 } } }))}
          empty={empty}
        >
          {(decisions) => (
            <Table columns={["When", "Who", "Decision", "[Undo]"]}>
              {decisions.map((decision) => (
                <tr key={decision.id}>
                  <td className="narrow">
                    <Link href={`/decisions/${decision.id}`}>
                      <When at={decision.at} />
                    </Link>
                  </td>
                  <td className="narrow">{decision.by}</td>
                  <td>
                    <DecisionSummary decision={decision} />
                  </td>
                  <td className="narrow number">
                    <UndoButton decision={decision} />
                  </td>
                </tr>
              ))}
            </Table>
          )}
        </Paged>
      </div>
    </Page>
  );
}

export function DecisionPage({ id }: { id: string }): ReactElement {
  const query = useQuery({
    queryKey: ["decision", id],
    queryFn: () => dataOf(api.GET("/v1/decisions/{id}", byId(id))),
  });
  return (
    <Loaded query={query}>
      {(decision) => (
        <Page
          title={`A decision by ${decision.by}`}
          note={dateTime(decision.at)}
          actions={<UndoButton decision={decision} />}
        >
          <div className="cards wide">
            <Card title="What was decided">
              <div className="stack">
                <DecisionSummary decision={decision} most={50} />
              </div>
            </Card>
            {decision.shown && (
              <Card
                title="The evidence at the time"
                note="Each point doubles the odds; the line is even odds."
              >
                <Waterfall evidence={decision.shown.evidence} withValues />
              </Card>
            )}
          </div>
        </Page>
      )}
    </Loaded>
  );
}
