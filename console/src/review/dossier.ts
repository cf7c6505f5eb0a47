/** All that the review screen shows of one review. It is read ahead, before the steward gets there. */
import type { UseQueryOptions } from "@tanstack/react-query";
import { api, byId, dataOf, isPassing, lookUp, type Schemas } from "../app/api.js";

export type Review = Schemas["Review"];

export interface Side {
  entity: Schemas["Entity"];
  lineage: Schemas["Lineage"]["fields"];
}

export interface Dossier {
  sides: Side[];
  /** Of the first two sides. Null while the resolver is too busy to say. */
  comparison: Schemas["Comparison"] | null;
  preview: Schemas["MergePreview"];
  /** The open reviews that each side has. */
  reviews: Review[];
  /** The entities in those, and at the ends of the edges that would move. */
  neighbours: Schemas["Entity"][];
}

const EVIDENCE_TIMEOUT_MS = 5000;
const RIVALS_READ = 4;
export const EDGES_SHOWN = 6;

async function readDossier(ids: string[]): Promise<Dossier> {
  const refs = ids.map((id) => ({ id }));
  const body = { left: refs[0], right: refs[1] };
  const [entities, lineages, queues, preview, comparison] = await Promise.all([
    Promise.all(ids.map((id) => dataOf(api.GET("/v1/entities/{id}", byId(id))))),
    Promise.all(ids.map((id) => dataOf(api.GET("/v1/entities/{id}/lineage", byId(id))))),
    Promise.all(
      ids.map((entity) =>
        dataOf(api.GET("/v1/reviews", { params: { query: { entity, limit: RIVALS_READ } } })),
      ),
    ),
    dataOf(api.POST("/v1/merge-preview", { body: { entities: refs } })),
    dataOf(api.POST("/v1/compare", { body, signal: AbortSignal.timeout(EVIDENCE_TIMEOUT_MS) })).catch(
      (error) => {
        if (isPassing(error)) return null;
        throw error;
      },
    ),
  ]);
  const ends = new Set(
    preview.edges
      .slice(0, EDGES_SHOWN)
      .flatMap(({ from, to, after }) => [from, to ?? [], after.to ?? []].flat()),
  );
  const reviews = queues.flatMap(({ items }) => items);
  for (const id of reviews.flatMap((review) => review.entities)) ends.add(id);
  const neighbours = ends.size > 0 ? await lookUp([...ends].map((id) => ({ id }))) : [];
  return {
    sides: entities.map((entity, at) => ({ entity, lineage: lineages[at].fields })),
    comparison,
    preview,
    reviews,
    neighbours: neighbours.filter((entity) => entity !== null),
  };
}

/** A review's version covers its entities, so one version's dossier is read once. */
export function dossierQuery(
  { id, version, entities }: Review,
  chosen: string[] = entities,
): UseQueryOptions<Dossier> {
  return {
    queryKey: ["dossier", id, version, chosen],
    queryFn: () => readDossier(chosen),
    staleTime: Infinity,
    refetchInterval: ({ state }) => state.data?.comparison === null && EVIDENCE_TIMEOUT_MS,
    gcTime: 60_000,
    meta: { unchanging: true },
  };
}
