/** Prometheus metrics. They are read from the store, so every API process reports the same. */
import { Gauge, Registry } from "prom-client";
import type { Context } from "./context.js";
import { getStatus } from "./status.js";

export const METRICS_TYPE = Registry.PROMETHEUS_CONTENT_TYPE;

export async function renderMetrics(context: Context): Promise<string> {
  const status = await getStatus(context);
  const registry = new Registry();
  const gauge = (name: string, help: string, labelNames: string[] = []): Gauge =>
    new Gauge({ name: `onefold_${name}`, help, labelNames, registers: [registry] });
  gauge("backlog", "Changes that are accepted and not yet resolved.").set(status.backlog);
  gauge("reviews", "Open reviews.").set(status.reviews);
  const facets = gauge("facets", "Live facets.", ["source"]);
  for (const [source, counts] of Object.entries(status.sources)) facets.set({ source }, counts.facets);
  const entities = gauge("entities", "Entities.", ["type"]);
  for (const [type, counts] of Object.entries(status.types)) entities.set({ type }, counts.entities);
  const edges = gauge("edges", "Edges.", ["status"]);
  for (const [name, count] of Object.entries(status.edges)) edges.set({ status: name }, count);
  return registry.metrics();
}
