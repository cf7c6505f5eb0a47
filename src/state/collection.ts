/** Typed access to one collection of documents, and the small habits of using a store. */
import { Problem } from "../../core/errors.js";
import type {
  Commit,
  Counters,
  Document,
  DocumentRef,
  Documents,
  Page,
  Paging,
  Store,
} from "../store/store.js";

interface Index {
  sort?: string;
  terms?: string[];
}

export class Collection<Body> {
  constructor(
    readonly name: string,
    private readonly index: (body: Body) => Index = () => ({}),
  ) {}

  async get(store: Documents, key: string): Promise<Document<Body> | undefined> {
    return (await this.getMany(store, [key]))[0];
  }

  async getMany(store: Documents, keys: string[]): Promise<(Document<Body> | undefined)[]> {
    return keys.length === 0
      ? []
      : (store.getDocuments(this.name, keys) as Promise<(Document<Body> | undefined)[]>);
  }

  list(store: Documents, query: Paging & { term?: string }): Promise<Page<Document<Body>>> {
    return store.listDocuments({ ...query, collection: this.name }) as Promise<Page<Document<Body>>>;
  }

  all(store: Documents, term?: string): Promise<Document<Body>[]> {
    return collect((paging) => this.list(store, { ...paging, term }));
  }

  document(key: string, body: Body, version = 1): Document<Body> {
    const { sort = "", terms = [] } = this.index(body);
    return { collection: this.name, key, sort, terms: [...new Set(terms)], version, body };
  }

  ref(key: string): DocumentRef {
    return { collection: this.name, key };
  }

  /** The precondition that a document is still at this version; 0 or none for absent. */
  at(key: string, version = 0): DocumentRef & { version: number } {
    return { collection: this.name, key, version };
  }

  /** Replaces the document that was read at `version`, unless another writer did first. */
  replace(key: string, body: Body, version = 0): Commit {
    return { expect: [this.at(key, version)], documents: [this.document(key, body, version + 1)] };
  }
}

export async function* pages<T>(
  list: (paging: Paging) => Promise<Page<T>>,
  limit = 2000,
): AsyncGenerator<T[]> {
  for (let after: string | undefined; ; ) {
    const { items, next } = await list({ after, limit });
    if (items.length > 0) yield items;
    if (next === null) return;
    after = next;
  }
}

export async function collect<T>(list: (paging: Paging) => Promise<Page<T>>): Promise<T[]> {
  const all: T[] = [];
  for await (const items of pages(list)) all.push(...items);
  return all;
}

export function* chunks<T>(items: Iterable<T>, size: number): Generator<T[]> {
  let chunk: T[] = [];
  for (const item of items) {
    if (chunk.push(item) < size) continue;
    yield chunk;
    chunk = [];
  }
  if (chunk.length > 0) yield chunk;
}

const SORT_RANGE = 2n ** 63n;

/** Sort text that puts greater whole numbers first, and null last. */
export function descending(number: number | null): string {
  return number === null ? "z" : (SORT_RANGE - BigInt(Math.round(number))).toString(16).padStart(16, "0");
}

export function tally(counters: Counters, name: string, amount: number): void {
  counters[name] = (counters[name] ?? 0) + amount;
}

/** One commit that does what these do. */
export function combine(...commits: Commit[]): Commit {
  const counters: Counters = {};
  const rest: Record<string, unknown> = {};
  for (const { counters: amounts = {}, ...commit } of commits) {
    for (const [name, amount] of Object.entries(amounts)) tally(counters, name, amount);
    for (const [key, value] of Object.entries(commit)) {
      const earlier = rest[key];
      if (value !== undefined) rest[key] = Array.isArray(earlier) ? earlier.concat(value) : value;
    }
  }
  return { ...rest, counters };
}

const MAX_ATTEMPTS = 500;

/** Reads, decides and commits, again from the start whenever another writer came between. */
export async function transact<Plan extends { commit: Commit }>(
  store: Store,
  plan: () => Promise<Plan>,
): Promise<Plan> {
  for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
    const planned = await plan();
    if ((await store.commit(planned.commit)).ok) return planned;
  }
  throw new Problem("unavailable", "Other writers kept changing the same data. Try again.");
}
