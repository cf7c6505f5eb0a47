import { CircleCheck } from "lucide-react";
import type { ReactElement } from "react";
import { api, dataOf, useAction, useMayDecide } from "../app/api.js";
import { Facets, Value, When } from "../ui/bits.js";
import { Ask } from "../ui/controls.js";
import { Paged } from "../ui/lists.js";
import { Card, Table } from "../ui/page.js";
import { Empty } from "../ui/states.js";
import { RawRecord, Refused, Sentence, SOURCE_POLL_MS } from "./parts.js";

function BrokenUrls({ source }: { source: string }): ReactElement {
  return (
    <Paged
      name={["broken-urls", source]}
      read={(after) =>
        dataOf(
          api.GET("/v1/sources/{source}/broken-urls", {
            params: { path: { source }, query: { after, limit: 25 } },
          }),
        )
      }
      pollMs={SOURCE_POLL_MS}
      empty={null}
    >
      {(urls) => (
        <Card title="Addresses that do not resolve" note="Their records have landed.">
          <Table columns={["Record", "Address", "Why"]}>
            {urls.map(({ externalId, url, cause }) => (
              <tr key={`${externalId} ${url}`}>
                <td>
                  <Facets facets={[{ source, externalId }]} />
                </td>
                <td className="wide">
                  <Value value={url} />
                </td>
                <td>{cause}</td>
              </tr>
            ))}
          </Table>
        </Card>
      )}
    </Paged>
  );
}

export function Quarantine({ source }: { source: string }): ReactElement {
  const mayDecide = useMayDecide();
  const act = useAction(async ({ id, release }: { id: string; release: boolean }) => {
    const params = { path: { source, id } };
    if (release) await dataOf(api.POST("/v1/sources/{source}/quarantine/{id}/release", { params }));
    else await dataOf(api.DELETE("/v1/sources/{source}/quarantine/{id}", { params }));
  });
  const empty = (
    <Empty Icon={CircleCheck} title="Nothing is in quarantine">
      <p>A record that fails a check, or that its mapping cannot read, waits here.</p>
    </Empty>
  );
  return (
    <>
      <Refused error={act.error} />
      <BrokenUrls source={source} />
      <div className="card flush">
        <Paged
          name={["quarantine", source]}
          read={(after) =>
            dataOf(
              api.GET("/v1/sources/{source}/quarantine", {
                params: { path: { source }, query: { after, limit: 25 } },
              }),
            )
          }
          empty={empty}
        >
          {(records) => (
            <Table columns={["When", "Record", "Why", "[Actions]"]}>
              {records.map(({ id, at, externalId, cause, record, releasable }) => (
                <tr key={id}>
                  <td className="narrow">
                    <When at={at} />
                  </td>
                  <td>
                    <bdi className="strong">{externalId}</bdi>
                    <RawRecord record={record} />
                  </td>
                  <td className="wide">
                    <Sentence text={cause} />
                  </td>
                  <td className="narrow number row-actions">
                    {mayDecide && releasable && (
                      <button
                        type="button"
                        className="quiet"
                        disabled={act.isPending}
                        onClick={() => act.mutate({ id, release: true })}
                      >
                        Let it in
                      </button>
                    )}
                    {mayDecide && (
                      <Ask
                        className="quiet"
                        button="Drop"
                        title={`Drop ${externalId}?`}
                        action="Drop"
                        onConfirm={() => act.mutate({ id, release: false })}
                      >
                        <p className="muted">It will not land unless the source sends it again.</p>
                      </Ask>
                    )}
                  </td>
                </tr>
              ))}
            </Table>
          )}
        </Paged>
      </div>
    </>
  );
}
