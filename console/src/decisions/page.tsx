/** The audit trail. */
import { useQuery } from "@tanstack/react-query";
import { History } from "lucide-react";
import type { ReactElement } from "react";
import { Link } from "wouter";
import { api, byId, dataOf, lookUp, type Schemas } from "../app/api.js";
import { EntityLink, When } from "../ui/bits.js";
import { dateTime } from "../ui/format.js";
import { Paged } from "../ui/lists.js";
import { Card, Page, Table } from "../ui/page.js";
import { Empty, Loaded } from "../ui/states.js";
import { Waterfall } from "../ui/waterfall.js";
import { DecisionSummary, UndoButton } from "./summary.js";

type Decision = Schemas["Decision"] & { about: Schemas["Entity"][] };

/** A decision names facets. A steward knows them by the entities that hold them now. */
async function withEntities(decisions: Schemas["Decision"][]): Promise<Decision[]> {
  const refs = decisions.map(({ left, right, facets, facet, to }) =>
    [left?.[0], right?.[0], facets?.[0], facet, to].flatMap((ref) => (ref?.source ? [ref] : [])),
  );
  const found = await lookUp(refs.flat());
  return decisions.map((decision, at) => {
    const entities = found.splice(0, refs[at].length).filter((entity) => entity !== null);
    return { ...decision, about: [...new Map(entities.map((entity) => [entity.id, entity])).values()] };
  });
}

async function readPage(after: string | undefined): Promise<{ items: Decision[]; next: string | null }> {
  const { items, next } = await dataOf(api.GET("/v1/decisions", { params: { query: { after, limit: 50 } } }));
  return { items: await withEntities(items), next };
}

function About({ decision }: { decision: Decision }): ReactElement {
  return (
    <ul>
      {decision.about.map((entity) => (
        <li key={entity.id}>
          <EntityLink entity={entity} />
        </li>
      ))}
    </ul>
  );
}

export function DecisionsPage(): ReactElement {
  const empty = (
    <Empty Icon={History} title="No decisions yet">
      <Link href="/reviews">Start reviewing</Link>
    </Empty>
  );
  return (
    <Page title="Decisions" note="Who decided what, when and why. An undone decision stays on the list.">
      <div className="card flush">
        <Paged name={["decisions"]} read={readPage} empty={empty}>
          {(decisions) => (
            <Table columns={["When", "Who", "About", "Decision", "[Undo]"]}>
              {decisions.map((decision) => (
                <tr key={decision.id}>
                  <td className="narrow">
                    <Link href={`/decisions/${decision.id}`}>
                      <When at={decision.at} />
                    </Link>
                  </td>
                  <td className="narrow">{decision.by}</td>
                  <td>
                    <About decision={decision} />
                  </td>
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
    queryFn: async () => (await withEntities([await dataOf(api.GET("/v1/decisions/{id}", byId(id)))]))[0],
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
                <About decision={decision} />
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
