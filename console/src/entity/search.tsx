import { useQuery } from "@tanstack/react-query";
import { SearchX } from "lucide-react";
import { type ReactElement, useEffect, useState } from "react";
import { Link, Redirect } from "wouter";
import { api, dataOf, lookUp, type Schemas, useStatus } from "../app/api.js";
import { Badge, EntityLink, sourcesOf } from "../ui/bits.js";
import { Filter, namesOf, useParam } from "../ui/controls.js";
import { clip, facetName, number, textOf, titleOf } from "../ui/format.js";
import { Paged } from "../ui/lists.js";
import { Page, Table } from "../ui/page.js";
import { Empty, Loaded } from "../ui/states.js";

const TYPING_PAUSE_MS = 200;

/** The first few plain values that its title does not give. */
export function summaryOf(entity: Schemas["Entity"]): string {
  const title = titleOf(entity);
  const texts = Object.values(entity.fields)
    .filter((value) => [value].flat().every((part) => typeof part !== "object"))
    .map((value) => textOf(value).trim());
  return clip(
    texts
      .filter((text) => !title.includes(text))
      .slice(0, 4)
      .join(" · "),
    110,
  );
}

function ToFacet({ facet }: { facet: Schemas["FacetRef"] }): ReactElement {
  const holder = useQuery({ queryKey: ["holder", facet], queryFn: () => lookUp([facet]), gcTime: 0 });
  return (
    <Loaded query={holder}>
      {([entity]) =>
        entity ? (
          <Redirect
            replace
            to={`/entities/${entity.id}/facets?${new URLSearchParams({ find: facetName(facet) })}`}
          />
        ) : (
          <Empty Icon={SearchX} title={`${facetName(facet)} is in no entity`}>
            <p>It has been deleted, or is not resolved yet.</p>
          </Empty>
        )
      }
    </Loaded>
  );
}

export function SearchPage(): ReactElement {
  const [[q, setQ], [type, setType]] = [useParam("q"), useParam("type")];
  const [[source], [externalId]] = [useParam("source"), useParam("externalId")];
  const [sought, setSought] = useState(q);
  useEffect(() => {
    const timer = setTimeout(() => setSought(q), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [q]);
  const types = namesOf(useStatus().data?.types);
  if (source && externalId) return <ToFacet facet={{ source, externalId }} />;

  const query = { q: sought || undefined, type: type || undefined, limit: 50 };
  const empty =
    sought || type ? (
      <Empty Icon={SearchX} title="Nothing found">
        <p>Every word must appear, whole, in one of an entity’s facets.</p>
      </Empty>
    ) : (
      <Empty title="No entities yet">
        <Link href="/sources">Load a file</Link>
      </Empty>
    );
  return (
    <Page title="Entities" note="Search by any value that any source has sent.">
      <search className="row">
        <input
          type="search"
          className="grow"
          aria-label="Search entities"
          placeholder="A name, an email, a record’s id…"
          maxLength={1000}
          value={q}
          onChange={({ target }) => setQ(target.value)}
        />
        <Filter
          name="Filter by type"
          value={type}
          onChange={setType}
          options={[["", "Any type"], ...types]}
        />
      </search>
      {/^e[1-9]\d*$/.test(q.trim()) && <Link href={`/entities/${q.trim()}`}>Open the entity {q.trim()}</Link>}
      <div className="card flush">
        <Paged
          name={["search", query]}
          read={(after) => dataOf(api.GET("/v1/entities", { params: { query: { ...query, after } } }))}
          empty={empty}
        >
          {(entities) => (
            <Table columns={["Entity", "Type", "Sources", "#Facets"]}>
              {entities.map((entity) => (
                <tr key={entity.id}>
                  <td>
                    <EntityLink entity={entity} />
                    <bdi className="muted small block">{summaryOf(entity)}</bdi>
                  </td>
                  <td>
                    <Badge>{entity.type}</Badge>
                  </td>
                  <td className="muted">{sourcesOf(entity)}</td>
                  <td className="number">{number(entity.facetCount)}</td>
                </tr>
              ))}
            </Table>
          )}
        </Paged>
      </div>
    </Page>
  );
}
