import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Info } from "lucide-react";
import type { ReactElement } from "react";
import { Link } from "wouter";
import { api, dataOf, messageOf, type Schemas, useAction, useIsAdmin, useStatus } from "../app/api.js";
import { EntityLink, When } from "../ui/bits.js";
import { Filter, useParam } from "../ui/controls.js";
import { count, duration, number, own, percent } from "../ui/format.js";
import { Card, Page, Stat } from "../ui/page.js";
import { Empty, Loaded } from "../ui/states.js";
import { type Sample, ScoreChart, type Series, TimeChart } from "./charts.js";

const RANGES = { hour: "Last hour", day: "Last 24 hours", month: "Last 30 days" };
const REFRESH_MS = 5000;
const SERIES_COLOURS = 6;

function sourceSeries(now: Sample): Series[] {
  const names = Object.entries(now.sources)
    .sort((a, b) => b[1] - a[1])
    .map(([name]) => name);
  const shown = names.length > SERIES_COLOURS ? names.slice(0, SERIES_COLOURS - 1) : names;
  const series = shown.map((name): Series => ({ name, of: ({ sources }) => own(sources, name) ?? 0 }));
  const rest: Series = {
    name: "All others",
    of: (sample) => series.reduce((left, { of }) => left - of(sample), sample.facets),
  };
  return shown.length < names.length ? [...series, rest] : series;
}

function Outgrown({ types }: { types: string[] }): ReactElement {
  const train = useAction(() => dataOf(api.POST("/v1/model/train", { params: { query: { wait: "true" } } })));
  return (
    <div className="banner accent">
      <Info />
      <p>
        <strong>The data has outgrown the model for {types.join(" and ")}.</strong>{" "}
        {train.error
          ? messageOf(train.error)
          : "Training it again is likely to match better. Stewards’ decisions stay."}
      </p>
      {useIsAdmin() && (
        <button type="button" disabled={train.isPending} onClick={() => train.mutate()}>
          {train.isPending ? "Training…" : "Train"}
        </button>
      )}
    </div>
  );
}

function Largest({ largest, surveyedAt }: Schemas["Overview"]): ReactElement {
  return (
    <Card
      title="Largest entities"
      note={
        <>
          By facets, found <When at={surveyedAt} />. One that is far ahead may be a wrong merge.
        </>
      }
    >
      {largest.length === 0 && <Empty title="No entity has more than one facet" />}
      <ol className="ranking">
        {largest.map((entity) => (
          <li key={entity.id}>
            <EntityLink entity={entity} />
            <span className="track" aria-hidden>
              <i
                className="bar accent"
                style={{ width: `${(100 * entity.facetCount) / largest[0].facetCount}%` }}
              />
            </span>
            <span className="number">{number(entity.facetCount)}</span>
          </li>
        ))}
      </ol>
    </Card>
  );
}

function Dashboard({ overview }: { overview: Schemas["Overview"] }): ReactElement {
  const { samples } = overview;
  const now = samples[samples.length - 1];
  const { uncertain, ambiguous, collision } = now.reviews;
  if (now.facets === 0 && now.backlog === 0) {
    return (
      <div className="card">
        <Empty title="No records yet">
          <p>Once a source sends some, this page shows how they resolve.</p>
          <Link href="/sources">Load a file</Link>
        </Empty>
      </div>
    );
  }
  const charts: Omit<Parameters<typeof TimeChart>[0], "samples">[] = [
    { title: "Volume per source", note: "Live facets", series: sourceSeries(now), stacked: true },
    {
      title: "Link rate",
      note: "Facets folded into another",
      series: [{ name: "Linked", of: (sample) => sample.linkRate }],
      format: percent,
      max: 1,
    },
    {
      title: "Review queue",
      note: "Waiting for a steward",
      series: [
        { name: "Uncertain", of: ({ reviews }) => reviews.uncertain },
        { name: "Ambiguous", of: ({ reviews }) => reviews.ambiguous },
        { name: "Collisions", of: ({ reviews }) => reviews.collision },
      ],
    },
    {
      title: "Identity collisions",
      note: "One identifier, two holders",
      series: [{ name: "Open", of: ({ reviews }) => reviews.collision }],
    },
    {
      title: "Unbound edges",
      note: "No target yet, or several",
      series: [
        { name: "Pending", of: ({ edges }) => edges.pending },
        { name: "Ambiguous", of: ({ edges }) => edges.ambiguous },
      ],
    },
    {
      title: "Edge lag",
      note: "The wait of pending edges",
      series: [
        { name: "Longest", of: ({ pendingSeconds }) => pendingSeconds.longest },
        { name: "Mean", of: ({ pendingSeconds }) => pendingSeconds.mean },
      ],
      format: duration,
    },
    {
      title: "Backlog",
      note: "Accepted, not yet resolved",
      series: [{ name: "Waiting", of: (sample) => sample.backlog }],
    },
  ];
  return (
    <>
      <div className="stats">
        <Stat
          name="Facets"
          value={number(now.facets)}
          note={`from ${count(Object.keys(now.sources).length, "source")}`}
        />
        <Stat name="Entities" value={number(now.entities)} note={`link rate ${percent(now.linkRate)}`} />
        <Stat
          name="To review"
          value={number(uncertain + ambiguous + collision)}
          note={<Link href="/reviews">Start reviewing</Link>}
        />
        <Stat
          name="Backlog"
          value={number(now.backlog)}
          note={now.backlog === 0 ? "all is resolved" : "being resolved"}
        />
      </div>
      <div className="charts">
        {charts.map((chart) => (
          <TimeChart key={chart.title} {...chart} samples={samples} />
        ))}
      </div>
      <div className="cards wide">
        <ScoreChart scores={overview.scores} />
        <Largest {...overview} />
      </div>
    </>
  );
}

export default function OverviewPage(): ReactElement {
  const [chosen, setRange] = useParam("range");
  const range = chosen === "day" || chosen === "month" ? chosen : "hour";
  const outgrown = useStatus().data?.model.outgrown ?? [];
  const query = useQuery({
    queryKey: ["overview", range],
    queryFn: () => dataOf(api.GET("/v1/overview", { params: { query: { range } } })),
    refetchInterval: REFRESH_MS,
    placeholderData: keepPreviousData,
  });
  return (
    <Page
      title="Overview"
      note="How records are arriving and resolving."
      actions={<Filter name="Period" value={range} onChange={setRange} options={Object.entries(RANGES)} />}
    >
      {outgrown.length > 0 && <Outgrown types={outgrown} />}
      <Loaded query={query}>{(overview) => <Dashboard overview={overview} />}</Loaded>
    </Page>
  );
}
