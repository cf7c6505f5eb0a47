import type { ReactElement, ReactNode } from "react";
import {
  Area,
  AreaChart,
  Bar,
  BarChart,
  CartesianGrid,
  ReferenceLine,
  Tooltip,
  XAxis,
  YAxis,
} from "recharts";
import type { Schemas } from "../app/api.js";
import { compact, dateTime, number, percent } from "../ui/format.js";
import { Card } from "../ui/page.js";

export type Sample = Schemas["Sample"];

export interface Series {
  name: string;
  /** Undefined leaves a gap, for a sample that did not measure it. */
  of(sample: Sample): number | undefined;
}

const FRAME = {
  responsive: true,
  width: "100%",
  height: 150,
  accessibilityLayer: false,
  margin: { top: 8, right: 12, bottom: 0, left: 0 },
} as const;
const AXIS = { tickLine: false, axisLine: false, tick: { fill: "var(--muted)", fontSize: 11 } };
const TOOLTIP = {
  isAnimationActive: false,
  contentStyle: {
    background: "var(--surface)",
    border: "1px solid var(--line)",
    borderRadius: 8,
    fontSize: 12,
  },
  itemStyle: { padding: 0, color: "var(--text)" },
};
const GRID = <CartesianGrid vertical={false} stroke="var(--line)" />;

const colourAt = (at: number): string => `var(--series-${at + 1})`;

/** The legend gives today's figures in words, so the drawing can be left to those who see it. */
function Figure({ legend, children }: { legend: [string, string][]; children: ReactNode }): ReactElement {
  return (
    <>
      <div aria-hidden>{children}</div>
      <ul className="legend">
        {legend.map(([name, value], at) => (
          <li key={name}>
            <i style={{ background: colourAt(at) }} /> {name} <strong>{value}</strong>
          </li>
        ))}
      </ul>
    </>
  );
}

function tickTime(ms: number, spanMs: number): string {
  if (spanMs > 2 * 86_400_000)
    return new Date(ms).toLocaleDateString(undefined, { month: "short", day: "numeric" });
  return new Date(ms).toLocaleTimeString(undefined, {
    hourCycle: "h23",
    timeStyle: spanMs < 300_000 ? "medium" : "short",
  });
}

interface TimeChartProps {
  title: string;
  note: string;
  samples: Sample[];
  series: Series[];
  stacked?: boolean;
  /** For values that are no counts. */
  format?: (value: number) => string;
  max?: number;
}

export function TimeChart({
  title,
  note,
  samples,
  series,
  stacked,
  format,
  max,
}: TimeChartProps): ReactElement {
  const times = samples.map(({ at }) => Date.parse(at));
  const [start, end] = [times[0], times[times.length - 1]];
  const data = samples.map((sample, at) => ({ ms: times[at], ...series.map(({ of }) => of(sample)) }));
  const now = samples[samples.length - 1];
  return (
    <Card title={title} note={note}>
      <Figure legend={series.map(({ name, of }) => [name, (format ?? number)(of(now) ?? 0)])}>
        <AreaChart {...FRAME} data={data}>
          {GRID}
          <XAxis
            {...AXIS}
            dataKey="ms"
            type="number"
            domain={[start, end]}
            ticks={[...new Set([start, (start + end) / 2, end])]}
            interval="preserveStartEnd"
            tickFormatter={(ms) => tickTime(ms, end - start)}
          />
          <YAxis
            {...AXIS}
            width={46}
            tickCount={3}
            allowDecimals={max !== undefined}
            domain={[0, max ?? "auto"]}
            tickFormatter={format ?? compact}
          />
          <Tooltip
            {...TOOLTIP}
            labelFormatter={(ms) => dateTime(Number(ms))}
            formatter={(value) => (format ?? number)(Number(value))}
          />
          {series.map(({ name }, at) => (
            <Area
              key={name}
              name={name}
              dataKey={String(at)}
              stackId={stacked ? "all" : undefined}
              stroke={colourAt(at)}
              strokeWidth={1.5}
              fill={colourAt(at)}
              fillOpacity={stacked ? 0.2 : 0.07}
              isAnimationActive={false}
            />
          ))}
        </AreaChart>
      </Figure>
    </Card>
  );
}

export function ScoreChart({ scores }: { scores: Schemas["Overview"]["scores"] }): ReactElement {
  const bars = [
    ["links", "Merged"],
    ["reviews", "In review"],
  ] as const;
  const last = scores.at(-1)?.bits;
  return (
    <Card
      title="Scores now"
      note="Zero is even odds, and each point doubles them. The outer bars hold all beyond."
    >
      <Figure
        legend={bars.map(([key, name]) => [name, number(scores.reduce((sum, row) => sum + row[key], 0))])}
      >
        <BarChart {...FRAME} height={280} data={scores} barCategoryGap={2}>
          {GRID}
          <XAxis
            {...AXIS}
            dataKey="bits"
            interval={1}
            tickFormatter={(bits) => (bits === last ? `${bits}+` : bits)}
          />
          <YAxis {...AXIS} width={46} tickCount={4} allowDecimals={false} tickFormatter={compact} />
          <Tooltip
            {...TOOLTIP}
            cursor={{ fill: "var(--sunken)" }}
            labelFormatter={(bits) => `From ${bits} points (${percent(1 / (1 + 2 ** -Number(bits)))} likely)`}
          />
          <ReferenceLine x={0} position="start" stroke="var(--line-strong)" strokeDasharray="3 3" />
          {bars.map(([key, name], at) => (
            <Bar
              key={key}
              name={name}
              dataKey={key}
              stackId="all"
              fill={colourAt(at)}
              isAnimationActive={false}
            />
          ))}
        </BarChart>
      </Figure>
    </Card>
  );
}
