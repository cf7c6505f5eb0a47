import type { ReactElement } from "react";
import { useStatus } from "../app/api.js";
import { count, own } from "../ui/format.js";
import { Page } from "../ui/page.js";
import { Upload } from "./upload.js";

export function SourcePage({ source }: { source: string; tab?: string }): ReactElement {
  return (
    <Page title={source} note={count(own(useStatus().data?.sources, source)?.facets ?? 0, "facet")}>
      <Upload source={source} />
    </Page>
  );
}
