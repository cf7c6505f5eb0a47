import type { Constraint, IgnoredValue, Override } from "../../core/decision.js";
import type { FacetKey } from "../../core/facet.js";
import type { Documents } from "../store/store.js";
import { Collection } from "./collection.js";
import { type Decision, decisions, IN_FORCE } from "./decisions.js";

/** The stewards' decisions that are in force, as a shard needs them. */
export class Rulings {
  private readonly inForce = new Map<string, Decision>();
  private readonly overrides = new Map<FacetKey, Set<string>>();

  constructor(initial: Decision[]) {
    for (const decision of initial) this.update(decision);
  }

  static async load(store: Documents): Promise<Rulings> {
    return new Rulings((await decisions.all(store, IN_FORCE)).map(({ body }) => body));
  }

  update(decision: Decision): void {
    const { ruling } = decision;
    if (decision.undone) this.inForce.delete(ruling.id);
    else this.inForce.set(ruling.id, decision);
    if (ruling.verdict !== "override") return;
    for (const key of ruling.facets)
      this.overrides.set(key, (this.overrides.get(key) ?? new Set()).add(ruling.id));
  }

  get(id: string): Decision | undefined {
    return this.inForce.get(id);
  }

  constraints(): Constraint[] {
    return [...this.inForce.values()].flatMap(({ ruling }) => ("left" in ruling ? [ruling] : []));
  }

  forEngine(entityType: string): (Constraint | IgnoredValue)[] {
    return [...this.inForce.values()].flatMap(({ ruling }) =>
      ruling.verdict === "override" || (ruling.verdict === "ignore" && ruling.entityType !== entityType)
        ? []
        : [ruling],
    );
  }

  /** Oldest first. */
  overridesOn(keys: FacetKey[]): Override[] {
    if (this.overrides.size === 0) return [];
    const ids = new Set(keys.flatMap((key) => [...(this.overrides.get(key) ?? [])]));
    return [...ids]
      .flatMap((id) => this.inForce.get(id) ?? [])
      .sort((a, b) => a.number - b.number)
      .flatMap(({ ruling }) => (ruling.verdict === "override" ? [ruling] : []));
  }
}

/** One document, whose version rises with each decision made or undone. It puts them in one order. */
export const decisionCount = new Collection<null>("decisionCount");
export const COUNT = "count";

const cached = new WeakMap<Documents, { version: number; rulings: Rulings }>();

/** Read again only when some decision has changed. */
export async function readRulings(store: Documents): Promise<{ version: number; rulings: Rulings }> {
  const version = (await decisionCount.get(store, COUNT))?.version ?? 0;
  let known = cached.get(store);
  if (known?.version !== version) {
    known = { version, rulings: await Rulings.load(store) };
    cached.set(store, known);
  }
  return known;
}

/** Spares the next read, after this process has itself committed `version`. */
export function rememberDecisions(store: Documents, version: number, changed: Decision[]): void {
  const known = cached.get(store);
  if (known?.version !== version - changed.length) return;
  for (const decision of changed) known.rulings.update(decision);
  cached.set(store, { version, rulings: known.rulings });
}
