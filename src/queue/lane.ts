/**
 * A lane that this process works. Drains never overlap, every wake-up is followed by a drain that
 * starts after it, and a drain that throws is tried again: its handler reports the fault.
 */
import { setImmediate, setTimeout } from "node:timers/promises";
import { Problem } from "../../core/errors.js";
import type { LaneHandler } from "./queue.js";

const FIRST_RETRY_MS = 100;
const MAX_RETRY_MS = 5000;

export class Lane {
  private wanted = false;
  private draining: Promise<void> | undefined;
  private readonly answering = new Set<Promise<unknown>>();
  private readonly closing = new AbortController();

  constructor(private readonly handler: LaneHandler) {}

  wake(): void {
    this.wanted = true;
    this.draining ??= this.drainWhileWanted();
  }

  async answer(question: unknown): Promise<unknown> {
    const answer = this.handler.answer(question);
    this.answering.add(answer);
    try {
      return await answer;
    } finally {
      this.answering.delete(answer);
    }
  }

  async close(): Promise<void> {
    this.closing.abort();
    await Promise.allSettled([this.draining, ...this.answering]);
  }

  private async drainWhileWanted(): Promise<void> {
    const { signal } = this.closing;
    let retryMs = FIRST_RETRY_MS;
    await setImmediate();
    while (this.wanted && !signal.aborted) {
      this.wanted = false;
      try {
        await this.handler.drain();
        retryMs = FIRST_RETRY_MS;
      } catch {
        this.wanted = true;
        await setTimeout(retryMs, undefined, { signal }).catch(() => {});
        retryMs = Math.min(2 * retryMs, MAX_RETRY_MS);
      }
    }
    this.draining = undefined;
  }
}

/** The answer, or the problem `unavailable` once the time is up. */
export async function answerInTime(
  lane: string,
  answer: Promise<unknown>,
  timeoutMs: number,
): Promise<unknown> {
  let timer: NodeJS.Timeout | undefined;
  const late = new Promise((_, reject) => {
    timer = globalThis.setTimeout(
      () => reject(new Problem("unavailable", `No worker answered for ${lane} within ${timeoutMs} ms.`)),
      timeoutMs,
    );
  });
  try {
    return await Promise.race([answer, late]);
  } finally {
    clearTimeout(timer);
  }
}
