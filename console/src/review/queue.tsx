/** The queue as a list, for choosing where to start and for deciding many at once. */
import { CircleCheck } from "lucide-react";
import type { ReactElement } from "react";
import { Link, useLocation } from "wouter";
import { api, dataOf, lookUp, type Schemas, useMayDecide } from "../app/api.js";
import { post } from "../app/outbox.js";
import { summaryOf } from "../entity/search.js";
import { Badge } from "../ui/bits.js";
import { Ask, useSelection } from "../ui/controls.js";
import { count, likelihood, titleOf } from "../ui/format.js";
import { Paged } from "../ui/lists.js";
import { Page, Table } from "../ui/page.js";
import { Empty } from "../ui/states.js";
import type { Review } from "./dossier.js";
import { Filters, ReasonBadge, type ReviewFilter, useReviewFilter, withFilter } from "./filters.js";

type Row = Review & { pair: (Schemas["Entity"] | null)[] };

async function readRows(
  filter: ReviewFilter,
  after?: string,
): Promise<{ items: Row[]; next: string | null }> {
  const { items, next } = await dataOf(
    api.GET("/v1/reviews", { params: { query: { ...filter, after, limit: 50 } } }),
  );
  const entities = await lookUp(items.flatMap((review) => review.entities.slice(0, 2).map((id) => ({ id }))));
  return {
    items: items.map((review, at) => ({ ...review, pair: entities.slice(2 * at, 2 * at + 2) })),
    next,
  };
}

function Rows({ rows, filter }: { rows: Row[]; filter: ReviewFilter }): ReactElement {
  const mayDecide = useMayDecide();
  const [ids, toggle, choose] = useSelection<string>();
  const chosen = rows.filter(({ id }) => ids.has(id));
  const many = count(chosen.length, "review");
  return (
    <>
      {mayDecide && (
        <div className="toolbar">
          <label className="row">
            <input
              type="checkbox"
              checked={chosen.length === rows.length}
              onChange={({ target }) => choose(target.checked ? rows.map(({ id }) => id) : [])}
            />
            {chosen.length > 0 ? `${many} selected` : "Select all shown"}
          </label>
          {(["match", "distinct"] as const).map((verdict) => {
            const name = verdict === "match" ? "Match" : "Distinct";
            return (
              <Ask
                key={verdict}
                button={name}
                disabled={chosen.length === 0}
                title={`Decide ${many} as ${verdict}?`}
                action={`Decide ${many}`}
                withNote
                onConfirm={(note) => {
                  post(`${name}: ${many}`, {
                    decide: {
                      reviews: chosen.map(({ id, version }) => ({ review: id, version, verdict, note })),
                    },
                  });
                  choose([]);
                }}
              >
                <p className="muted">All are saved, or none is. Each can be undone later.</p>
              </Ask>
            );
          })}
        </div>
      )}
      <Table
        columns={[...(mayDecide ? ["[Select]"] : []), "One side", "The other", "Reason", "#Likely", "[Open]"]}
      >
        {rows.map(({ id, pair, entities, reason, probability, claimedBy }) => {
          const names = pair.map((entity) => entity && titleOf(entity)).join(" and ");
          return (
            <tr key={id}>
              {mayDecide && (
                <td className="narrow">
                  <input
                    type="checkbox"
                    aria-label={`Select ${names}`}
                    checked={ids.has(id)}
                    onChange={() => toggle(id)}
                  />
                </td>
              )}
              {pair.map((entity, at) => (
                <td key={entities[at]}>
                  <bdi className="strong">{entity ? titleOf(entity) : entities[at]}</bdi>{" "}
                  <span className="muted small">{entity && count(entity.facetCount, "facet")}</span>{" "}
                  {at === 1 && entities.length > 2 && <Badge>and {entities.length - 2} more</Badge>}
                  <bdi className="muted small block">{entity && summaryOf(entity)}</bdi>
                </td>
              ))}
              <td className="narrow">
                <ReasonBadge reason={reason} />
                {claimedBy && <span className="muted small block">with {claimedBy}</span>}
              </td>
              <td className="number narrow">{likelihood(probability)}</td>
              <td className="narrow">
                <Link href={withFilter(`/reviews/${id}`, filter)} aria-label={`Review ${names}`}>
                  Review
                </Link>
              </td>
            </tr>
          );
        })}
      </Table>
    </>
  );
}

export function QueuePage(): ReactElement {
  const [, navigate] = useLocation();
  const filter = useReviewFilter();
  return (
    <Page
      title="Queue"
      note="Ranked by how many pairs of facets a decision is likely to put right."
      actions={<Filters onChange={(next) => navigate(withFilter("/queue", next), { replace: true })} />}
    >
      <div className="card flush">
        <Paged
          name={["queue", filter]}
          read={(after) => readRows(filter, after)}
          empty={<Empty Icon={CircleCheck} title="No reviews here" />}
        >
          {(rows) => <Rows rows={rows} filter={filter} />}
        </Paged>
      </div>
    </Page>
  );
}
