/** The pieces of one engine, wired together. */
import { Blocks } from "./blocking/blocks.js";
import { Graph } from "./clustering/graph.js";
import { Rulings } from "./clustering/rulings.js";
import type { Limits } from "./limits.js";
import { layoutOf } from "./profiles/columns.js";
import { Facets } from "./profiles/facets.js";
import { Profiles } from "./profiles/profiles.js";
import type { Model } from "./resolver.js";
import type { MatchingConfig } from "./schema.js";
import { scoreOfProbability } from "./scoring/bits.js";
import { Judge } from "./scoring/judge.js";
import { parametersOf } from "./scoring/model.js";
import { Scorer } from "./scoring/scorer.js";
import { type Marks, Sides } from "./scoring/side.js";

const DEFAULT_THRESHOLDS = { match: 0.5, review: 0.05 };

export interface Parts {
  profiles: Profiles;
  facets: Facets;
  rulings: Rulings;
  blocks: Blocks;
  sides: Sides;
  scorer: Scorer;
  judge: Judge;
  graph: Graph;
  reviewThreshold: number;
}

export function assemble(config: MatchingConfig, model: Model | undefined, limits: Limits): Parts {
  const layout = layoutOf(config);
  const profiles = new Profiles(layout);
  const facets = new Facets(profiles);
  const rulings = new Rulings(profiles, facets, config.duplicateFreeSources);
  const marksOf = (profile: number): Marks | undefined =>
    profiles.hasStanding(profile) ? rulings.marksOf(facets.anyKeyOf(profile)) : undefined;
  const sides = new Sides(profiles, marksOf, limits.maxValuesPerColumn);
  const scorer = new Scorer(profiles, parametersOf(layout, model), limits.maxValuesPerColumn);
  const match = config.thresholds?.match ?? DEFAULT_THRESHOLDS.match;
  const review = Math.min(match, config.thresholds?.review ?? DEFAULT_THRESHOLDS.review);
  return {
    profiles,
    facets,
    rulings,
    blocks: new Blocks(profiles, limits),
    sides,
    scorer,
    judge: new Judge(profiles, scorer, sides, scoreOfProbability(match)),
    graph: new Graph(),
    reviewThreshold: scoreOfProbability(review),
  };
}
