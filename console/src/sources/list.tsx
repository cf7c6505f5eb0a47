import type { ReactElement } from "react";
import { Link } from "wouter";
import { useStatus } from "../app/api.js";
import { number } from "../ui/format.js";
import { Page, Table } from "../ui/page.js";
import { Empty, Loaded } from "../ui/states.js";
import { sourcePath } from "./parts.js";
import { Upload } from "./upload.js";

export function SourcesPage(): ReactElement {
  return (
    <Page title="Sources" note="The systems that send records.">
      <Upload />
      <div className="card flush">
        <Loaded query={useStatus()}>
          {({ sources, facets }) =>
            facets === 0 ? (
              <Empty title="No source has sent anything yet" />
            ) : (
              <Table columns={["Source", "#Facets"]}>
                {Object.entries(sources).map(([source, counts]) => (
                  <tr key={source}>
                    <td>
                      <Link href={sourcePath(source)}>{source}</Link>
                    </td>
                    <td className="number">{number(counts.facets)}</td>
                  </tr>
                ))}
              </Table>
            )
          }
        </Loaded>
      </div>
    </Page>
  );
}
