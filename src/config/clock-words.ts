/** How the configuration spells lengths of time and schedules. */
import { Cron } from "croner";
import { z } from "zod";

const UNIT_MS: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };

export const DURATION = /^(\d{1,6})(ms|s|m|h|d)$/;

export function durationMs(text: string): number {
  const [, amount, unit] = DURATION.exec(text) ?? [];
  return Number(amount) * UNIT_MS[unit];
}

function comesRound(pattern: string): boolean {
  try {
    // Croner reads a text with a colon as one date.
    return !pattern.includes(":") && new Cron(pattern).nextRun() !== null;
  } catch {
    return false;
  }
}

export const cronPattern = z.string().refine(comesRound, 'expected a cron pattern, such as "*/15 * * * *"');
